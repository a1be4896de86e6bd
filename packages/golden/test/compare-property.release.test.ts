// Holds `compare` against the real judge, with the real z3.
import { examine } from "@evidence/core";
import { blockersOf, checkPolicy } from "@evidence/core/internal";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { inlineFacts } from "../src/inline-pack";
import { batched, compared, hasZ3, TODAY } from "./compare-support";

const seed = 18;
const { constantFrom: oneOf, record, array, oneof, tuple } = fc;
const rarely = (arbitrary, odds = 4) =>
  oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });

const COUNT = oneOf(
  { max: 0 },
  { max: 0 },
  { max: 1 },
  { min: 1 },
  { min: 2 },
  { equals: 0 },
  { range: [0, 2] },
  { in: [0, 2] },
);
const SHARE = oneOf({ min: 1 }, { min: 0.5 }, { min: 0.75 }, { min: 2 / 3 }, { max: 2 / 3 }, { range: [0.5, 0.9] });
const ON_TESTS = rarely(
  oneOf("'pay' in test.tags", "test.id != 'a'", "test.status != 'waived'", "test.duration_ms > 1"),
);
const ON_FINDINGS = rarely(oneOf("finding.rule == 'r'", "finding.path.startsWith('src/')"));
const TOTALS = ["failed", "failed", "broken", "tests", "passed", "skipped", "waived", "ran", "flaky"].map(
  (name) => `totals.${name}`,
);
const FINDINGS = ["count", "errors", "warnings", "new"].map((name) => `findings.${name}`);

const metricGate = (names, threshold, keys = {}) =>
  tuple(record({ metric: oneOf(...names), ...keys }), threshold).map(([gate, bound]) => ({ ...gate, ...bound }));

const ON_TOTALS = [
  "totals.failed == 0",
  "totals.failed + totals.broken <= 1",
  "totals.passed >= 2 * totals.failed",
  "totals.tests - totals.skipped > 1",
  "-totals.broken > -1",
  "totals.waived != 0",
  "double(totals.failed) <= 0.25 * double(totals.ran)",
  "metric('totals.failed') == 0",
  "metric('totals.broken') != totals.failed",
  "metric('pass_rate') >= 0.75",
  "metric('pass_rate') * 100.0 >= 50.0",
];
const ON_MORE = [
  "metric('totals.failed') + 1 > 1",
  "metric('coverage.lines') > 0.5",
  "metric('coverage.lines') - metric('pass_rate') >= 0.0",
  "metric('findings.errors') / 2.0 < 1",
  "totals.passed / totals.ran == 1",
  "tests.all(t, t.duration_ms < 3)",
  "size(failures) < 2",
];
const exprGate = (atom) =>
  record({
    expr: oneof(
      atom,
      tuple(atom, oneOf("&&", "||"), atom).map((parts) => parts.join(" ")),
      tuple(atom, atom).map(([a, b]) => `!(${a} && ${b})`),
      tuple(atom, atom, atom).map(([a, b, c]) => `${a} ? ${b} : ${c}`),
    ),
  });

