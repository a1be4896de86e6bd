// The comment and the terminal, through the command.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { overviewOf } from "@evidence/core/internal";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";
import { junit, lcov } from "../../../test/support/reports";
import { terminal } from "../src/terminal";
import { rendered, workflowCommands, xmlElements } from "./readers";
import { factsOf, GREEN, judged } from "./runs";

const GITHUB = { GITHUB_REPOSITORY: "acme/shop", GITHUB_RUN_ID: "7" };
const MARKDOWN = ["--report", "markdown"];

const linksIn = (comment) => [...rendered(comment).matchAll(/href="(.*?)"/g)].map(([, url]) => url);

/** A change that adds three lines to `file`, and covers two of them. No gate asks for coverage. */
function covered(file = "src/a.js", folder = "") {
  const top = repository({ ".gitignore": "r/\nold/\n*.json*\n*.svg\n", [join(folder, file)]: "one();\n" });
  const base = git(top, "rev-parse", "HEAD");
  const head = commit(top, { [join(folder, file)]: "one();\ntwo();\nthree();\nfour();\n" });
  const cwd = writeFiles(join(top, folder), {
    "old/j.xml": junit({ a: "passed" }),
    "old/lcov.info": lcov({ [file]: { 1: 1 } }),
    "r/j.xml": junit({ a: "passed" }),
    "r/lcov.info": lcov({ [file]: { 1: 1, 2: 1, 3: 1, 4: 0 } }),
  });
  const judge = ["verdict", "r", "--exit-code", "0", "--baseline", "old", "--base", base];
  return { cwd, head, show: async (args, env) => (await evidence([...judge, ...args], { cwd, env })).stdout };
}

