import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { copyTree } from "@evidence/host";
import { describe, expect, onTestFinished, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";
import { junit } from "../../../test/support/reports";
import { importReports, runChecks, verdict, verify } from "../src/index";
import { acquire } from "../src/pipeline/acquire";
import { planFor } from "../src/pipeline/plan";
import { resolve } from "../src/pipeline/resolve";
import { seal } from "../src/pipeline/seal";

function enter(cwd) {
  const before = process.cwd();
  process.chdir(cwd);
  onTestFinished(() => process.chdir(before));
  return cwd;
}

test("the checks can be acquired again, in a copy of the base, which leaves the work tree alone", async () => {
  const checks = [{ id: "unit", run: "mkdir -p out && cp results.xml out/junit.xml", reports: "out/junit.xml" }];
  const files = { "evidence.checks.yaml": JSON.stringify({ checks }), "results.xml": junit({ old: "passed" }) };
  const cwd = enter(repository(files));
  writeFiles(cwd, { "results.xml": junit({ new: "failed" }) });
  const plan = await planFor({ command: "run", inputs: [], options: {} });
  onTestFinished(() => Promise.all(plan.cleanUps.map((undo) => undo())));
  const resolved = await resolve(plan);
  const testsIn = async (tree) => {
    const { facts } = await seal(plan, resolved, await acquire(plan, resolved, tree));
    return facts.tests.map(({ name, status }) => `${name} ${status}`);
  };

  const base = copyTree(plan.tree, scratch(), { commit: git(cwd, "rev-parse", "HEAD"), isOld: () => true });
  expect(await testsIn(base)).toEqual(["old passed"]);
  expect(existsSync(join(cwd, "out"))).toBe(false);
  expect(await testsIn(plan.tree)).toEqual(["new failed"]);
});

test("a mistyped base is refused before any check runs", async () => {
  const cwd = repository({
    "evidence.checks.yaml": "checks: [{id: unit, run: touch ran}]",
    "evidence.policy.yaml": "{policy: p, gates: [{id: covered, metric: diff.uncovered_lines, max: 0}]}",
  });
  const { code, stderr } = await evidence(["run", "--base", "mian"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("git does not know the base mian")]);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("the pack of the last run can be the baseline of the next, which sets it aside", async () => {
  const policy = "{policy: p, gates: [{id: kept, metric: changes.removed, max: 0}]}";
  const cwd = scratch({ "p.yaml": policy, a: junit({ a: "passed", b: "passed" }), b: junit({ a: "passed" }) });
  const run = (file, ...flags) => evidence(["run", ...flags, "--reports", "j.xml", "--", "cp", file, "j.xml"], { cwd });
  await run("a");
  expect((await run("b", "-p", "p.yaml", "--baseline", ".evidence/run.evidence")).code).toBe(1);
});

test("a shard with no tests is lost only if the check's runner failed", async () => {
  const cwd = scratch({ "s1.xml": junit({ a: "failed" }), "s2.xml": junit({}) });
  const run = (code) =>
    evidence(["run", "--reports", "r", "--", "sh", "-c", `mkdir -p r; cp s?.xml r; exit ${code}`], { cwd });
  expect((await run(1)).stderr).toContain("r/s2.xml gives no tests");
  expect((await run(0)).stdout).toContain("Read 2 JUnit XML files");
});

test("a baseline that did not finish lets a run fail, and no run pass on it", async () => {
  const cwd = scratch({
    "cut.tap": "TAP version 13\n1..3\nok 1 a\n",
    "good.tap": "TAP version 13\n1..1\nok 1 a\n",
    "bad.tap": "TAP version 13\n1..1\nnot ok 1 a\n",
    "p.yaml": "{policy: p, gates: [{id: new, metric: changes.new_failures, max: 0}]}",
  });
  const judge = async (line) => (await evidence(`verdict --baseline cut.tap ${line}`.split(" "), { cwd })).code;
  expect(await judge("bad.tap --exit-code 1 -p p.yaml")).toBe(1);
  expect(await judge("good.tap --exit-code 0 -p p.yaml")).toBe(2);
  expect(await judge("good.tap --exit-code 0")).toBe(0);
});

describe("the library's options", () => {
  test.each([
    ["verdict", (options) => verdict("j.xml", options)],
    ["runChecks", runChecks],
    ["importReports", (options) => importReports("j.xml", options)],
    ["verify", (options) => verify("default.verdict.json", options)],
  ])("%s refuses one that it does not know", async (_, call) => {
    enter(scratch({ "j.xml": junit({ a: "passed" }) }));
    const refusal = { message: "unknown option `stripPrefx`", hint: "Did you mean `stripPrefix`?" };
    await expect(call({ stripPrefx: "/app", unset: undefined })).rejects.toMatchObject(refusal);
  });

  test("`policy` is `policies`, and a refused call leaves no earlier pass", async () => {
    const policy = { content: "{policy: p, gates: [{id: many, metric: totals.ran, min: 2}]}" };
    enter(scratch({ "j.xml": junit({ a: "passed" }) }));
    expect(await verdict("j.xml", { policy, out: "." })).toMatchObject([{ failed_gates: ["many"] }]);
    await expect(verdict("j.xml", { policy, policies: policy, out: "." })).rejects.toThrow("given twice");
    expect(existsSync("p.verdict.json")).toBe(false);
  });
});

describe("the baseline from a history", () => {
  const POLICY = "{policy: p, gates: [{id: new, metric: changes.new_failures, max: 0}]}";
  const FILES = { ".gitignore": "r/\nh/\n", "p.yaml": POLICY, "a.js": "1", "r/j.xml": junit({ a: "passed" }) };
  const judge = (cwd, flags, env) =>
    evidence(["verdict", "r", "--exit-code", "0", "--history", "h", "-p", "p.yaml", ...flags], { cwd, env });
  const baselineIn = (cwd) => JSON.parse(readFileSync(join(cwd, "p.verdict.json"))).baseline?.record.commit;

  test("is not the run itself, unless the tree has changed since", async () => {
    const cwd = repository(FILES);
    await judge(cwd, ["--record"]);
    expect((await judge(cwd, ["--base", "HEAD"])).stderr).toContain("no run is recorded for the base");
    writeFiles(cwd, { "a.js": "2" });
    await judge(cwd, ["--base", "HEAD"]);
    expect(baselineIn(cwd)).toBe(git(cwd, "rev-parse", "HEAD"));
  });

  test("is found in a shallow clone that lacks the CI's base, and otherwise must be named", async () => {
    const origin = repository(FILES);
    const [base, cwd] = [git(origin, "rev-parse", "HEAD"), scratch()];
    commit(origin);
    commit(origin, { "a.js": "2" });
    git(origin, "clone", "-q", "--depth=1", `file://${origin}`, cwd);
    git(origin, "checkout", "-q", base);
    await evidence(["verdict", "r", "--exit-code", "0", "--history", join(cwd, "h"), "--record"], { cwd: origin });
    writeFiles(cwd, { "r/j.xml": FILES["r/j.xml"] });
    expect((await judge(cwd, [])).stderr).toContain("--base names one");
    await judge(cwd, [], { CI_MERGE_REQUEST_DIFF_BASE_SHA: base });
    expect(baselineIn(cwd)).toBe(base);
  });
});
