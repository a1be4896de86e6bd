import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { evidence, ROOT, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git, initialized } from "../../../test/support/git";

const policyIn = (cwd) => readFileSync(join(cwd, "evidence.policy.yaml"), "utf8");
const metricsIn = (cwd) => parse(policyIn(cwd)).gates.map(({ metric }) => metric);

test("the policy fits the reports, and the command that it suggests passes", async () => {
  const cwd = scratch({ "notes.xml": "<cut" });
  cpSync(join(ROOT, "examples/reports"), join(cwd, "build/reports"), { recursive: true });
  const { code, stdout } = await evidence(["init"], { cwd });
  expect(code).toBe(0);
  expect(metricsIn(cwd)).toEqual(expect.arrayContaining(["totals.failed", "coverage.lines", "findings.errors"]));
  expect(existsSync(join(cwd, /\$schema=(.*)/.exec(policyIn(cwd))[1]))).toBe(true);
  expect(
    await evidence(/evidence (verdict .*)/.exec(stdout)[1].replace("<the runner's>", "0").split(" "), { cwd }),
  ).toMatchObject({
    code: 0,
    stderr: "",
  });
});

const junit = (...bodies) =>
  `<testsuite name="s">${bodies.map((body, index) => `<testcase name="t${index}">${body}</testcase>`).join("")}</testsuite>`;
const lcov = (...hits) => `SF:a.c\n${hits.map((hit, index) => `DA:${index + 1},${hit}\n`).join("")}end_of_record\n`;
const sarif = (...levels) =>
  JSON.stringify({
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "lint" } },
        results: levels.map((level, index) => ({ ruleId: "r", level, message: { text: `m${index}` } })),
      },
    ],
  });

test("what is already wrong passes, and any more of it fails", async () => {
  const cwd = scratch({
    "r/junit.xml": junit("", "", "<failure/>", "<error/>"),
    "r/junit.exit-code": "1",
    "r/lcov.info": lcov(1, 1, 0),
    "r/lint.sarif": sarif("error", "warning"),
  });
  const judged = async () => JSON.parse((await evidence(["verdict", "r", "--json"], { cwd })).stdout)[0];
  await evidence(["init"], { cwd });
  expect(await judged()).toMatchObject({ result: "pass", warnings: [] });
  writeFiles(cwd, {
    "r/junit.xml": junit("<failure/>", "<error/>", "<failure/>", "<error/>"),
    "r/lcov.info": lcov(1, 0, 0),
    "r/lint.sarif": sarif("error", "error", "warning", "warning"),
  });
  expect(await judged()).toMatchObject({
    failed_gates: ["none-failed", "none-broken", "lines-covered", "no-more-errors"],
    warnings: ["no-more-warnings"],
  });
});

test("it gates only what there is, and passes even with nothing covered", async () => {
  const cwd = scratch({ "lcov.info": lcov(0), "node_modules/evidence/schemas/policy.schema.json": "{}" });
  await evidence(["init"], { cwd });
  expect(metricsIn(cwd)).toEqual(["coverage.lines"]);
  expect(policyIn(cwd)).toContain("$schema=node_modules/evidence/schemas/policy.schema.json\n");
  expect((await evidence(["verdict", "lcov.info"], { cwd })).code).toBe(0);
});

test("with no reports yet, `run` follows the tests' exit code", async () => {
  const cwd = scratch({ "package.json": '{"scripts": {"test": "node t.js"}}', "t.js": "" });
  expect((await evidence(["init"], { cwd })).stdout).toContain("Next: evidence run");
  expect((await evidence(["run"], { cwd })).code).toBe(0);
  writeFiles(cwd, { "t.js": "process.exit(1)" });
  expect((await evidence(["run"], { cwd })).code).toBe(1);
});

test.each(["--pull-request", "--agent=claude"])(
  "if the tests do not start, %s neither advises nor installs a gate that runs none",
  async (flag) => {
    const cwd = initialized(scratch({ "package.json": '{"scripts": {"test": "runner-that-is-not-installed"}}' }));
    const { stdout } = await evidence(["init", flag], { cwd });
    expect(stdout).toMatch(/Left out `test`.*Next:\n- Get the tests to run/s);
    expect(stdout).not.toMatch(/commit these files/i);
    expect(existsSync(join(cwd, ".claude"))).toBe(false);
  },
);

