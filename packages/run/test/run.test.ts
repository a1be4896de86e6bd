import { join } from "node:path";
import { startRun } from "@evidence/pack";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { forge } from "../../../test/support/forge";
import { committed } from "../../../test/support/git";
import { junit } from "../../../test/support/reports";
import { has, inPack, LCOV, privateKey, project, run, TOKEN, textAt } from "./support";

const [GOOD, BAD] = [junit({ a: "passed" }), junit({ a: "passed", b: "failed" })];
const SAMPLES = { good: GOOD, bad: BAD, lcov: LCOV, cut: GOOD.slice(0, -12) };
const reasonOf = (gate) => gate.error?.message;

describe("outcomes", () => {
  test("a pass is the check's gate alone, and a later verdict on the pack agrees", async () => {
    const cwd = project([{ id: "ok", run: "echo out; echo err >&2; cat" }]);
    const { code, verdict, stderr } = await run(cwd, ["--at", "2026-03-01T00:00:00Z"]);
    expect(code).toBe(0);
    expect(verdict.gates).toMatchObject([
      { id: "check.ok", metric: "check.ok", op: "equals", expected: "pass", actual: "pass", trust: "file" },
    ]);
    expect(stderr).toMatch(/^ok \| out$/m);
    expect(inPack(cwd, "checks/logs/ok.log").split("\n").sort()).toEqual(["", "err", "out"]);
    const later = await evidence(["verdict", ".evidence/run.evidence", "--at", "2026-03-01T00:00:00Z", "--json"], {
      cwd,
    });
    expect(JSON.parse(later.stdout)).toEqual([verdict]);
  });

  test("a log is not named as a Windows device is", async () => {
    const cwd = project([{ id: "aux", run: "echo out" }]);
    await run(cwd);
    expect(inPack(cwd, "checks/logs/_aux.log")).toBe("out\n");
  });

  test("every way to be inconclusive errors a required gate, with the reason", async () => {
    const ways = {
      slow: [{ run: "sleep 300", timeout: "100ms" }, "timed out after 100ms"],
      killed: [{ run: "kill -9 $$" }, "killed by SIGKILL"],
      "child-killed": [{ run: "sh -c 'kill -9 $$'; exit $?" }, "killed by SIGKILL"],
      unknown: [{ run: "no-such-command-here" }, "could not start"],
      "not-executable": [{ run: "./good" }, "could not start"],
      missing: [{ run: "true", reports: "none.xml" }, "did not write none.xml"],
      "half-missing": [{ run: "cp good one.xml", reports: ["one.xml", "two/*.xml"] }, "did not write two/*.xml"],
      unreadable: [{ run: "cp cut cut.xml", reports: "cut.xml" }, "unreadable: cut.xml:1"],
      "no-report": [{ run: "echo hello > hello.txt", reports: "hello.txt" }, "not a report"],
      stale: [{ run: "chmod 600 old.xml", reports: "old.xml" }, "left over"],
      "nothing-searched": [{ absent: { files: "*.rs", pattern: "x" } }, "no file matches"],
      held: [{ run: "touch ran", needs: "slow" }, "needs `slow`, which was inconclusive"],
    };
    const checks = Object.entries(ways).map(([id, [check]]) => ({ id, ...check }));
    const cwd = project(checks, { ...SAMPLES, "old.xml": junit({ old: "passed" }) });
    const { code, gates } = await run(cwd, ["--jobs", "4"]);
    expect(code).toBe(3);
    for (const [id, [, reason]] of Object.entries(ways)) {
      expect(gates[`check.${id}`], id).toMatchObject({
        status: "errored",
        actual: "inconclusive",
        error: { code: "verdict.inconclusive", message: expect.stringContaining(reason) },
      });
    }
    expect([gates["tests-ran"].actual, has(cwd, "ran"), has(cwd, "old.xml")]).toEqual([1, false, true]);
  });

  test("an advisory check only warns, but a required check that needs it is inconclusive", async () => {
    const advisory = [
      { id: "fails", run: "exit 1", required: false },
      { id: "unknown", run: "no-such-command-here", required: false },
    ];
    expect(await run(project(advisory))).toMatchObject({
      code: 0,
      statuses: { "check.fails": "warn", "check.unknown": "warn" },
    });
    const { code, gates } = await run(project([...advisory, { id: "next", run: "true", needs: "fails" }]));
    expect([code, reasonOf(gates["check.next"])]).toEqual([3, "it was not run: it needs `fails`, which failed"]);
  });

  test("a check that did not run names the failure that stopped it, however far back", async () => {
    const checks = [
      { id: "build", run: "exit 1" },
      { id: "pack", run: "true", needs: "build" },
      { id: "smoke", run: "true", needs: "pack" },
    ];
    const { stderr } = await run(project(checks));
    expect(stderr).toContain("smoke: fail: it was not run: it needs `pack`, which waits for `build`, which failed");
  });

  test("a plain failure exits 1, with all that it held back and starved", async () => {
    const gates = [
      { id: "green", metric: "totals.failed", max: 0 },
      { id: "rate", metric: "pass_rate", min: 1 },
      { id: "covered", metric: "coverage.lines", min: 0.5 },
      { id: "clean", metric: "findings.errors", max: 0 },
      { id: "quick", metric: "tests.duration_ms.p95", max: 9 },
      { id: "steady", each: "!test.flaky" },
      { id: "whole", expr: "totals.failed == 0" },
      { id: "shards", metric: "reports.count", equals: 1 },
    ];
    const policy = { "evidence.policy.yaml": { policy: "p", gates } };
    const ladder = [
      { id: "unit", run: "touch ran", needs: "between", reports: ["junit.xml", "lcov.info"] },
      { id: "between", run: "touch ran", needs: "lint", required: false },
      { id: "lint", run: "echo why; exit 2" },
    ];
    const cwd = project(ladder, policy);
    const { code, verdict } = await run(cwd, ["--report", "correction=brief.md"]);
    expect([code, has(cwd, "ran")]).toEqual([1, false]);
    expect(verdict.failed_gates).toEqual([...gates.map(({ id }) => id), "check.unit", "check.lint"]);
    expect(textAt(cwd, "brief.md")).toMatch(/exited with 2[\s\S]*why/);
    expect((await run(project([{ id: "unit", run: "exit 1", reports: "junit.xml" }], policy))).code).toBe(1);
  });

  test("a check named rules-unchanged neither stands in for ours nor hides it", async () => {
    const policy = { policy: "p", gates: [{ id: "few", metric: "totals.failed", max: 1 }] };
    const cwd = committed(
      project([{ id: "rules-unchanged", run: "cp given j.xml; exit 1", reports: "j.xml" }], {
        given: junit({ a: "failed" }),
        "evidence.policy.yaml": policy,
        "insists.yaml": { ...policy, checks: ["rules-unchanged"] },
      }),
    );
    expect((await run(cwd, ["--policy", "insists.yaml"])).statuses["check.rules-unchanged"]).toBe("errored");
    expect((await run(cwd)).code).toBe(0);
    writeFiles(cwd, { "evidence.policy.yaml": `# Edited\n${textAt(cwd, "evidence.policy.yaml")}` });
    expect((await evidence(["verdict", ".evidence/run.evidence", "--rules-from", "HEAD"], { cwd })).code).toBe(1);
    expect((await run(cwd, ["--rules-from", "HEAD"])).statuses["check.rules-unchanged"]).toBe("fail");
  });

  test("in a merged pack the worst outcome of an id counts", async () => {
    const cwd = project([{ id: "shard", run: "exit $CODE" }]);
    await Promise.all(["0", "1", "127"].map((CODE) => run(cwd, ["-o", CODE], { CODE })));
    for (const [shards, code] of [
      [["1", "0"], 1],
      [["0", "127", "1"], 3],
    ]) {
      const packs = shards.map((shard) => `${shard}/run.evidence`);
      await evidence(["merge", ...packs, "--run-id", "m", "-o", `${code}.evidence`, "--finalize"], { cwd });
      expect((await evidence(["verdict", `${code}.evidence`], { cwd })).code).toBe(code);
    }
  });
});

