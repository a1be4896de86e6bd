import { describe, expect, test } from "vitest";
import { goLog, imported, junit, outcomes, reads } from "./support";

const OUTSIDE = "run-error: The run failed outside its tests";
const SUITE_FAILED = "run-error: The suite failed outside its tests";

describe("JUnit XML", () => {
  reads("r.xml", [
    ["a bare failure counts", junit('<testcase name="a"><failure/></testcase>', 'failures="0"'), ["a: failed"]],
    [
      "failure beats error beats skipped, in any order",
      junit(
        '<testcase name="a"><error/><failure/><failure/><skipped/></testcase><testcase name="b"><error/><skipped/></testcase>',
      ),
      ["a: failed", "b: broken"],
    ],
    [
      "suites nest, and tests sit at any level",
      '<testsuites><testcase name="a"/><testsuite><testsuite><testcase/></testsuite></testsuite></testsuites>',
      ["a: passed", ": passed"],
    ],
    [
      "the root may be a suite, with a prefix",
      '<j:testsuite xmlns:j="urn:j"><j:testcase name="a"><j:error/></j:testcase></j:testsuite>',
      ["a: broken"],
    ],
    [
      "flaky elements are attempts",
      junit('<testcase name="a"><flakyFailure/><flakyError/></testcase>'),
      ["a: passed flaky"],
    ],
    ["to fail in two ways is not flaky", junit('<testcase name="a"><failure/><rerunError/></testcase>'), ["a: failed"]],
    [
      "the status attribute is read",
      junit(
        ["disabled", "notrun", "run", "FAILED", "exploded"]
          .map((status) => `<testcase name="${status}" status="${status}"/>`)
          .join(""),
      ),
      ["disabled: skipped", "notrun: skipped", "run: passed", "FAILED: failed", "exploded: broken"],
    ],
    [
      "so is the result attribute",
      junit(
        ["completed", "skipped", "interrupted", "failed"]
          .map((result) => `<testcase name="${result}" status="run" result="${result}"/>`)
          .join(""),
      ),
      ["completed: passed", "skipped: skipped", "run-error: interrupted", "failed: failed"],
    ],
    [
      "an error directly under a suite is a run error",
      junit('<testcase name="a"/><error message="boom"/>'),
      ["a: passed", SUITE_FAILED],
    ],
    [
      "a failure that node --test only counts is a run error",
      '<testsuites><testcase name="a"/><!-- fail 1 --></testsuites>',
      ["a: passed", OUTSIDE],
    ],
    [
      "a later pass hides no failure",
      junit('<testcase name="a"><failure/></testcase><testcase name="a"/>'),
      ["a: failed", "a: passed"],
    ],
    [
      "control characters are tolerated",
      junit('<testcase name="a"><failure>\u001b[31m \0 &#x1C;</failure></testcase>'),
      ["a: failed"],
    ],
    ["a test cannot call itself a run error", junit('<testcase name="a @run-error"/>'), ["a @run-error: passed"]],
  ]);

  test("a test gets its place, tags, duration and failure", async () => {
    const { tests, failureNotes } = await imported({
      "r.xml": junit(`<properties><property name="tag" value="unit"/></properties>
        <testcase classname="shop.Cart" name="adds @fast to ann@example.com" file="./test/cart.py" time="0.007">
        <properties><property name="tags" value="a, b"/><property name="owner" value="x"/></properties>
        <failure type="Oops">\u001b[31mwanted 2\u001b[0m\n  File "/ci/test/cart.py", line 12</failure></testcase>`),
    });
    expect(tests).toMatchObject([
      { suite: "shop.Cart", file: "test/cart.py", line: 12, duration_ms: 7, tags: ["unit", "a", "b", "fast"] },
    ]);
    expect(failureNotes.get(tests[0].id)).toMatchObject([{ message: "wanted 2", type: "Oops", ordinal: 1 }]);
  });

  test.each([
    ['classname="c" name="n"', "c"],
    ['name="n"', "s"],
    ['classname="s adds" name="s adds"', "s"],
    ['classname="adds" name="s adds"', "s"],
    ['classname="test" name="n"', "s"],
  ])("the suite of %s is %s", async (attributes, suite) => {
    expect((await imported({ "r.xml": junit(`<testcase ${attributes}/>`) })).tests[0].suite).toBe(suite);
  });

  test.each([
    ['tests="3"', ["r.xml: the suite on line 2 declares 3 tests, and holds 1"]],
    ['tests="1"', []],
  ])("totals of %s only warn", async (totals, warnings) => {
    const run = await imported({ "r.xml": junit('<testcase name="a"/>', totals) });
    expect([outcomes(run), run.summary.warnings]).toEqual([["a: passed"], warnings]);
  });
});

