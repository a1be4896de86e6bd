import { describe, expect, test } from "vitest";
import { render } from "../src";
import { OUTPUTS, workflowCommands, xmlElements } from "./readers";
import { factsOf, GREEN, judged, manyTests, mixedRun } from "./runs";

const source = (covered, missed_lines) => ({
  path: "src/cart.ts",
  lines: { covered, total: 100 },
  branches: { covered: 0, total: 0 },
  missed_lines,
});
const finding = (rule, level, line) => ({ tool: "lint", rule, level, path: "./src/a.ts", line, message: "Unused" });
const WAIVER = { reason: "Known", until: "2026-12-31" };

const facts = factsOf({
  tests: [{ id: "t1", name: "pays", status: "failed", labels: { os: "linux" } }],
  coverage: [source(95, [12, 13, 14, 15, 40])],
  findings: [finding("no-var", "warning", 3), finding("legacy-rule", "error", 9)],
  checks: [{ id: "unit", required: true, outcome: "fail", explained_by: { failed: 1, broken: 0 } }],
});
const baseline = factsOf({
  tests: [{ id: "t0", name: "exports a sheet", status: "passed" }],
  coverage: [source(98, [1, 2])],
});
const gates = [
  GREEN,
  { id: "covered", metric: "coverage.lines", versus: "baseline", min: 0 },
  { id: "clean", metric: "findings.count", max: 0 },
  { id: "legs", matrix: { os: ["linux", "windows"] } },
];
const waivers = [
  { ...WAIVER, findings: "finding.rule == 'legacy-rule'" },
  { ...WAIVER, removed: "exports*" },
];
const judgement = judged(facts, { gates, waivers }, baseline);
judgement.gates[2].note = "All its findings are new.";
judgement.verdict.change = { base: "1234abc".padEnd(40, "0"), head: "5678def".padEnd(40, "0"), sha256: "0".repeat(64) };