describe("an exit code that failing tests explain", () => {
  const waivers = [{ tests: "b", reason: "known", until: "2999-01-01" }];
  const [ON_FAILED, ON_RAN] = [
    { id: "g", metric: "totals.failed", max: 0 },
    { id: "g", metric: "totals.ran", min: 1 },
  ];
  const ON_RATE = { id: "g", metric: "pass_rate", min: 1 };

  test.each([
    ["a waived failure lets the ladder go on", BAD, ON_FAILED, [], 0, "pass"],
    ["an unwaived one holds it back", junit({ a: "failed", b: "failed" }), ON_FAILED, [], 1, "pass"],
    ["no gate looks at failures", BAD, ON_RAN, [], 1, "fail"],
    ["only a warning does", BAD, { ...ON_FAILED, severity: "warning" }, [], 1, "fail"],
    ["no gate looks at broken tests", junit({ a: "broken", b: "failed" }), ON_FAILED, [], 1, "fail"],
    ["the pass rate does", junit({ a: "passed", b: "broken" }), ON_RATE, [], 0, "pass"],
    ["no test failed", GOOD, ON_FAILED, [], 1, "fail"],
    ["the run broke too", junit({ a: "passed", b: "failed" }, "<error/>"), ON_FAILED, [], 1, "fail"],
    ["another report is missing", BAD, ON_FAILED, ["lcov.info"], 1, "fail"],
  ])("%s", async (_, report, gate, more, expected, status) => {
    const checks = [
      { id: "unit", run: "cp report junit.xml; exit 1", reports: ["junit.xml", ...more] },
      { id: "e2e", run: "touch ran", needs: "unit" },
    ];
    const cwd = project(checks, { report, "evidence.policy.yaml": { policy: "p", gates: [gate], waivers } });
    const { code, statuses } = await run(cwd);
    expect([code, statuses["check.unit"], has(cwd, "ran")]).toEqual([expected, status, expected === 0]);
  });

  test("only a code among failure_codes is explained", async () => {
    const checks = [{ id: "unit", run: "cp bad junit.xml; exit $CODE", reports: "junit.xml", failure_codes: [1] }];
    const cwd = project(checks, { bad: BAD, "evidence.policy.yaml": { policy: "p", gates: [ON_FAILED], waivers } });
    expect([(await run(cwd, [], { CODE: "1" })).code, (await run(cwd, [], { CODE: "2" })).code]).toEqual([0, 1]);
  });

  test("another check's failing tests explain nothing, even under the same glob with --jobs", async () => {
    const checks = [
      { id: "crash", run: "sleep 1; exit 1", reports: "r/*.xml" },
      { id: "unit", run: "mv bad r/bad.xml; exit 1", reports: "r/*.xml" },
    ];
    const cwd = project(checks, { bad: BAD, "r/": "", "p.yaml": { policy: "p", gates: [ON_FAILED], waivers } });
    const { code, statuses } = await run(cwd, ["--jobs", "2", "-p", "p.yaml"]);
    expect([code, statuses["check.crash"]]).toEqual([1, "fail"]);
  });
});

