// `retry` and `repeat_new` with a runner that has no filter, whose every attempt is written down here.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { evidence, writeFiles } from "../../../test/support/cli";
import { committed } from "../../../test/support/git";
import { judged, OLD_TESTS, shop, TEST } from "./shop";
import { inPack, project, run, textAt } from "./support";

const RESULTS = { pass: "", fail: "<failure message='no'/>", skip: "<skipped/>" };
const junit = (tests, more = "") =>
  `<testsuite name="s">${Object.entries(tests)
    .map(([name, result]) => `<testcase classname="s" name="${name}">${RESULTS[result]}</testcase>`)
    .join("")}${more}</testsuite>`;

const GATES = [
  { id: "green", metric: "totals.failed", max: 0 },
  { id: "flaky", metric: "totals.flaky", max: 50 },
  { id: "tests", metric: "totals.tests", min: 1 },
];

/** Each attempt is its tests, or `{tests, code, more, files}`. The last is repeated. */
function scripted(attempts, check = {}, gates = GATES) {
  const files = attempts.flatMap((attempt, index) => {
    const {
      tests,
      code = Number(Object.values(tests).includes("fail")),
      more,
      files,
    } = attempt.tests ? attempt : { tests: attempt };
    const all = { "r/junit.xml": junit(tests, more), code: String(code), ...files };
    return Object.entries(all).map(([path, text]) => [`attempts/${index + 1}/${path}`, text]);
  });
  const runner = `echo >> count; n=$(wc -l < count); [ $n -le ${attempts.length} ] || n=${attempts.length}
cp -R attempts/$((n))/r .; exit $(cat attempts/$((n))/code)`;
  return project([{ id: "test", run: "sh runner.sh", reports: "r/junit.xml", retry: 2, ...check }], {
    ...Object.fromEntries(files),
    "runner.sh": runner,
    "evidence.policy.yaml": { policy: "p", gates },
  });
}

async function outcome(cwd) {
  const { code, gates } = await run(cwd);
  return { code, runs: textAt(cwd, "count").length, flaky: gates.flaky?.actual, tests: gates.tests?.actual };
}

const many = (count, result) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`t${index}`, result]));
const [FAILS, PASSES] = [
  { a: "pass", b: "fail" },
  { a: "pass", b: "pass" },
];
const HOOK = "<error message='a hook failed'/>";