describe.each(["terminal", "markdown", "github", "junit", "html", "correction"])("%s", (format) => {
  test.each([
    ["ranges of lines", /src\/cart\.ts:12-15, 40/],
    ["a value before and after", /cart\.ts:12-15, 40.{1,60}98% → 95%/s],
    ["a finding's level", /no-var.{1,30}warning|warning.{1,30}no-var/],
    ["labels", /pays \[os=linux\]/],
    ["a missing leg", /os=windows/],
    ["a note", /All its findings are new/],
    ["a waived finding", /applied to 1 finding.*lint legacy-rule/s],
    ["a waived removal", /applied to 1 test.*exports a sheet/s],
    // An agent has nothing to do about these.
    ...(format === "correction"
      ? []
      : [
          ["the change", /from `?1234abc`? to `?5678def/],
          [
            "a tolerated check",
            format === "terminal" ? /1 failed check tolerated/ : /tolerated.*the gates on tests decide/is,
          ],
        ]),
  ])("shows %s", async (_, words) => {
    expect((await OUTPUTS[format]([judgement], facts)).replaceAll("%25", "%")).toMatch(words);
  });
});

test("a tolerated check is no plain pass", () => {
  const passed = judged(facts, { gates: [{ ...GREEN, equals: 1 }] });
  expect(OUTPUTS.terminal([passed])).toContain("PASS  release: 2 of 2 gates passed, 1 failed check tolerated");
  expect(OUTPUTS.markdown([passed])).toContain("`check.unit` · tolerated");
  expect(workflowCommands(OUTPUTS.github([passed]))).toMatchObject([{ level: "warning" }]);
  expect(xmlElements(OUTPUTS.junit([passed])).at(-1).name).toBe("skipped");
});

test("github annotates each range, after the other offenders", () => {
  const placed = workflowCommands(OUTPUTS.github([judgement])).filter(({ file }) => file);
  expect(placed.map(({ line, endLine }) => [line, endLine])).toEqual([
    ["3", undefined],
    ["12", "15"],
    ["40", undefined],
  ]);
});

describe("gitlab", () => {
  const entriesOf = async (judgement) => JSON.parse(await render([judgement], "gitlab"));

  test("has an entry for each place", async () => {
    expect(await entriesOf(judgement)).toMatchObject([
      { engine_name: "evidence", check_name: "lint no-var", severity: "minor", location: { path: "src/a.ts" } },
      { check_name: "covered", location: { path: "src/cart.ts", lines: { begin: 12, end: 15 } } },
      { description: "src/cart.ts: 5 of 100 lines not covered", location: { lines: { begin: 40 } } },
    ]);
  });

  test("fingerprints are unique, and stay when code moves", async () => {
    async function fingerprints(...lines) {
      const run = factsOf({ tests: [], findings: lines.map((line) => finding("no-var", "error", line)) });
      return (await entriesOf(judged(run, { gates: [gates[2]] }))).map(({ fingerprint }) => fingerprint);
    }
    expect(new Set(await fingerprints(3, 8)).size).toBe(2);
    expect(await fingerprints(13, 18)).toEqual(await fingerprints(3, 8));
  });

  test("is an empty list on a pass, and still marked as ours", async () => {
    expect(await render([judged(facts, { gates: [{ ...GREEN, equals: 1 }] })], "gitlab")).toBe("[\t]\n");
  });
});

describe("markdown with maxLength", () => {
  const run = factsOf({ tests: manyTests(200, () => ({ status: "failed", failure: { message: "é".repeat(200) } })) });
  const judgements = [judged(run, { gates: [GREEN] }), mixedRun().judgement];

  test.each([500, 1000, 2500])("fits %i characters, and says that it was cut", async (maxLength) => {
    const text = await render(judgements, "markdown", { maxLength });
    expect(text.length).toBeLessThanOrEqual(maxLength);
    expect(text).toMatch(/ERRORED.*(left out|do not fit)/s);
  });

  test("refuses a length that nothing fits", async () => {
    await expect(render(judgements, "markdown", { maxLength: 10 })).rejects.toMatchObject({ code: "USAGE" });
  });
});

describe("what a judgement holds for its outputs", () => {
  const noteOf = (expr) => judged(facts, { gates: [{ id: "g", expr }] }).gates[0].note;

  test.each([
    ["totals.failed == 0 || totals.tests > 5", "`totals.failed` is 1, `totals.tests` is 1"],
    [
      "(totals.passed + totals.failed) * 2 < 1 * (totals.tests)",
      "`(totals.passed + totals.failed) * 2` is 2, `1 * (totals.tests)` is 1",
    ],
    [
      "metric('coverage.lines') > 0.99 && !tests.exists(t, t.flaky)",
      "`metric('coverage.lines')` is 0.95, `tests.exists(t, t.flaky)` is false",
    ],
    ["run.status in ['running']", '`run.status` is "finalized"'],
    ["tests.all(t, t.flaky)", undefined],
    ["totals.failed == 1", undefined],
  ])("the values of %s", (expr, note) => expect(noteOf(expr)).toBe(note));

  test("findings go by security severity, then by level", () => {
    const findings = [
      ["a", "error", 0],
      ["b", "note", 9.1],
      ["c", "warning", 0],
      ["d", "error", 5],
    ].map(([rule, level, security_severity]) => ({ ...finding(rule, level, 1), security_severity }));
    const [{ offenders }] = judged(factsOf({ tests: [], findings }), { gates: [gates[2]] }).gates;
    expect(offenders.listed.map(({ id }) => id)).toEqual(["b", "d", "a", "c"]);
  });

  test("an expired waiver names what it covered, and waives nothing", () => {
    const expired = { tests: "pays*", reason: "Known", until: "2020-01-01" };
    const { verdict, waived } = judged(facts, {
      gates: [GREEN],
      waivers: [expired, { ...expired, tests: undefined, where: "test.no > 1" }],
    });
    expect([verdict.gates[0].status, verdict.waivers[0].tests]).toEqual(["fail", []]);
    expect(waived.map(({ listed }) => listed.map(({ id }) => id))).toEqual([["t1"], []]);
  });

  test("lines beyond the last range are counted", () => {
    const coverage = [
      source(
        0,
        Array.from({ length: 130 }, (_, n) => 2 * n + 1),
      ),
    ];
    const [{ offenders }] = judged(factsOf({ tests: [], coverage }), {
      gates: [{ id: "g", metric: "coverage.lines", min: 1 }],
    }).gates;
    expect(offenders.listed[0]).toMatchObject({ more_lines: 30, ranges: { length: 100 } });
  });
});