test("in a repository, the `run` that it suggests passes, whether or not there is a base", async () => {
  const origin = scratch({ "package.json": '{"scripts": {"test": "node test/t.js"}}', "test/t.js": "" });
  const advice = async (cwd) => (await evidence(["init"], { cwd })).stdout.split("Next: ")[1].trim();
  const follow = async (cwd) => {
    const command = await advice(cwd);
    return [command, (await evidence(command.split(" ").slice(1), { cwd })).code];
  };
  git(initialized(origin), "add", ".");
  expect(await advice(origin)).toMatch(/^make a first commit.*--base HEAD$/s);
  commit(origin);
  expect(await follow(origin)).toEqual(["evidence run --base HEAD", 0]);

  const clone = scratch();
  git(clone, "clone", "-q", pathToFileURL(origin).href, ".");
  git(clone, "checkout", "-qb", "topic");
  expect(await advice(clone)).toBe("evidence run --base HEAD");
  commit(clone);
  expect(await follow(clone)).toEqual(["evidence run", 0]);
});

test("--pull-request writes the gates for a change, less those that no report serves", async () => {
  const onTests = [
    "totals.ran",
    "changes.new_failures",
    "changes.lost",
    "changes.weakened",
    "changes.newly_skipped",
    "changes.added",
    "changes.added",
  ];
  for (const [files, metrics] of [
    [{}, ["run.status"]],
    [{ "junit.xml": junit(""), "lint.sarif": sarif() }, [...onTests, "findings.new"]],
    [
      { "junit.xml": junit(""), "lcov.info": lcov(1) },
      [...onTests, "diff.uncovered_lines", "diff.no_longer_covered", "diff.uncovered_lines"],
    ],
  ]) {
    const cwd = scratch(files);
    await evidence(["init", "--pull-request"], { cwd });
    expect(metricsIn(cwd)).toEqual(metrics);
    expect((await evidence(["lint"], { cwd })).stdout).toContain("no problems");
  }
});

test("it never overwrites", async () => {
  const cwd = scratch({ "evidence.policy.yaml": "mine" });
  expect((await evidence(["init"], { cwd })).stdout).toContain("Kept evidence.policy.yaml");
  expect((await evidence(["init", "--pull-request"], { cwd })).stdout).toContain("Wrote pull-request.policy.yaml");
  expect(policyIn(cwd)).toBe("mine");
});

test("--ci writes a workflow for the project's policy and installer, and says what is left to fill in", async () => {
  const commit = "ab".repeat(20);
  const packages = { "node_modules/evidence": { resolved: `git+ssh://git@github.com/acme/evidence.git#${commit}` } };
  const cwd = scratch({
    "package.json": '{"scripts": {"test": "vitest run"}}',
    "package-lock.json": JSON.stringify({ packages }),
    "evidence.policy.yaml": "mine",
  });
  expect((await evidence(["init", "--pull-request", "--ci", "github"], { cwd })).stdout).not.toContain("Replace");
  expect(parse(readFileSync(join(cwd, ".github/workflows/evidence.yml"), "utf8")).jobs.gate.steps.slice(-2)).toEqual([
    { run: "npm ci" },
    {
      uses: `acme/evidence@${commit}`,
      with: { checks: "evidence.checks.yaml", policy: "pull-request.policy.yaml", comment: false },
    },
  ]);
});

test("--ci gitlab leaves a project's own pipeline alone, and an unknown system writes nothing", async () => {
  const cwd = scratch({ ".gitlab-ci.yml": "mine" });
  expect(await evidence(["init", "--ci", "GitLab"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("`gitlab`"),
  });
  expect(readdirSync(cwd)).toEqual([".gitlab-ci.yml"]);
  const { stdout } = await evidence(["init", "--ci", "gitlab"], { cwd });
  expect(stdout).toMatch(/Replace YOUR TEST COMMAND.*local: \.gitlab\/evidence\.yml/s);
  expect(readFileSync(join(cwd, ".gitlab-ci.yml"), "utf8")).toBe("mine");
  expect(parse(readFileSync(join(cwd, ".gitlab/evidence.yml"), "utf8")).evidence.extends).toBe(".evidence");
});