const BODY = oneof(
  { weight: 6, arbitrary: metricGate(TOTALS, COUNT, { where: ON_TESTS, versus: rarely(oneOf("baseline"), 9) }) },
  { weight: 3, arbitrary: metricGate(["pass_rate"], SHARE, { where: ON_TESTS }) },
  {
    weight: 3,
    arbitrary: metricGate(FINDINGS, COUNT, {
      where: ON_FINDINGS,
      tool: rarely(oneOf("lint", "scan", ["Lint", "scan"]), 1),
    }),
  },
  { weight: 4, arbitrary: exprGate(oneOf(...ON_TOTALS, ...ON_MORE)) },
  metricGate(["coverage.lines"], SHARE, { where: rarely(oneOf("source.path == 'src/a'")) }),
  metricGate(["coverage.lines_covered", "coverage.lines_total"], COUNT),
  metricGate(["changes.new_failures", "changes.removed", "failures.count", "steps.failed"], COUNT),
  metricGate(
    ["sum", "max", "p50"].map((fold) => `tests.duration_ms.${fold}`),
    COUNT,
    { where: ON_TESTS },
  ),
  record({ each: oneOf("test.status == 'passed'", "test.duration_ms < 3"), where: ON_TESTS }),
  record({ matrix: oneOf({ os: ["linux"] }, { os: ["linux", "mac"] }) }),
);
const GATE = tuple(
  BODY,
  record({ severity: rarely(oneOf("warning", "review", "review"), 3), allow_empty: rarely(fc.boolean()) }),
).map(([body, keys]) => ({ ...body, ...keys }));
const WAIVER = tuple(
  oneOf(
    { tests: "a" },
    { tests: ["a", "b"] },
    { tests: "*" },
    { where: "test.duration_ms > 1" },
    { removed: "*" },
    { findings: "finding.rule == 'r'" },
  ),
  oneOf("2026-01-01", "2026-07-01", "2026-08-01"),
).map(([covers, until]) => ({ ...covers, until, reason: "Known" }));

const POLICY = record({
  gates: array(GATE, { minLength: 1, maxLength: 2 }),
  waivers: rarely(array(WAIVER, { minLength: 1, maxLength: 2 }), 2),
  checks: rarely(oneOf(["unit"]), 15),
  allow_empty: rarely(oneOf(true), 7),
});

/** Two unrelated policies are seldom in order, so the new one is an edit of the old. */
function edited(old, other, bound, edit) {
  const [first, ...rest] = old.gates;
  const { min, max, equals, range, in: _, ...unbounded } = first;
  const { where, tool, ...wide } = first;
  const gates = {
    add: [...old.gates, ...other.gates],
    replace: [...other.gates, ...rest],
    rebound: [first.metric ? { ...unbounded, ...bound } : first, ...rest],
    widen: [wide, ...rest],
    narrow: [{ ...first, where: other.gates[0].where, tool: other.gates[0].tool }, ...rest],
    strengthen: [
      first.expr ? { ...first, expr: `(${first.expr}) && (${other.gates[0].expr ?? true})` } : first,
      ...rest,
    ],
    review: [{ ...first, severity: first.severity === "review" ? "blocking" : "review" }, ...rest],
    green: [{ metric: "pass_rate", min: 1 }, ...rest],
  }[edit];
  return gates ? { ...old, gates } : { ...old, [edit]: other[edit] };
}

const written = ({ gates, ...keys }) =>
  JSON.parse(
    JSON.stringify({ policy: "p", ...keys, gates: gates.map((gate, index) => ({ id: `g${index}`, ...gate })) }),
  );
const isValid = (policy) =>
  checkPolicy(policy, undefined).every(({ code }) => /always_passes|contradiction/.test(code));

const EDITS = [
  "add",
  "add",
  "replace",
  "replace",
  "rebound",
  "rebound",
  "widen",
  "widen",
  "narrow",
  "strengthen",
  "green",
  "review",
  "waivers",
  "checks",
  "allow_empty",
];
const pairsOf = (policy) =>
  tuple(policy, policy, oneof(COUNT, SHARE), oneOf(...EDITS))
    .map(([old, ...how]) => [written(old), written(edited(old, ...how))])
    .filter((pair) => JSON.stringify(pair[0]) !== JSON.stringify(pair[1]) && pair.every(isValid));