describe("TRX", () => {
  const result = (name, outcome, inner = "") =>
    `<UnitTestResult testId="${name}" testName="${name}" outcome="${outcome}">${inner && `<InnerResults>${inner}</InnerResults>`}</UnitTestResult>`;
  const trx = (results, outcome = "Completed", total = 0, more = "") =>
    `<TestRun><Results>${results}</Results>${more}<ResultSummary outcome="${outcome}"><Counters total="${total}"/></ResultSummary></TestRun>`;
  reads("r.trx", [
    [
      "outcomes",
      trx(
        ["NotExecuted", "Inconclusive", "Timeout", "Aborted", "NotRunnable"].map((word) => result(word, word)).join(""),
        "Failed",
      ),
      ["NotExecuted: skipped", "Inconclusive: skipped", "Timeout: broken", "Aborted: broken", "NotRunnable: broken"],
    ],
    [
      "inner results stand for their parent",
      trx(result("p", "Failed", result("a", "Passed") + result("b", "Failed")), "Failed", 3),
      ["a: passed", "b: failed"],
    ],
    [
      "a parent that failed alone is a run error",
      trx(result("p", "Failed", result("a", "Passed"))),
      ["a: passed", "run-error: p"],
    ],
    ["a failed summary that no test explains", trx(result("a", "Passed"), "Failed"), ["a: passed", OUTSIDE]],
    [
      "fewer results than were counted",
      trx(result("a", "Passed"), "Failed", 2),
      ["a: passed", "run-error: Results are missing"],
    ],
  ]);

  test("a definition gives the class and the tags", async () => {
    const definitions = `<TestDefinitions><UnitTest id="S.C.a"><TestCategory><TestCategoryItem TestCategory="smoke"/></TestCategory><TestMethod className="S.C, S, Version=1.0"/></UnitTest></TestDefinitions>`;
    expect(
      (await imported({ "r.trx": trx(result("S.C.a", "Passed"), "Completed", 1, definitions) })).tests,
    ).toMatchObject([{ suite: "S.C", name: "a", tags: ["smoke"] }]);
  });
});

describe("NUnit 3 and xUnit.net", () => {
  const fixture = (attributes, cases) =>
    `<test-suite result="Failed" site="Child"><test-suite name="f" ${attributes}>${cases}</test-suite></test-suite>`;
  reads("r.xml", [
    [
      "labels",
      fixture(
        'result="Failed" site="Child"',
        ["Error", "Invalid", "Cancelled", ""]
          .map((label) => `<test-case name="${label}" result="Failed" label="${label}"/>`)
          .join(""),
      ),
      ["Error: broken", "Invalid: broken", "Cancelled: broken", ": failed"],
    ],
    [
      "a tear-down failure is one run error",
      fixture('result="Failed" site="TearDown"', '<test-case name="a" result="Passed"/>'),
      ["a: passed", SUITE_FAILED],
    ],
    [
      "so is a set-up failure",
      fixture('result="Failed" site="SetUp"', '<test-case name="a" result="Failed" label="Error"/>'),
      ["a: broken", SUITE_FAILED],
    ],
    [
      "every assembly, and each error",
      '<assemblies><assembly><errors><error type="fixture-cleanup"/></errors><collection><test name="C.a" type="C" result="Pass"/></collection></assembly><assembly><collection><test name="b" result="Fail"/><test name="c" result="Skip"/></collection></assembly></assemblies>',
      ["a: passed", "b: failed", "c: skipped", "run-error: fixture-cleanup"],
    ],
  ]);
});