describe("reports", () => {
  test("left-over files under a glob are ignored, and the same bytes written again count", async () => {
    const checks = [{ id: "unit", run: "cp good r/new.xml; echo x > r/notes.txt", reports: "r" }];
    const cwd = project(checks, { ...SAMPLES, "r/old.xml": BAD, "r/cut.xml": "<", "r/new.xml": GOOD });
    const { code, gates, stderr } = await run(cwd);
    expect([code, gates["tests-ran"].actual, textAt(cwd, "r/old.xml")]).toEqual([0, 1, BAD]);
    expect(stderr).toContain("ignored 2 files left over");
  });

  test("a later check that overwrites or deletes a report hides nothing", async () => {
    const checks = [
      { id: "first", run: "cp bad junit.xml; exit 1", reports: "junit.xml" },
      { id: "second", run: "cp good junit.xml", reports: "junit.xml" },
      { id: "clean", run: "rm junit.xml" },
    ];
    const { code, gates } = await run(project(checks, SAMPLES));
    expect([code, gates["tests-ran"].actual, gates["none-failed"].actual]).toEqual([1, 3, 1]);
  });

  test("the tests of a sealed pack and of a live one join those of the reports, and a left-over pack is none", async () => {
    const checks = [
      { id: "unit", run: "cp good junit.xml", reports: "junit.xml" },
      { id: "sealed", run: "mv made.evidence a.evidence; exit 1", reports: "a.evidence" },
      { id: "live", run: "mkdir out; cp -r source out/b.evidence", reports: "out" },
      { id: "stale", run: "true", reports: "a.evidence" },
      { id: "damaged", run: "echo PK > c.evidence", reports: "c.evidence" },
    ];
    const cwd = project(checks, SAMPLES);
    await evidence(["import", "bad", "-o", "made.evidence"], { cwd });
    const live = await startRun(join(cwd, "source"), { run_id: "live", title: "Live" });
    await live.addTest({ id: "t", status: "passed", steps: [{ id: "s", kind: "action", status: "passed" }] });
    const { gates, statuses } = await run(cwd);
    expect([gates["tests-ran"].actual, gates["none-failed"].actual, has(cwd, "out/b.evidence/run.yaml")]).toEqual([
      4,
      1,
      true,
    ]);
    expect([statuses["check.sealed"], statuses["check.live"]]).toEqual(["pass", "pass"]);
    expect(reasonOf(gates["check.stale"])).toContain("left over");
    expect(reasonOf(gates["check.damaged"])).toContain("unreadable: c.evidence");
  });

  test("the reports in a zip count, and explain the exit code", async () => {
    const zip = Buffer.from(zipSync({ "a/junit.xml": Buffer.from(BAD) }));
    const cwd = project([{ id: "unit", run: "cp zip r.zip; exit 1", reports: "r.zip" }], { zip });
    expect((await run(cwd)).verdict.failed_gates).toEqual(["none-failed"]);
  });

  test("coverage counts in full after a failed check's reports were judged by themselves", async () => {
    const cwd = project(
      [
        { id: "a", run: "cp one a.xml; cp half a.info; exit 1", reports: ["a.xml", "a.info"] },
        { id: "b", run: "cp whole b.info", reports: "b.info", needs: "a" },
      ],
      {
        one: junit({ a: "failed" }),
        half: "SF:b.js\nDA:1,0\nend_of_record\n",
        whole: LCOV,
        "evidence.policy.yaml": {
          policy: "p",
          gates: [
            { id: "few", metric: "totals.failed", max: 1 },
            { id: "covered", metric: "coverage.lines", min: 0 },
          ],
        },
      },
    );
    const { code, gates } = await run(cwd);
    expect([code, gates.covered.actual]).toEqual([0, 0.5]);
  });

  test("coverage alone does not make the built-in policy ask for tests", async () => {
    const { code, statuses } = await run(project([{ id: "c", run: "cp lcov lcov.info", reports: "*.info" }], SAMPLES));
    expect([code, statuses]).toEqual([0, { "check.c": "pass" }]);
  });
});