describe("a pass", () => {
  test("has coverage, its change and the uncovered lines, though no gate asks for them", async () => {
    const { show } = covered();
    const [comment, printed] = [await show(MARKDOWN), await show([])];
    for (const text of [comment.replace(/[*`]/g, ""), printed]) {
      expect(text).toMatch(/Coverage: 75% \(-25 pp\) of 4 lines.*Changed lines: 66\.67% \(2 of 3\) covered/s);
      expect(text).toMatch(/1 changed line is not covered\s+. src\/a\.js:4.*Baseline: old.*gates hold/s);
    }
    expect(linksIn(comment)).toEqual([]);
  });

  test("has a badge, which is not taken for a report", async () => {
    const { cwd, show } = covered();
    await show(["--report", "badge=r/badge.svg"]);
    const texts = xmlElements(readFileSync(join(cwd, "r/badge.svg"), "utf8")).filter(({ name }) => name === "text");
    expect(texts.map(({ text }) => text)).toEqual(["evidence", "pass", "75% covered"]);
    expect(await show([])).toMatch(/PASS.*\n$/);
  });
});

describe("links", () => {
  test.each([
    [GITHUB, "https://github.com/acme/shop/blob", "https://github.com/acme/shop/actions/runs/7"],
    [
      { ...GITHUB, GITHUB_SERVER_URL: "https://git.example:8443" },
      "https://git.example:8443/acme/shop/blob",
      "https://git.example:8443/acme/shop/actions/runs/7",
    ],
    [
      { CI_PROJECT_URL: "https://lab.example/a/b/shop", CI_JOB_URL: "https://lab.example/a/b/shop/-/jobs/7" },
      "https://lab.example/a/b/shop/-/blob",
      "https://lab.example/a/b/shop/-/jobs/7",
    ],
  ])("with %j go to the head commit, from a subfolder", async (env, blob, run) => {
    const { head, show } = covered("src/(shop)/[id] #1é.js", "apps/web");
    const file = `${blob}/${head}/apps/web/src/%28shop%29/%5Bid%5D%20%231%C3%A9.js`;
    expect(linksIn(await show(MARKDOWN, env))).toEqual([file, `${file}#L4`, run]);
  });

  test("on a trial merge have the lines of the request's head", async () => {
    const text = (first, last) => `${first}${"keep();\n".repeat(8)}${last}`;
    const cwd = repository({ ".gitignore": "r/\n*.json\n", "a.js": text("", "") });
    git(cwd, "switch", "-qc", "work");
    const head = commit(cwd, { "a.js": text("", "one();\ntwo();\n") });
    git(cwd, "switch", "-q", "main");
    const base = commit(cwd, { "a.js": text("first();\n", "") });
    git(cwd, "merge", "-q", "work");
    writeFiles(cwd, {
      "event.json": JSON.stringify({ pull_request: { head: { sha: head }, base: { sha: base } } }),
      "r/j.xml": junit({ a: "passed" }),
      "r/lcov.info": lcov({ "a.js": { 1: 1, 10: 0, 11: 0 } }),
    });
    const env = { ...GITHUB, GITHUB_ACTIONS: "true", GITHUB_EVENT_PATH: join(cwd, "event.json") };
    const { stdout } = await evidence(["verdict", "r", "--exit-code", "0", ...MARKDOWN], { cwd, env });
    expect(stdout).toContain(`[\`a.js:9-10\`](https://github.com/acme/shop/blob/${head}/a.js#L9-L10)`);
  });

  test("name the page if its address is given, and no file that the repository lacks", async () => {
    const cwd = repository({ "j.xml": junit([["a", "failed", 'file="gone.js" line="3"']]) });
    const show = (url) => evidence(["verdict", "j.xml", "--page-url", url, ...MARKDOWN], { cwd, env: GITHUB });
    expect(linksIn((await show("https://pages.example/a (1)")).stdout)).toEqual(["https://pages.example/a%20%281%29"]);
    expect(await show("report.html")).toMatchObject({ code: 2, stderr: expect.stringContaining("https://") });
  });
});

const failing = (name, message, stack = "") =>
  `<testcase name="${name}"><failure message="${message}">${stack}</failure></testcase>`;
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join("");

test("failures are grouped by their deepest cause, past those that a gate lists", async () => {
  const wrapped = (n) => failing(`z${n}`, `bean ${n}`, `Wrapper: bean ${n}\nCaused by: java.io.IOException: refused`);
  const cases = times(110, (n) => failing(`a${n}`, "off by one")) + times(150, wrapped) + failing("b", "alone");
  const cwd = scratch({ "j.xml": junit({}, cases) });
  const { stdout } = await evidence(["verdict", "j.xml"], { cwd });
  expect(stdout).toMatch(
    /150 tests, one cause\n +│ java.io.IOException: refused.*and 147 more.*110 tests, one cause\n +│ off by one.*s > b\n +│ alone/s,
  );
});

test("a monorepo has a row for each component, what was carried, and owners who are not notified", async () => {
  const components = Object.fromEntries(
    ["core", "web"].map((name) => [name, { paths: `${name}/**`, reports: `r/${name}/**` }]),
  );
  const gates = [{ id: "green", metric: "totals.failed", max: 0, per: "component" }];
  const cwd = repository({
    ".gitignore": "r/\nh/\n*.json*\n",
    "evidence.policy.yaml": JSON.stringify({ policy: "p", components, gates }),
    CODEOWNERS: "web/ @acme/front\n",
    "core/i.js": "a();\n",
    "web/i.js": "a();\n",
    "r/core/j.xml": junit({ a: "passed" }),
    "r/web/j.xml": junit({ b: "passed" }),
  });
  const judge = (...args) => evidence(["verdict", "--exit-code", "0", "--history", "h", ...args], { cwd });
  await judge("r", "--record");
  writeFiles(cwd, { "web/i.js": "b();\n", "r/web/j.xml": junit([["b", "failed", 'file="web/i.js"']]) });
  const { stdout } = await judge("r/web", "--base", "HEAD", ...MARKDOWN);
  expect(stdout).toMatch(/`green.web`: 1 test failed\n\n- `s > b` · `web\/i.js` · `@acme\/front`/);
  expect(stdout).toMatch(/`web` \| 1 of 1 fail .* ran \|\n\| `core` \| 1 .* carried \|/);
  expect(stdout).toMatch(/Carried from the run of `\w{7}`: `core`, as .* trees `\w{7}` and `\w{7}`/);
});

test("a mutate check that passes adds one figure, and what another check left out is said", () => {
  const checks = [
    { id: "mutants", required: true, outcome: "pass", reason: "2 killed, 0 survived" },
    { id: "probe", required: true, outcome: "pass", reason: "1 function was not checked" },
  ];
  const mutants = [1, 2].map((line) => ({ path: "a.js", line, edit: "it is gone", status: "killed" }));
  const mutation = { state: "read", value: { runs: [{ check: "mutants", mutants }], mutants } };
  const facts = { ...factsOf({ tests: [{ id: "a", status: "passed" }], checks }), mutation };
  const judgements = [judged(facts, { gates: [GREEN] })];
  const text = terminal.render(judgements, { overview: overviewOf(facts, {}) });
  expect(text.match(/.*(killed|not checked).*/g)).toEqual([
    "Mutants: 2 killed",
    "check.probe  1 function was not checked",
  ]);
});

test("a flaky test is named on a pass", async () => {
  const cwd = scratch({ "j.xml": junit({}, '<testcase name="wobbles"><flakyFailure message="no"/></testcase>') });
  for (const args of [[], MARKDOWN, ["--report", "github"]])
    expect((await evidence(["verdict", "j.xml", "--exit-code", "0", ...args], { cwd })).stdout).toMatch(
      /1 flaky test.*s > wobbles/s,
    );
});

test("what a failed build stopped is not shown as failed", async () => {
  const checks = [
    { id: "build", run: "echo no such name; exit 2" },
    { id: "unit", run: "true", reports: ["j.xml"], needs: ["build"] },
    { id: "smoke", run: "true", needs: ["unit"] },
  ];
  const cwd = repository({ "evidence.checks.yaml": JSON.stringify({ checks }) });
  const { code, stdout } = await evidence(["run", "--report", "github=log"], { cwd });
  expect(code).toBe(1);
  expect(stdout.match(/^✗.*/gm)).toEqual(["✗ check.build: it exited with 2"]);
  expect(stdout).toMatch(/not checked, as `build` did not pass\n +Did not run: `check.unit`, `check.smoke`/);
  expect(stdout).toMatch(/FAIL {2}default: 1 of \d gates failed, \d not checked\n$/);
  const errors = workflowCommands(readFileSync(join(cwd, "log"), "utf8")).filter(({ level }) => level === "error");
  expect(errors.map(({ title }) => title)).toEqual(["default: check.build"]);
});

test.each([
  [
    "an old test that fails",
    { checks: [{ id: "old", run: "! grep -q 'ship(49), 5' t/*.js", with_base: ["t/*"], severity: "review" }] },
    [{ id: "quiet", metric: "diff.files", max: 9 }],
  ],
  ["a weakened test", { checks: [{ id: "ok", run: "true" }] }, [{ id: "w", metric: "changes.weakened", max: 0 }]],
])("%s is shown in its old and its new form", async (_, checks, gates) => {
  const file = (assertion) => `test("paid below", () => {\n  ${assertion};\n});\n`;
  const cwd = repository({
    "evidence.checks.yaml": JSON.stringify(checks),
    "evidence.policy.yaml": JSON.stringify({ policy: "p", gates }),
    "t/ship.test.js": file("assert.equal(ship(49), 5)"),
  });
  writeFiles(cwd, { "t/ship.test.js": file("assert.ok(ship(49))") });
  const { stdout } = await evidence(["run", "--base", "HEAD", ...MARKDOWN], { cwd });
  expect(stdout).toContain("`t/ship.test.js:2`\n\n```diff\n- assert.equal(ship(49), 5);\n+ assert.ok(ship(49));\n```");
});

test("an annotation is cut within GitHub's limit, and says so", async () => {
  const long = times(10, (n) => `${n} ${"%".repeat(230)}\n`);
  const cases = failing("a", "no", long).replace("name=", 'file="a.js" line="1" name=');
  const { stdout } = await evidence(["verdict", "j.xml", "--report", "github"], {
    cwd: scratch({ "j.xml": junit({}, cases) }),
  });
  const line = stdout.split("\n").find((line) => line.startsWith("::error file="));
  expect(line.split("::")[2].length).toBeLessThanOrEqual(4096);
  expect(workflowCommands(line)[0].message).toMatch(/^no\n0 %+\n.*cut here/s);
});