describe("CTRF", () => {
  const ctrf = (...tests) => ({ results: { tests } });

  test("a number may be text, and an unknown status is named", async () => {
    const { tests, failureNotes } = await imported({ "r.json": ctrf({ status: "odd", duration: "1,5" }) });
    expect([tests[0].duration_ms, failureNotes.get(tests[0].id)[0].message]).toEqual([
      1.5,
      'The report gives the status "odd".',
    ]);
  });

  reads("r.json", [
    [
      "statuses",
      ctrf(...["pending", "other", "new"].map((status) => ({ name: status, status }))),
      ["pending: skipped", "other: broken", "new: broken"],
    ],
    ["flaky is honoured", ctrf({ name: "a", status: "passed", flaky: true }), ["a: passed flaky"]],
  ]);

  test.each([
    ["passed", 1, ["failed"], 2],
    ["passed", 1, ["failed", "passed"], 2],
    ["failed", 2, ["failed", "failed"], 3],
    ["failed", 2, ["failed", "failed", "failed"], 3],
  ])("a test that %s with %i retries listed as %j has %i attempts", async (status, retries, listed, count) => {
    const { tests } = await imported({
      "r.json": ctrf({ status, retries, retryAttempts: listed.map((status) => ({ status })) }),
    });
    expect(tests[0].attempts).toHaveLength(count);
  });
});

describe("TAP", () => {
  const SHORT = "run-error: The plan was not met";
  reads("r.tap", [
    ["the plan may come last", "ok 1 - a\nnot ok 2 b\n1..2\n", ["a: passed", "b: failed"]],
    ["colours are dropped", "1..1\n\u001b[31mnot ok\u001b[0m 1 a\n", ["a: failed"]],
    ["a short plan", "1..2\nok 1 - a\n", ["a: passed", SHORT]],
    ["a missing plan", "ok 1 - a\n", ["a: passed", "run-error: The plan is missing"]],
    [
      "bailing out is one run error",
      "1..2\nok 1 - a\nBail out! no database\n",
      ["a: passed", "run-error: The run bailed out"],
    ],
    [
      "directives",
      "1..4\nok 1 a # skipped\nnot ok 2 b # TODO soon\nok 3 c # TODO\nnot ok 4 d \\# TODO\n",
      ["a: skipped", "b: skipped", "c: passed", "d # TODO: failed"],
    ],
    [
      "ok in a block of bad YAML is not a test",
      "1..1\nnot ok 1 a\n  ---\n  out: [\n  ok 2 b\n    ...\n  ok 3 c\n  ...\n",
      ["a: failed"],
    ],
    ["a block that never ends hides nothing", "1..2\nok 1 a\n  ---\n  x: 1\nnot ok 2 b\n", ["a: passed", "b: failed"]],
    [
      "subtests stand for their parent",
      "# Subtest: p\n    ok 1 a\n    not ok 2 b\n    1..2\nnot ok 1 p\n1..1\n",
      ["a: passed", "b: failed"],
    ],
    ["a parent that failed alone counts", "    ok 1 a\n    1..1\nnot ok 1 p\n1..1\n", ["a: passed", "p: failed"]],
    ["a passing parent hides nothing", "    1..3\n    not ok 1 a\nok 1 p\n1..1\n", ["a: failed", SHORT]],
    ["a parent to do excuses its subtests", "    not ok 1 a\n    1..1\nnot ok 1 p # TODO\n1..1\n", ["a: skipped"]],
    ["buffered subtests", "ok 1 p {\n    ok 1 a\n    1..1\n}\nok 2 b\n1..2\n", ["a: passed", "b: passed"]],
    ["a subtest that nothing closes", "1..1\nok 1 a\n        not ok 1 b\n", ["a: passed", "b: failed"]],
    [
      "joined streams, after a banner",
      "running\nTAP version 13\n1..1\nok 1 a\nTAP version 13\n1..1\nok 1 b\n",
      ["a: passed", "b: passed"],
    ],
    [
      "a line that comes twice does not stand for a test that never ran",
      "1..2\nok 1 a\nok 1 a\n",
      ["a: passed", "a: passed", "run-error: The plan was not met"],
    ],
    [
      "one of several joined streams died before its first test",
      "TAP version 13\nTAP version 13\nok 1 a\n1..1\n",
      ["a: passed", "run-error: The plan is missing"],
    ],
  ]);
  reads("out.log", [["a log that declares its version", "$ tape\nTAP version 13\nnot ok 1 a\n1..1\n", ["a: failed"]]]);

  test.each([
    ["Array#skip drops items", "failed"],
    ["Stream #skipWhile() works", "failed"],
    ["Query #skip() works", "failed"],
    ["opens /app#todo", "failed"],
    ["a #SKIP", "skipped", "a"],
    ["a# TODO: soon", "skipped", "a"],
    ["Array#skip # TODO", "skipped", "Array#skip"],
  ])("not ok - %s is %s", async (text, status, name = text) => {
    expect((await imported({ "r.tap": `1..1\nnot ok 1 - ${text}\n` })).tests).toMatchObject([{ status, name }]);
  });
});