const TEST = record({
  status: oneOf("passed", "passed", "passed", "failed", "broken", "skipped"),
  tags: oneOf([], ["pay"]),
  duration_ms: oneOf(0, 1, 2, 2, 5, undefined),
  flaky: rarely(oneOf(true)),
  labels: rarely(record({ os: oneOf("linux", "mac") }), 1),
});
const FINDING = record({
  tool: oneOf("lint", "scan"),
  rule: oneOf("r", "s"),
  level: oneOf("error", "warning", "note"),
  path: oneOf("src/a", "b"),
});
const RUN = record({
  tests: array(TEST, { maxLength: 4 }),
  coverage: fc.option(array(tuple(fc.nat(3), fc.nat(1)), { maxLength: 2 }), { nil: undefined }),
  findings: fc.option(array(FINDING, { maxLength: 2 }), { nil: undefined }),
  tools: oneOf(["lint"], ["lint", "scan"]),
  exits: oneOf("with nothing", "with 0", "with its tests", "with its tests", "with its findings"),
});

const SHA = "a".repeat(64);

function checkOf(exits, tests, findings = []) {
  const count = (wanted) => tests.filter(({ status }) => status === wanted).length;
  const failing = tests.filter(({ status }) => status === "failed" || status === "broken").map(({ id }) => id);
  const failure = (explained_by) => ({ outcome: "fail", exit_code: 1, explained_by });
  if (exits === "with its tests" && failing.length > 0)
    return failure({ failed: count("failed"), broken: count("broken"), tests: failing });
  if (exits === "with its findings" && findings.length > 0) return failure({ failed: 0, broken: 0, scans: [SHA] });
  return { outcome: "pass" };
}

function factsOf({ tests: unnamed, coverage, findings, tools = [], exits }) {
  const tests = unnamed.map((item, index) => ({
    ...JSON.parse(JSON.stringify(item)),
    id: "abcd"[index] ?? `t${index}`,
    steps: [{ id: "s", status: item.status }],
  }));
  const lines = (count, from) => Array.from({ length: count }, (_, index) => from + index);
  const sources = coverage?.map(([covered, missed], index) => ({
    path: ["src/a", "b"][index],
    covered_lines: lines(covered, 1),
    missed_lines: lines(missed, covered + 1),
  }));
  const scan = {
    sha256: SHA,
    tools: tools.map((name) => ({ name })),
    findings: findings?.map((finding) => ({ ...finding, line: 1, message: "m", security_severity: 0 })),
  };
  const checks = [{ id: "unit", required: true, ...checkOf(exits, tests, findings) }];
  const files = {
    "coverage/coverage.json": sources ? { evidence_coverage: 1, sources } : null,
    "findings/findings.json": findings ? { evidence_findings: 1, reports: [scan] } : null,
    "checks/checks.json": exits === "with nothing" ? null : { evidence_checks: 1, checks },
  };
  return inlineFacts({ tests, files }, []);
}

const APPROVALS = [{ by: "ann", reason: "Meant", commit: null, source: "flag", overrides: [] }];

const verdictOf = (policy, { facts, baseline, approvals, day = TODAY }) =>
  examine(facts, policy, { evaluatedAt: `${day}T12:00:00Z`, baseline, approvals }).verdict;

const pairs = fc.sample(pairsOf(POLICY), { seed, numRuns: 500 });
const runs = [];
let answers = [];

const compareAll = (some, solver) =>
  Promise.all(some.map(async ([old, next]) => ({ ...(await compared(old, next, solver)), old, next })));

/** A run that passes the new policy and not the old, other than as the proof says that it may. */
function contradiction({ old, next, result, exceptions, nothing_passes }, among = runs) {
  if (result !== "proven") return undefined;
  const mayError = exceptions.find(({ kind }) => kind === "warning_gate")?.gates ?? [];
  return among.find((run) => {
    if (verdictOf(next, run).result !== "pass") return false;
    const { error, gates, errored_gates } = verdictOf(old, run);
    const isStopped = gates.some(({ status }) => status === "fail" || status === "review");
    return nothing_passes || error || isStopped || errored_gates.some((id) => !mayError.includes(id));
  });
}

