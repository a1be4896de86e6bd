import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { explain, render, verdict } from "@evidence/cli";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { git, repository } from "../../../test/support/git";
import { keyFiles, statementIn } from "../../../test/support/proof";
import { inProject, junit, refusalOf, sarif } from "../../../test/support/reports";

const GREEN = { id: "green", metric: "totals.failed", max: 0 };
const ALL_RUN = { id: "all-run", metric: "totals.skipped", max: 0, severity: "review" };
const COVERED = { id: "covered", metric: "coverage.lines", min: 0.5 };
const policy = (...gates) => JSON.stringify({ policy: "p", gates });
const files = (tests, gates = [GREEN, ALL_RUN]) => ({
  "r/j.xml": junit({ a: "passed", ...tests }),
  "r/exit-code": Object.values(tests).includes("failed") ? "1" : "0",
  "evidence.policy.yaml": policy(...gates),
});
const [SKIPS, FAILS] = [{ b: "skipped" }, { b: "failed" }];
const APPROVE = ["--approve", "It is meant"];
const override = (...ids) => [...APPROVE, ...ids.flatMap((id) => ["--override", id])];

async function judged(cwd, args, env) {
  const result = await evidence([...args, "--json"], { cwd, env });
  const [verdict] = JSON.parse(result.stdout || "[]");
  const statuses = Object.fromEntries((verdict?.gates ?? []).map(({ id, status }) => [id, status]));
  return { ...result, verdict, statuses };
}

describe("a gate", () => {
  const asReview = (gate) => ({ ...gate, severity: "review" });
  // biome-ignore format: a table
  test.each([
    ["waits for review", SKIPS, undefined, [], 4, { "all-run": "review" }],
    ["is approved", SKIPS, undefined, APPROVE, 0, { "all-run": "approved" }],
    ["that holds needs no approval", {}, undefined, APPROVE, 0, { "all-run": "pass" }],
    ["that fails outranks a review", { ...SKIPS, c: "failed" }, undefined, [], 1, { "all-run": "review" }],
    ["that blocks is not approved", FAILS, undefined, APPROVE, 1, { green: "fail" }],
    ["that blocks is overridden", FAILS, undefined, override("green"), 0, { green: "approved" }],
    ["is not overridden with another", FAILS, [GREEN, { ...GREEN, id: "too" }], override("green"), 1, { too: "fail" }],
    ["that warns goes on warning", SKIPS, [{ ...ALL_RUN, severity: "warning" }], override("all-run"), 0, { "all-run": "warn" }],
    ["for review that cannot be judged is errored", {}, [asReview(COVERED)], APPROVE, 3, { covered: "errored" }],
    ["that cannot be judged is not overridden", {}, [COVERED], override("covered"), 3, { covered: "errored" }],
    ["for review accounts for the exit code", FAILS, [asReview(GREEN)], [], 4, { green: "review" }],
    ["for review that accounts for it is approved", FAILS, [asReview(GREEN)], APPROVE, 0, { green: "approved" }],
    ["on other tests leaves the exit code to fail", FAILS, [ALL_RUN], APPROVE, 1, {}],
  ])("%s", async (_, tests, gates, flags, code, statuses) => {
    expect(await judged(scratch(files(tests, gates)), ["verdict", "r", ...flags])).toMatchObject({ code, statuses });
  });

  test.each([[[]], [APPROVE]])("needs the runner's exit code, with the flags %j", async (flags) => {
    const { "r/exit-code": _, ...others } = files(SKIPS);
    const { code, verdict } = await judged(scratch(others), ["verdict", "r", ...flags]);
    expect([code, verdict.error.code]).toEqual([3, "verdict.exit_code_missing"]);
  });
});