describe("processes", () => {
  test("a secret is masked on the screen, in the pack and in the brief, however it is written", async () => {
    const print = 'printf %.13s "$DEPLOY_TOKEN"; echo between >&2; sleep 0.1; echo 2; cat key.txt; exit 1';
    const key = privateKey();
    const cwd = committed(project([{ id: "a", run: print }], { "key.txt": key }));
    const { stderr } = await run(cwd, ["--fix", "echo $DEPLOY_TOKEN | tee new; exit 1"], {
      DEPLOY_TOKEN: "hunter2hunter2",
    });
    const kept = ["brief.md", "fixer.log"].map((name) => textAt(cwd, `.evidence/pass-1/${name}`));
    for (const text of [stderr, inPack(cwd, "checks/logs/a.log"), inPack(cwd, "checks/checks.json"), ...kept]) {
      expect(text).toContain("***");
      for (const secret of ["hunter2", key.split("\n")[1]]) expect(text).not.toContain(secret);
    }
  });

  test("a secret in a report is masked in every output, and the verdict still follows from the pack", async () => {
    const { env, comments } = await forge("github");
    const failure = `<failure message="got hunter2&lt;hunter2">at ${TOKEN}</failure><system-out>said ${TOKEN}</system-out>`;
    const cwd = project([{ id: "a", run: "cp given j.xml; exit 1", reports: "j.xml" }], {
      given: junit({}, `<testcase name="a">${failure}</testcase>`),
    });
    const formats = ["markdown", "github", "junit", "html", "details", "correction", "gitlab"];
    const flags = [
      ...formats.map((format) => `--report=${format}=out/${format}`),
      "--comment",
      "--at=2026-01-01T00:00:00Z",
    ];
    const { stdout, stderr } = await evidence(["run", ...flags], {
      cwd,
      env: { ...env, DEPLOY_TOKEN: "hunter2<hunter2", GITHUB_STEP_SUMMARY: join(cwd, "summary") },
    });
    const files = [...formats.map((format) => `out/${format}`), "summary"].map((path) => textAt(cwd, path));
    for (const text of [stdout + stderr, comments[0].body, ...files]) expect(text).not.toMatch(/hunter2|a1B2c3/);
    for (const text of [stdout, comments[0].body]) expect(text).toMatch(/got `?\*\*\*/);
    expect(textAt(cwd, "out/html")).toContain("said ***");

    await evidence(["verdict", ".evidence/run.evidence", "-o", "again", "--at=2026-01-01T00:00:00Z"], { cwd });
    expect(textAt(cwd, "again/default.verdict.json")).toBe(textAt(cwd, ".evidence/default.verdict.json"));
  });

  test("--jobs runs checks side by side", async () => {
    const meeting = (id, other) => ({
      id,
      run: `touch ${id}; until [ -f ${other} ]; do sleep 0.05; done`,
      timeout: "1m",
    });
    expect((await run(project([meeting("a", "b"), meeting("b", "a")]), ["--jobs", "2"])).code).toBe(0);
  });

  test("an -o that is a file is refused before anything runs", async () => {
    const cwd = scratch({ out: "" });
    const { code, stderr } = await run(cwd, ["-o", "out", "--", "touch", "ran"]);
    expect([code, stderr, has(cwd, "ran")]).toEqual([2, expect.stringContaining("out is not a folder"), false]);
  });

  test("the short form runs one command with no shell", async () => {
    const cwd = scratch({ "$HOME *": BAD, "evidence.checks.yaml": "not: read" });
    const { code, statuses } = await run(cwd, ["--reports", "*.xml", "--", "cp", "$HOME *", "junit.xml"]);
    expect([code, statuses["none-failed"], statuses["check.command"]]).toEqual([1, "fail", "pass"]);
    expect(reasonOf((await run(cwd, ["--", "no-such-command-here"])).gates["check.command"])).toContain("not found");
  });
});

describe("nothing runs, and no earlier pass is left, after", () => {
  test.each([
    ["a bad checks file", ["--checks", "bad.yaml"], "bad.yaml:1:"],
    ["a missing checks file", ["--checks", "none.yaml"], "no such file"],
    ["a policy that is not sound", ["-p", "typo.yaml"], "policy.unknown_metric"],
    ["a missing baseline", ["--baseline", "none"], "none"],
    ["a missing key", ["--sign", "none.key"], "none.key"],
    ["an unknown flag", ["--job", "2"], "--jobs"],
    ["--jobs 0", ["--jobs", "0"], "whole number"],
    ["a time-out with no unit", ["--timeout", "5"], "with a unit"],
    ["a command with no --", ["touch", "ran"], "goes after `--`"],
    ["-- with no command", ["--"], "no command"],
    ["a command and --checks", ["--checks", "x", "--", "touch", "ran"], "cannot both"],
    ["--reports with no command", ["--reports", "x"], "needs a command"],
    ["--max-passes with no --fix", ["--max-passes", "2"], "only to --fix"],
    ["--fix outside git", ["--fix", "true"], "git work tree"],
  ])("%s", async (_, args, message) => {
    const cwd = writeFiles(project([{ id: "a", run: "touch ran" }]), {
      "bad.yaml": "checks: [{id: a, run: touch ran}, {id: b, run: x, needs: [c]}]",
      "typo.yaml": "{policy: default, gates: [{id: g, metric: totals.faild, max: 0}]}",
      ".evidence/default.verdict.json": "{}",
      ".evidence/pass-2/default.verdict.json": "{}",
      "page.html": "PASS",
    });
    const env = { GIT_CEILING_DIRECTORIES: join(cwd, "..") };
    const { code, stderr } = await evidence(["run", "--report", "html=page.html", ...args], { cwd, env });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(
      ["ran", "page.html", ".evidence/default.verdict.json", ".evidence/pass-2"].filter((path) => has(cwd, path)),
    ).toEqual([]);
  });
});

test("the checks file may end in .yml, but not both ways at once", async () => {
  const cwd = scratch({ "evidence.checks.yml": "checks: [{id: a, run: 'false'}]" });
  expect((await run(cwd)).code).toBe(1);
  expect(await run(writeFiles(cwd, { "evidence.checks.yaml": "" }))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("both"),
  });
});