describe("compare, against the real judge", { timeout: 300_000 }, () => {
  beforeAll(async () => {
    if (!hasZ3) return;
    const written = fc.sample(RUN, { seed, numRuns: 150 });
    const facts = await Promise.all(written.map(factsOf));
    for (const [index, run] of written.entries())
      runs.push({
        run,
        facts: facts[index],
        baseline: index % 5 ? facts[index - 1] : undefined,
        approvals: index % 2 ? [] : APPROVALS,
        day: index % 3 ? TODAY : "2026-07-15",
      });
    answers = await compareAll(pairs, batched());
  }, 300_000);

  test("no proof is contradicted by a run", ({ skip }) => {
    skip(!hasZ3, "z3 is not on PATH");
    expect(runs.filter(({ facts }) => !facts.validation.valid)).toEqual([]);
    expect(answers.filter(({ differences }) => differences.some(({ kind }) => kind === "solver"))).toEqual([]);
    const count = (wanted) => answers.filter(({ result }) => result === wanted).length;

    expect(count("proven")).toBeGreaterThan(120);
    expect(count("looser")).toBeGreaterThan(120);
    for (const [index, answer] of answers.entries()) {
      const third = runs.filter((_, at) => at % 3 === index % 3);
      expect(contradiction(answer, third)?.run, JSON.stringify(answer)).toBeUndefined();
    }
  });

  test.for([
    [
      "exit codes are never excused",
      /excuses/,
      /(; Can such a run get past an exit code.*\n\(push\))/g,
      "$1 (assert false)",
    ],
    [
      "no test breaks",
      /totals.broken","value":[1-9]/,
      /^\(declare-const (\S+) Int\) ; totals.broken$/m,
      "$&\n(assert (= $1 0))",
    ],
    [
      "evidence is always there",
      /cannot be judged/,
      /^\(declare-const (\S+) Bool\) ; fact: (the run has|there is).*$/gm,
      "$&\n(assert $1)",
    ],
  ])("the runs would expose a model in which %s", async ([_, words, pattern, replacement], { skip }) => {
    skip(!hasZ3, "z3 is not on PATH");
    const looser = answers.filter(({ differences }) => words.test(JSON.stringify(differences))).slice(0, 50);
    const solver = batched((script) => script.replace(pattern, replacement));
    const unsound = await compareAll(
      looser.map(({ old, next }) => [old, next]),
      solver,
    );
    expect(unsound.some((answer) => contradiction(answer))).toBe(true);
  });

  test("the values of a counterexample make a real run that shows it", async ({ skip }) => {
    skip(!hasZ3, "z3 is not on PATH");
    // Policies whose counterexamples say all that there is to say about a run.
    const gate = oneof(
      metricGate(
        TOTALS.filter((name) => name !== "totals.flaky"),
        COUNT,
      ),
      metricGate(["pass_rate"], SHARE),
      exprGate(oneOf(...ON_TOTALS)),
    );
    const plain = fc.sample(pairsOf(record({ gates: array(gate, { minLength: 1, maxLength: 2 }) })), {
      seed,
      numRuns: 80,
    });
    let built = 0;
    for (const { old, next, differences } of await compareAll(plain, batched())) {
      for (const { kind, old_gate, values, message } of differences.filter(({ values }) => values.length > 0)) {
        const tests = ["passed", "failed", "broken", "skipped"].flatMap((status) =>
          Array(values.find(({ metric }) => metric === `totals.${status}`)?.value ?? 0).fill({ status }),
        );
        const run = { facts: await factsOf({ tests, exits: kind === "exit_code" ? "with its tests" : "with 0" }) };
        if (message.endsWith("once it is approved")) run.approvals = APPROVALS;
        const context = JSON.stringify({ old, next, kind, values });
        expect(verdictOf(next, run).result, context).toBe("pass");
        expect(blockersOf(verdictOf(old, run)), context).toContain(old_gate ?? "check.unit");
        built++;
      }
    }
    expect(built).toBeGreaterThan(20);
  });
});