describe("a check", () => {
  const project = (checks, more) => scratch({ "evidence.checks.yaml": JSON.stringify({ checks }), ...more });
  const look = { id: "look", run: "exit 1", severity: "review" };
  const build = { id: "build", run: "exit 1" };
  const after = (needs, more) => ({ id: "after", run: "true", needs, ...more });

  // biome-ignore format: a table
  test.each([
    ["waits for review, and holds back no other", [look, after("look")], [], 4, { "check.look": "review", "check.after": "pass" }],
    ["is approved", [look], APPROVE, 0, { "check.look": "approved" }],
    ["that could not be made is errored", [{ ...look, run: "no-such-command" }], APPROVE, 3, { "check.look": "errored" }],
    ["may only warn", [{ ...look, severity: "warning" }], [], 0, { "check.look": "warn" }],
    ["that is overridden holds back no other", [build, after("build")], override("check.build"), 0, { "check.after": "pass" }],
    ["that never ran is not approved", [build, after("build", { severity: "review" })], APPROVE, 1, { "check.after": "fail" }],
  ])("%s", async (_, checks, flags, code, statuses) => {
    expect(await judged(project(checks), ["run", ...flags])).toMatchObject({ code, statuses });
  });

  test("that never ran is not overridden later", async () => {
    const cwd = project([build, after("build")]);
    await evidence(["run"], { cwd });
    const later = await evidence(["verdict", ".evidence/run.evidence", ...override("check.build", "check.after")], {
      cwd,
    });
    expect([later.code, later.stdout]).toEqual([1, expect.stringContaining("No override accepts check.after")]);
  });

  test("that keeps reports from being written fails the gates on them, and its override errors them", async () => {
    const cwd = project([{ ...build, reports: "j.xml" }], { "evidence.policy.yaml": policy(GREEN, ALL_RUN) });
    const both = (status) => ({ green: status, "all-run": status });
    expect(await judged(cwd, ["run", ...override("green")])).toMatchObject({ code: 1, statuses: both("fail") });
    const overridden = await judged(cwd, ["run", ...override("check.build", "green")]);
    expect(overridden).toMatchObject({ code: 3, statuses: both("errored") });
  });

  test("whose failing tests need review holds back no other", async () => {
    const unit = { id: "unit", run: "cp r/j.xml j.xml; exit 1", reports: "j.xml" };
    const cwd = project([unit, after("unit")], files(FAILS, [{ ...GREEN, severity: "review" }]));
    expect(await judged(cwd, ["run"])).toMatchObject({ code: 4, statuses: { "check.after": "pass" } });
  });

  test.each([
    [{ severity: "review", required: false }, "`required: false` is the same as `severity: warning`"],
    [{ severity: "warning", required: true }, "`required: true` contradicts"],
    [{ severity: "reveiw" }, "review"],
  ])("cannot have %j", async (keys, message) => {
    const { code, stderr } = await evidence(["run"], { cwd: project([{ ...build, ...keys }]) });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe("the flags", () => {
  test.each([
    [["--approve", " "], "--approve needs a reason"],
    [["--override", "green"], "--override needs a reason"],
    [override("gren"), "Did you mean `green`?"],
    [override("unit"), "Did you mean `check.unit`?"],
    [[...APPROVE, "--fix", "true"], "--fix takes no approval"],
  ])("%j are refused before any check runs", async (flags, message) => {
    const checks = JSON.stringify({ checks: [{ id: "unit", run: "touch ran" }] });
    const cwd = scratch({ ...files({}), "evidence.checks.yaml": checks });
    const { code, stderr } = await evidence(["run", ...flags], { cwd });
    expect([code, stderr, existsSync(join(cwd, "ran"))]).toEqual([2, expect.stringContaining(message), false]);
  });

  test("are options of the library, where a gate of any policy may be overridden", async () => {
    inProject(files(FAILS));
    const policies = [
      "evidence.policy.yaml",
      { content: JSON.stringify({ policy: "q", gates: [{ ...GREEN, id: "q" }] }) },
    ];
    const verdicts = await verdict("r", { policies, approve: "Outage", override: ["green", "q"] });
    expect(verdicts.map(({ result }) => result)).toEqual(["pass", "pass"]);
    expect(await refusalOf(verdict("r", { approve: "Outage", override: "other" }))).toContain("The gates are green,");
    expect(await refusalOf(verdict("r", { approve: true }))).toContain("needs a reason");
  });
});

describe("the record", () => {
  async function signed(cwd, out, flags) {
    const args = ["verdict", "r", "--pack", `${out}/run.evidence`, "-o", out, "--trace", "--sign", "ci.key", ...flags];
    return judged(cwd, args, { DEPLOY_TOKEN: "hunter2hunter2" });
  }
  const project = (tests) =>
    repository({
      ...files(tests),
      ...keyFiles("ci"),
      "ladder.yaml": "ladder: l\ntiers: [{id: t, policy: evidence.policy.yaml, key: ci.pub}]",
      ".gitignore": "out*\n",
    });
  const verify = (cwd, line) => evidence(["verify", ...line.split(" ")], { cwd });
  const FILES = ["p.verdict.json", "p.trace.jsonl", "p.receipt.json --key ci.pub"];
  const replays = async (cwd, more = "") => {
    const codes = [];
    for (const file of FILES)
      codes.push((await verify(cwd, `out/${file} --pack out/run.evidence -p evidence.policy.yaml${more}`)).code);
    return codes;
  };

  test("says who, why and for which commit, without secrets, and replays", async () => {
    const cwd = project(SKIPS);
    const { verdict } = await signed(cwd, "out", ["--approve", "Ask with hunter2hunter2", "--override", "green"]);
    const [approval] = verdict.approvals;
    expect(approval).toMatchObject({ by: "Tester", commit: git(cwd, "rev-parse", "HEAD"), source: "flag" });
    expect(approval.reason).toMatch(/^Ask with (?!hunter)/);
    const { predicate } = statementIn(readFileSync(join(cwd, "out/p.receipt.json"), "utf8"));
    expect(predicate).toMatchObject({ result: "WARNED", warnedTests: ["all-run"], evidence: { verdict } });
    // The override was not needed, so it does not count against the verdict.
    expect(await replays(cwd)).toEqual([0, 0, 0]);
    const unsigned = await verify(cwd, "out/p.verdict.json --pack out/run.evidence -p evidence.policy.yaml");
    expect(unsigned.stdout).toMatch(/not checked +approval[\s\S]*Approved by Tester/);
  });

  test("of an override verifies only with --allow-override", async () => {
    const cwd = project(FAILS);
    await signed(cwd, "out", override("green"));
    expect(await replays(cwd)).toEqual([1, 1, 1]);
    expect(await replays(cwd, " --allow-override")).toEqual([0, 0, 0]);
    const ladder = "out/p.receipt.json --ladder ladder.yaml";
    expect(await verify(cwd, ladder)).toMatchObject({ code: 1, stdout: expect.stringContaining("--allow-override") });
    expect((await verify(cwd, `${ladder} --allow-override`)).code).toBe(0);
  });

  test("of a review is no pass, until the approved one stands beside it", async () => {
    const cwd = project(SKIPS);
    await signed(cwd, "out", []);
    await signed(cwd, "out2", APPROVE);
    expect(await replays(cwd, " --allow-override")).toEqual([1, 1, 1]);
    const alone = await verify(cwd, "out/p.receipt.json --ladder ladder.yaml");
    expect(alone).toMatchObject({ code: 1, stdout: expect.stringContaining("needs review (all-run)") });
    expect((await verify(cwd, "out/p.receipt.json out2/p.receipt.json --ladder ladder.yaml")).code).toBe(0);
  });

  test("is not authentic with its approval taken out", async () => {
    const cwd = project(FAILS);
    const { approvals: _, ...edited } = (await signed(cwd, "out", override("green"))).verdict;
    writeFiles(cwd, { "out/p.verdict.json": JSON.stringify(edited) });
    expect(await replays(cwd, " --allow-override")).toEqual([3, 0, 0]);
  });
});

describe("the outputs", () => {
  const HEAD = "1234567890".repeat(4);
  const FORGES = {
    GitHub: { GITHUB_ACTIONS: "true", GITHUB_EVENT_PATH: "event.json", GITHUB_SHA: "f".repeat(40) },
    GitLab: { GITLAB_CI: "true", CI_MERGE_REQUEST_IID: "3", CI_COMMIT_SHA: HEAD },
    "GitLab's merged result": {
      CI_MERGE_REQUEST_IID: "3",
      CI_COMMIT_SHA: "f".repeat(40),
      CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: HEAD,
    },
  };
  async function shown(format, tests, flags = [], env = {}) {
    const cwd = scratch({ ...files(tests), "event.json": JSON.stringify({ pull_request: { head: { sha: HEAD } } }) });
    const report = format === "terminal" ? [] : ["--report", format];
    return (await evidence(["verdict", "r", ...report, ...flags], { cwd, env })).stdout;
  }

  test.each(["terminal", "markdown", "html", "junit", "github"])(
    "%s says how to approve, and who did",
    async (format) => {
      expect(await shown(format, SKIPS)).toMatch(/must look at `?all-run[\s\S]*--approve/);
      expect(await shown(format, SKIPS, [], FORGES.GitHub)).toContain(`/evidence approve ${HEAD} `);
      expect(await shown(format, { ...SKIPS, c: "failed" })).not.toContain("--approve");
      expect(await shown(format, FAILS, override("green"), { GITHUB_ACTOR: "ann" })).toContain(
        "Approved by ann with an override of green: It is meant",
      );
    },
  );

  test.each(Object.keys(FORGES))("on %s the comment has the line to paste, as code", async (forge) => {
    expect(await shown("markdown", SKIPS, [], FORGES[forge])).toContain(`text\n/evidence approve ${HEAD} <reason>\n`);
  });

  test("the brief says what to undo, and not how to approve it", async () => {
    const brief = await shown("correction", SKIPS, [], FORGES.GitHub);
    expect(brief).toMatch(/## Needs a person's approval\n[\s\S]*Undo[\s\S]*all-run/);
    expect(brief).not.toMatch(/--approve|\/evidence/);
  });

  test.each(["terminal", "markdown"])("%s counts known failures and old findings in one line", async (format) => {
    const [old, added] = [
      ["r", "a.js", 1, "old"],
      ["s", "b.js", 1, "new"],
    ];
    inProject({
      ...files({ b: "failed", c: "failed" }, [
        { id: "new", metric: "changes.new_failures", max: 0 },
        { id: "lint", metric: "findings.count", max: 9 },
      ]),
      "r/lint.sarif": sarif({ lint: [old, added] }),
      "base/j.xml": junit({ a: "passed", b: "failed", c: "passed" }),
      "base/lint.sarif": sarif({ lint: [old] }),
    });
    const text = await render(await explain("r", { baseline: "base" }), format);
    expect(text).toMatch(/Also in the baseline:\** 1 known failure, 1 old finding/);
  });
});

describe("the fix loop", () => {
  const checks = JSON.stringify({ checks: [{ id: "look", run: "test ! -e odd", severity: "review" }] });
  const fix = (fixer, ...flags) =>
    evidence(["run", "--fix", fixer, ...flags], {
      cwd: repository({ "evidence.checks.yaml": checks, odd: "", ".gitignore": ".evidence\n" }),
    });

  test("passes if the fixer undoes what needs review", async () => {
    expect((await fix('grep -q "Needs a person" && rm odd')).code).toBe(0);
  });

  test.each([[["true"]], [["echo 1 >> other", "--max-passes", "2"]]])(
    "with %j ends in needs-operator",
    async (args) => {
      const stderr = expect.stringContaining("needs-operator: a person must review check.look. To accept it");
      expect(await fix(...args)).toMatchObject({ code: 4, stderr });
    },
  );
});