describe("go test -json", () => {
  const UNBUILT = "run-error: The package did not build";
  const passing = [["run", "A"], ["pass", "A"], ["pass"]];
  reads("r.jsonl", [
    [
      "parents and subtests each count, among other lines",
      goLog("go: downloading x", ["run", "A"], ["run", "A/b"], "noise", ["fail", "A/b"], ["fail", "A"], ["fail"]),
      ["A: failed", "A/b: failed"],
    ],
    [
      "a build failure is one run error",
      goLog(
        ["build-fail", undefined, { Package: undefined, ImportPath: "p [p.test]" }],
        ["start"],
        ["fail", undefined, { FailedBuild: "p [p.test]" }],
      ),
      [UNBUILT],
    ],
    [
      "a build failure with no package",
      goLog(...passing, ["build-fail", undefined, { ImportPath: "q" }]),
      ["A: passed", UNBUILT],
    ],
    [
      "a build failure in plain text",
      goLog("# q", "q/a.go:1:1: undefined: x", "FAIL\tq [build failed]", ...passing),
      ["A: passed", UNBUILT],
    ],
    [
      "a failed package with no failed test",
      goLog(["run", "A"], ["pass", "A"], ["fail"]),
      ["A: passed", "run-error: The package failed outside its tests"],
    ],
    [
      "a package with no final event",
      goLog(["run", "A"], ["pass", "A"]),
      ["A: passed", "run-error: The package did not finish"],
    ],
    ["a test that never ends", goLog(["run", "A"], ["fail"]), ["run-error: A"]],
    ["a benchmark need not end", goLog(["run", "BenchmarkA"], ["pass"]), ["BenchmarkA: passed"]],
    [
      "under -count=2 a later pass replaces no failure",
      goLog(["run", "A"], ["fail", "A"], ["run", "A"], ["pass", "A"], ["fail"]),
      ["A: failed flaky"],
    ],
  ]);

  test("reruns that were appended to the log merge on request", async () => {
    const log = goLog(["run", "A"], ["fail", "A"], ["fail"], ["start"], ...passing);
    expect(outcomes(await imported({ "r.jsonl": log }, { retries: "merge" }))).toEqual(["A: passed flaky"]);
  });
});