describe("retry", () => {
  test.each([
    ["a pass is not run again", [PASSES], { code: 0, runs: 1, flaky: 0 }],
    ["a test that then passes is flaky", [FAILS, PASSES], { code: 0, runs: 2, flaky: 1, tests: 2 }],
    ["so is one that passes on its last retry", [FAILS, FAILS, PASSES], { code: 0, runs: 3, flaky: 1 }],
    ["one that would pass later fails", [FAILS, FAILS, FAILS, PASSES], { code: 1, runs: 3, flaky: 0, tests: 2 }],
    ["two flakes may take turns", [FAILS, { a: "fail", b: "pass" }], { code: 0, runs: 2, flaky: 2 }],
    ["a runner may exit with 0 for a failure", [{ tests: FAILS, code: 0 }, PASSES], { code: 0, flaky: 1 }],
    ["a test that is gone still fails", [FAILS, { a: "pass" }], { code: 1, flaky: 0, tests: 2 }],
    ["what stands in its place is no test", [FAILS, { a: "pass", "b.js": "pass" }], { code: 1, tests: 2 }],
    [
      "nor is a test's new name",
      [
        { p1: "pass", b: "fail" },
        { p2: "pass", b: "pass" },
      ],
      { code: 0, tests: 2 },
    ],
    ["one that is skipped still fails", [FAILS, { a: "pass", b: "skip" }], { code: 1, flaky: 0, tests: 2 }],
    [
      "one that passed and is then skipped has passed",
      [FAILS, { a: "skip", b: "pass" }, PASSES],
      { code: 0, flaky: 1 },
    ],
    ["a run error is not retried", [{ tests: FAILS, more: HOOK }, PASSES], { code: 1, runs: 1 }],
    ["nor an exit code with no failure", [{ tests: PASSES, code: 1 }, PASSES], { code: 1, runs: 1 }],
    ["nor one that failures do not give", [{ tests: FAILS, code: 2 }, PASSES], { code: 1, runs: 1 }],
    ["nor a runner that was killed", [{ tests: FAILS, code: 137 }, PASSES], { code: 3, runs: 1 }],
    ["a pass beside a run error does not count", [FAILS, { tests: PASSES, more: HOOK }, PASSES], { code: 1, runs: 2 }],
    ["nor one with a stray exit code", [FAILS, { tests: PASSES, code: 1 }, PASSES], { code: 1, runs: 2, flaky: 0 }],
    ["20 failures are retried", [many(20, "fail"), many(20, "pass")], { code: 0, flaky: 20 }],
    ["21 are not", [many(21, "fail"), many(21, "pass")], { code: 1, runs: 1 }],
    [
      "tests after a flake that stopped the run count",
      [{ b: "fail" }, { b: "pass", c: "fail" }],
      { code: 1, tests: 2 },
    ],
    ["and may pass", [{ b: "fail" }, { b: "pass", c: "fail" }, { b: "pass", c: "pass" }], { code: 0, flaky: 2 }],
    ["a run that never gets to its end fails", [FAILS, { b: "pass", c: "pass", a: "fail" }], { code: 1, runs: 3 }],
  ])("%s", async (_, attempts, expected) => {
    expect(await outcome(scripted(attempts))).toMatchObject(expected);
  });

  test("a command with no reports is not run again", async () => {
    const cwd = scripted([FAILS, PASSES], { reports: undefined }, [
      { id: "done", metric: "run.status", equals: "finalized" },
    ]);
    expect(await outcome(cwd)).toMatchObject({ code: 1, runs: 1 });
  });

  test("the commands that a flake kept from running decide", async () => {
    const then = (command) => outcome(scripted([FAILS, PASSES], { run: `sh runner.sh && ${command}` }));
    expect(await then("true")).toMatchObject({ code: 0, flaky: 1 });
    expect(await then("false")).toMatchObject({ code: 1 });
  });

  test("a later command's own failure is not retried", async () => {
    const run = "sh runner.sh || true; test $(wc -l < count) -gt 1; echo done";
    expect(await outcome(scripted([FAILS, PASSES], { run }))).toMatchObject({ code: 1, runs: 1 });
  });

  test("of two tests of one name, each must pass", async () => {
    const twins = (...results) => ({
      tests: {},
      code: 1,
      more: results.map((result) => `<testcase name="a">${RESULTS[result]}</testcase>`).join(""),
    });
    expect(await outcome(scripted([twins("pass", "fail")]))).toMatchObject({ code: 1, flaky: 0, tests: 2 });
    for (const later of [{ ...twins("pass"), code: 0 }, twins("fail")])
      expect(await outcome(scripted([twins("pass", "fail"), later]))).toMatchObject({ code: 1, flaky: 0, tests: 2 });
    expect(await outcome(scripted([twins("fail"), { ...twins("pass", "pass"), code: 0 }]))).toMatchObject({ tests: 2 });
  });

  test("an RSpec example that ended the run is not retried", async () => {
    const attempt = (status, code) => {
      const report = { examples: [{ description: "a", status }], summary_line: "1 example" };
      return { tests: {}, code, files: { "r/rspec.json": JSON.stringify(report) } };
    };
    const retried = (status) =>
      outcome(scripted([attempt(status, 1), attempt("passed", 0)], { reports: "r/rspec.json" }));
    expect(await retried("")).toMatchObject({ code: 1, runs: 1 });
    expect(await retried("failed")).toMatchObject({ code: 0, runs: 2 });
  });

  const lcov = (...hits) => ({
    "r/lcov.info": `SF:a.js\n${hits.map((hit, at) => `DA:${at + 1},${hit}\n`).join("")}end_of_record\n`,
  });
  const COVERED = [
    ...GATES,
    { id: "lines", metric: "coverage.lines_covered", min: 0 },
    { id: "reports", metric: "reports.count", equals: 1 },
  ];

  test("coverage is that of all attempts, and every report is kept", async () => {
    const attempts = [
      { tests: FAILS, files: lcov(1, 0, 0) },
      { tests: PASSES, files: lcov(0, 1, 0) },
    ];
    const cwd = scripted(attempts, { reports: ["r/junit.xml", "r/lcov.info"] }, COVERED);
    expect(await run(cwd)).toMatchObject({ code: 0, gates: { lines: { actual: 2 } } });
    expect(textAt(cwd, "r/junit.xml")).toBe(junit(FAILS));
    expect(readdirSync(join(cwd, ".evidence/attempts/test"))).toEqual(["1", "2"]);
    expect(inPack(cwd, "reports/.evidence/attempts/test/2/junit.xml")).toBe(junit(PASSES));
    expect(inPack(cwd, "checks/logs/test.log")).toContain("attempt 2: sh runner.sh");
    const [{ files }] = JSON.parse(inPack(cwd, "reports/evidence-index.json")).reports.filter(
      ({ kind }) => kind === "tests",
    );
    expect(inPack(cwd, `reports/${files[0]}`)).toBe(junit(FAILS));
    const args = [".evidence/p.verdict.json", "--pack", ".evidence/run.evidence", "-p", "evidence.policy.yaml"];
    expect((await evidence(["verify", ...args], { cwd })).stdout).toContain("gives the same verdict");
    expect((await evidence(["validate", ".evidence/run.evidence"], { cwd })).code).toBe(0);
  });

  test("coverage that is written only after a pass is the check's", async () => {
    const cwd = scripted(
      [FAILS, { tests: PASSES, files: lcov(1, 1) }],
      { reports: ["r/junit.xml", "r/lcov.info"] },
      COVERED,
    );
    expect(await run(cwd)).toMatchObject({ code: 0, gates: { lines: { actual: 2 } } });
    expect(textAt(cwd, "r/lcov.info")).toContain("DA:2,1");
  });

  test("a flaky test has its failure in the pack, and counts in the history", async () => {
    const gates = [...GATES, { id: "known", metric: "history.flaky_tests", max: 5, allow_empty: true }];
    const cwd = committed(writeFiles(scripted([FAILS, PASSES], {}, gates), { ".gitignore": "r\ncount\n" }));
    await run(cwd, ["--record"]);
    expect((await evidence(["history", "git"], { cwd })).stdout).toMatch(/1 of 1 .* s > b/);
    const paths = Object.keys(unzipSync(readFileSync(join(cwd, ".evidence/run.evidence"))));
    const folder = paths.find((path) => /^tests\/s-b-.*result.yaml$/.test(path)).replace("result.yaml", "");
    expect(
      paths
        .filter((path) => path.startsWith(folder))
        .map((path) => inPack(cwd, path))
        .join(),
    ).toMatch(/message\W+no/);
    expect(parse(inPack(cwd, `${folder}result.yaml`))).toMatchObject({
      name: "b",
      status: "passed",
      flaky: true,
      attempts: [{ status: "failed" }, { status: "passed" }],
    });
    expect((await run(cwd)).gates.known.actual).toBe(1);
  });

  test("every output names it", async () => {
    const cwd = scripted([
      { wobbly: "fail", b: "fail" },
      { wobbly: "pass", b: "fail" },
    ]);
    const formats = ["markdown", "github", "junit", "html", "details", "correction", "gitlab"];
    const { stdout } = await evidence(["run", ...formats.flatMap((name) => ["--report", `${name}=out/${name}`])], {
      cwd,
    });
    const texts = [...formats.map((name) => `out/${name}`), ".evidence/p.verdict.json"].map((path) => [
      path,
      textAt(cwd, path),
    ]);
    expect(
      [...texts, ["terminal", stdout]].filter(([, text]) => !text.includes("wobbly")).map(([name]) => name),
    ).toEqual([]);
  });

  test("a check that needs it runs when the failure that is left is waived", async () => {
    const cwd = scripted([{ a: "fail", b: "fail" }, FAILS]);
    const waivers = [{ tests: ["s > b"], reason: "Old", until: "2999-01-01" }];
    const { checks } = parse(textAt(cwd, "evidence.checks.yaml"));
    writeFiles(cwd, {
      "evidence.policy.yaml": JSON.stringify({ policy: "p", gates: GATES, waivers }),
      "evidence.checks.yaml": JSON.stringify({ checks: [...checks, { id: "after", run: "true", needs: "test" }] }),
    });
    expect(await run(cwd)).toMatchObject({
      code: 0,
      statuses: { "check.after": "pass" },
      gates: { flaky: { actual: 1 } },
    });
  });

  test("a flake on the base excuses no failure in the change", async () => {
    const wobbly = "costs grep -qx 5 price && { test -e seen || { touch seen; false; }; }\n";
    const cwd = shop([{ ...TEST, retry: 1 }], { "test/price.t": wobbly });
    expect(await judged(writeFiles(cwd, { price: "6\n" }))).toMatchObject({ code: 1, gates: { new: { actual: 1 } } });
  });

  test("an old test that flakes in its old form needs no review", async () => {
    const wobbly = "costs test -e seen || { touch seen; false; }\n";
    const cwd = shop([TEST, { ...OLD_TESTS, retry: 1 }], { "test/price.t": wobbly });
    expect((await judged(writeFiles(cwd, { "test/price.t": "costs true\n" }))).statuses["check.old"]).toBe("pass");
  });

  test("raising it in a change needs review", async () => {
    const cwd = writeFiles(shop(), { "evidence.checks.yaml": JSON.stringify({ checks: [{ ...TEST, retry: 9 }] }) });
    expect((await judged(cwd)).code).toBe(4);
  });
});