describe("Playwright", () => {
  const run = (status, results, expectedStatus = "passed") => ({
    status,
    expectedStatus,
    results: results.map((status) => ({ status })),
  });
  const report = (tests, errors = []) => ({
    config: {},
    errors,
    suites: [{ suites: [{ specs: [{ title: "a", tests }] }] }],
  });
  reads("r.json", [
    [
      "one test for each project",
      report([run("expected", ["passed"]), run("unexpected", ["timedOut"])]),
      ["a: passed", "a: failed"],
    ],
    ["an expected failure passes", report([run("expected", ["failed"], "failed")]), ["a: passed"]],
    ["an unexpected pass fails", report([run("unexpected", ["passed"], "failed")]), ["a: failed"]],
    ["a retry is flaky", report([run("flaky", ["failed", "passed"])]), ["a: passed flaky"]],
    [
      "an interrupted test is a run error",
      report([run("skipped", ["interrupted"]), run("skipped", ["skipped"])]),
      ["run-error: a", "a: skipped"],
    ],
    ["errors are run errors", report([], [{ message: "x" }]), [OUTSIDE]],
  ]);
});

describe("Jest and Vitest", () => {
  const report = (assertions, file = {}, top = {}) => ({
    success: true,
    ...top,
    testResults: [{ name: "/r/a.test.js", ...file, assertionResults: assertions }],
  });
  const passed = { title: "a", status: "passed" };
  reads("r.json", [
    [
      "statuses",
      report(["pending", "todo", "skipped", "odd"].map((status) => ({ title: status, status }))),
      ["pending: skipped", "todo: skipped", "skipped: skipped", "odd: broken"],
    ],
    [
      "a file that failed alone",
      report([passed], { status: "failed" }, { success: false }),
      ["a: passed", "run-error: The file failed outside its tests"],
    ],
    [
      "an interrupted run",
      report([passed], {}, { wasInterrupted: true }),
      ["a: passed", "run-error: The run was interrupted"],
    ],
    ["a failure that nothing explains", report([passed], {}, { success: false }), ["a: passed", OUTSIDE]],
    ["a retry is flaky", report([{ ...passed, invocations: 2 }]), ["a: passed flaky"]],
  ]);
});

describe("Cucumber", () => {
  const steps = (...statuses) => statuses.map((status) => ({ keyword: "Given ", name: "a cart", result: { status } }));
  const feature = (...elements) => [{ keyword: "Feature", uri: "a.feature", elements }];
  reads("r.json", [
    [
      "a background belongs to the next scenario alone",
      feature(
        { type: "background", steps: steps("failed") },
        { name: "a", steps: steps("skipped") },
        { name: "b", steps: steps("passed") },
      ),
      ["a: failed", "b: passed"],
    ],
    [
      "hooks count",
      feature(
        { name: "a", steps: steps("passed"), after: steps("failed") },
        { name: "b", steps: [{ ...steps("passed")[0], before: steps("failed") }] },
      ),
      ["a: failed", "b: failed"],
    ],
    [
      "steps that could not run",
      feature(
        ...["undefined", "ambiguous", "pending", "skipped"].map((name) => ({
          name,
          steps: steps("passed", name, "skipped"),
        })),
      ),
      ["undefined: broken", "ambiguous: broken", "pending: broken", "skipped: skipped"],
    ],
    [
      "behave gives no result to what it did not run",
      feature(
        { type: "background", steps: [{}] },
        { name: "a", status: "skipped", steps: [{}] },
        { name: "b", steps: [{}] },
      ),
      ["a: skipped", "b: broken"],
    ],
  ]);

  const row = (line, status, text = "a cart") => ({
    id: "f;a",
    name: "a",
    line,
    steps: [{ name: text, result: { status } }],
  });
  reads("r.json", [
    [
      "a scenario that follows its own failure is a retry",
      feature(row(3, "failed"), row(3, "passed")),
      ["a: passed flaky"],
    ],
    ["the next row is not", feature(row(3, "failed"), row(4, "passed")), ["a: failed", "a: passed"]],
    [
      "nor is a row on the same line",
      feature(row(3, "failed", "1"), row(3, "passed", "2")),
      ["a: failed", "a: passed"],
    ],
  ]);
  reads("cucumber-rerun.json", [["a run with no scenario", [], []]]);

  test("when reruns are merged, each row of an outline keeps its own attempts and its id", async () => {
    const first = { "1.json": feature(row(7, "failed"), row(8, "failed"), row(9, "passed")) };
    const { tests } = await imported({ ...first, "2.json": feature(row(8, "passed")) }, { retries: "merge" });
    expect(tests.map(({ line, status, flaky = false }) => [line, status, flaky])).toEqual([
      [7, "failed", false],
      [8, "passed", true],
      [9, "passed", false],
    ]);
    expect(tests.map(({ id }) => id)).toEqual((await imported(first)).tests.map(({ id }) => id));
  });

  test("steps become steps", async () => {
    const { tests } = await imported({
      "r.json": feature({ name: "a", tags: [{ name: "@wip" }], steps: steps("passed", "failed") }),
    });
    expect(tests).toMatchObject([
      {
        tags: ["wip"],
        steps: [
          { id: "given-a-cart", status: "passed" },
          { ordinal: 2, name: "Given a cart", status: "failed" },
        ],
      },
    ]);
  });
});