describe("repeat_new", () => {
  const NEW_FLAKES = {
    id: "steady",
    metric: "changes.added",
    where: "test.flaky",
    max: 0,
    allow_empty: true,
    severity: "review",
  };
  const counted = (condition) => `echo >> count; n=$(wc -l < count); ${condition}`;
  function adding(command, check = {}, gates = [GATES[0], NEW_FLAKES]) {
    const cwd = shop([{ ...TEST, repeat_new: 5, ...check }], {
      ".gitignore": "count\n",
      "evidence.policy.yaml": { policy: "p", gates },
    });
    return writeFiles(cwd, { "test/new.t": `fresh ${counted(command)}\n` });
  }

  test.each([
    ["a steady test runs five times", "true", {}, 0, 5],
    ["one that fails once needs review", "test $n != 3", {}, 4, 5],
    ["even if that is its last run", "test $n != 5", {}, 4, 5],
    ["or its first", "test $n != 1", {}, 4, 5],
    ["a retry is one of its five runs", "test $n != 1", { retry: 2 }, 4, 5],
    ["one that always fails fails", "false", {}, 1, 5],
    ["one that has failed its retries gets no more", "test $n -gt 3", { retry: 2 }, 1, 3],
    [
      "one that kills its runner is caught",
      "test $n != 3 || kill -9 $(cat pid)",
      { run: "echo $$ > pid; . ./runner.sh" },
      3,
      3,
    ],
  ])("%s", async (_, command, check, code, runs) => {
    const cwd = adding(command, check);
    expect({ code: (await judged(cwd)).code, runs: textAt(cwd, "count").length }).toEqual({ code, runs });
  });

  test("makes a baseline once, even if the policy needs none, and repeats nothing on the base", async () => {
    const cwd = adding("test $n != 3", {}, GATES);
    expect(await judged(cwd)).toMatchObject({
      code: 0,
      inCopies: 1,
      gates: { flaky: { actual: 1 }, tests: { actual: 3 } },
    });
    expect((await judged(cwd)).inCopies).toBe(0);
  });

  test("repeats nothing if no test is new", async () => {
    const cwd = shop([{ ...TEST, repeat_new: 5 }], {
      ".gitignore": "count\n",
      "test/old.t": `old ${counted("true")}\n`,
    });
    await judged(writeFiles(cwd, { note: "" }));
    expect(textAt(cwd, "count")).toHaveLength(1);
  });

  test("with no baseline blocks nothing, and says so", async () => {
    const cwd = scripted([PASSES], { repeat_new: 5 });
    expect(await run(cwd)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("not repeated, as there is no baseline"),
    });
  });

  test("stops when its time is up", async () => {
    const cwd = adding("true", { repeat_new: 1000 });
    const now = performance.now.bind(performance);
    const runs = () => (readdirSync(cwd).includes("count") ? textAt(cwd, "count").length : 0);
    // Each run takes 9 s by this clock.
    vi.spyOn(performance, "now").mockImplementation(() => now() / 1000 + runs() * 9000);
    expect(await judged(cwd)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("ran 4 of 1000 times in 30 s"),
    });
  });
});

test.each([
  [{ exists: "a", retry: 1 }, "hint: Remove `retry`, or move it"],
  [{ run: "true", repeat_new: 5 }, "name their report in `reports`"],
  [{ run: "true", retry: -1 }, "retry"],
])("%j is refused", async (check, says) => {
  const cwd = project([{ id: "a", ...check }]);
  expect(await evidence(["run"], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(says) });
});