describe("allure-results", () => {
  const result = (uuid, status, start, historyId, more) => ({ uuid, name: "a", status, start, historyId, ...more });

  test("its facts, which the history keeps, name one of its files and not each", async () => {
    const run = await imported({
      "1-result.json": result("1", "passed", 1),
      "2-result.json": result("2", "passed", 2),
    });
    expect((await run.facts()).testReports).toMatchObject([{ files: ["1-result.json"], tests: 2 }]);
  });

  test("results of one history are attempts, and the latest start is final", async () => {
    const run = await imported({
      "1-result.json": result("1", "passed", 20, "h", { attachments: [{ source: "body.json" }] }),
      "2-result.json": result("2", "failed", 10, "h"),
      "3-result.json": result("3", "failed", 10),
      "4-result.json": result("4", "unknown", 20),
      "5-container.json": { uuid: "5", name: "fixture", children: ["1"] },
      "body.json": "{ cut",
      "6-attachment.xml": junit("<testcase/>"),
    });
    expect(outcomes(run)).toEqual(["a: broken", "a: failed", "a: passed flaky"]);
    expect(run.summary.passedOver.map(({ path }) => path)).toEqual(["6-attachment.xml", "body.json"]);
    expect(run.reportCount.value).toBe(1);
  });

  test("a pass in another folder hides no failure", async () => {
    const run = await imported({
      "linux/1-result.json": result("1", "failed", 10, "h"),
      "mac/2-result.json": result("2", "passed", 20, "h"),
    });
    expect(outcomes(run)).toEqual(["a: failed", "a: passed"]);
  });
});

test.each([
  ["CTRF", { results: { summary: { tests: 2, failed: 1 }, tests: [] } }],
  ["Jest", { numTotalTests: 2, numFailedTests: 1, testResults: [] }],
  ["Playwright", { config: {}, suites: [], stats: { expected: 1, unexpected: 1 } }],
  ["NUnit", '<test-run total="2" failed="1"/>'],
  ["xUnit.net", '<assemblies><assembly total="1" failed="1"/><assembly total="1"/></assemblies>'],
])("%s totals that promise more tests warn, and more failures are a run error", async (_format, content) => {
  const run = await imported({ r: content });
  expect(run.summary.warnings).toEqual([expect.stringMatching(/^r: its summary declares 2 tests, and it holds 0/)]);
  expect(outcomes(run)).toEqual(["run-error: Failures are missing"]);
});
