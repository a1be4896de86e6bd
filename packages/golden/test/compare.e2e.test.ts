import { describe, expect, test } from "vitest";
import { decimal, numberIn } from "../src/compare/smt";
import { batched, compared, hasZ3 } from "./compare-support";

const policy = (gates, keys = {}) => ({
  policy: "p",
  gates: [gates].flat().map((gate, index) => ({ id: `g${index}`, ...gate })),
  ...keys,
});
const asPolicy = (given) => (given.gates ? given : policy(given));

const GREEN = { metric: "totals.failed", max: 0 };
const ALL = { metric: "pass_rate", min: 1 };
const covered = (min, unit = "lines") => ({ metric: `coverage.${unit}`, min });
const where = (gate, tag) => ({ ...gate, where: `'${tag}' in test.tags` });
const errors = (keys) => ({ metric: "findings.errors", max: 0, ...keys });
const forReview = (gate) => ({ ...gate, severity: "review" });
const EACH = { each: "test.name.startsWith('a')" };
const waiving = (gates, until, covers = { tests: "a" }) =>
  policy(gates, { waivers: [{ ...covers, until, reason: "Known" }] });

const solver = batched();

describe.concurrent("the answer", () => {
  test.for([
    ["a pass rate of 1 leaves no failure", GREEN, ALL, "proven"],
    ["no failure leaves room for a broken test", ALL, GREEN, "looser"],
    ["two ways to say all green", ALL, [GREEN, { metric: "totals.broken", max: 0 }], "equal"],
    ["from blocking to review", GREEN, forReview(GREEN), "looser"],
    ["an exception to a gate", covered(0.8), { ...covered(0.8), unless: covered(0.9, "branches") }, "looser"],
    ["an exception that is dropped", { ...covered(0.8), unless: GREEN }, [covered(0.8), GREEN], "proven"],
    ["a gate that is narrowed to each component", GREEN, { ...GREEN, per: "component" }, "unknown"],
    ["from review to blocking", forReview(GREEN), GREEN, "proven"],
    ["from review to a warning", forReview(covered(0.8)), { ...covered(0.8), severity: "warning" }, "looser"],
    ["a lower bar for review", forReview(covered(0.8)), forReview(covered(0.7)), "looser"],
    ["a higher bar for review", covered(0.7), [covered(0.7), forReview(covered(0.8))], "proven"],
    ["a higher bar that no longer blocks", covered(0.7), forReview(covered(0.8)), "looser"],
    ["a gate with no model, from blocking to review", EACH, forReview(EACH), "looser"],
    ["an approval that excuses an exit code", covered(0.7), [covered(0.7), forReview(GREEN)], "looser"],
    [
      "an approval that excuses the lack of one",
      GREEN,
      [GREEN, forReview({ metric: "reports.unconfirmed", max: 0 })],
      "looser",
    ],
    ["counts are whole", { expr: "totals.failed < 1" }, { expr: "2 * totals.failed <= 1" }, "equal"],
    [
      "totals add up",
      { metric: "totals.tests", min: 3 },
      { expr: "totals.passed >= 2 && totals.skipped >= 1" },
      "proven",
    ],
    [
      "a part is at most the whole",
      { metric: "totals.passed", min: 2 },
      where({ metric: "totals.passed", min: 2 }, "a"),
      "proven",
    ],
    ["a scope that may be empty", { ...where(GREEN, "a"), allow_empty: true, id: "a" }, GREEN, "proven"],
    ["a scope that no longer has to run", where(GREEN, "a"), GREEN, "looser"],
    ["a gate that is narrowed", GREEN, where(GREEN, "a"), "looser"],
    ["another `where`", where(GREEN, "a"), where(GREEN, "b"), "unknown"],
    [
      "a percentage of the counts",
      { expr: "metric('pass_rate') * 100.0 >= 50.0" },
      { expr: "totals.passed >= totals.ran - totals.passed" },
      "proven",
    ],
    ["a percentage", { expr: "metric('coverage.lines') * 100.0 >= 80.0" }, covered(0.8), "proven"],
    [
      "a sum",
      { expr: "metric('coverage.lines') + metric('coverage.branches') >= 1.6" },
      [covered(0.8), covered(0.8, "branches")],
      "proven",
    ],
    [
      "a sum that rounds down",
      { expr: "metric('coverage.lines') + metric('coverage.branches') >= 0.8" },
      [covered(0.7), covered(0.1, "branches")],
      "unknown",
    ],
    [
      "a quotient that rounds",
      { expr: "3 * totals.passed < 2 * totals.ran" },
      { expr: "metric('pass_rate') <= 0.6666666666666666" },
      "looser",
    ],
    [
      "evidence that is no longer needed",
      { expr: "totals.failed == 0 || metric('coverage.lines') > 0.5" },
      { expr: "totals.failed == 0" },
      "looser",
    ],
    ["a tool that no longer has to run", errors({ tool: ["a", "b"] }), errors({ tool: "a" }), "looser"],
    ["tools one by one", errors({ tool: ["a", "b"] }), [errors({ tool: "A" }), errors({ tool: "b" })], "equal"],
    ["a smaller drop", { ...covered(-0.02), versus: "baseline" }, { ...covered(-0.01), versus: "baseline" }, "proven"],
    ["a drop is no level", covered(0.5), { ...covered(0.5), versus: "baseline" }, "looser"],
    ["a catalog's metric", { metric: "metrics.cost", max: 5 }, { expr: "metric('metrics.cost') < 5" }, "proven"],
    ["a catalog's text", { metric: "metrics.tier", equals: "a" }, { metric: "metrics.tier", in: ["a", "b"] }, "looser"],
    [
      "the same text beside a stricter number",
      { expr: "totals.failed<=1 && size(failures)<9" },
      { expr: "size(failures) < 9 && totals.failed == 0" },
      "proven",
    ],
    ["another text", EACH, { each: "test.name.startsWith('ab')" }, "unknown"],
    ["a text that may stand in for a number", GREEN, { each: "test.status == 'passed'", id: "new" }, "unknown"],
    ["a text that is dropped", [GREEN, EACH], GREEN, "looser"],
    ["a text that is made a warning", [GREEN, EACH], [GREEN, { ...EACH, severity: "warning" }], "looser"],
    ["a new text about other evidence", covered(0.8), [covered(0.7), EACH], "looser"],
    ["a gate that excuses an exit code", covered(0.8), [covered(0.8), { ...GREEN, max: 1 }], "looser"],
    [
      "a team's gate, which excuses the others' failures",
      covered(0.8),
      [covered(0.8), { ...GREEN, where: "test.suite == 'web'" }],
      "looser",
    ],
    [
      "a gate that accepts a missing exit code",
      GREEN,
      [GREEN, { metric: "reports.unconfirmed", max: 0, severity: "warning" }],
      "looser",
    ],
    ["one that does not", GREEN, [GREEN, { metric: "reports.unconfirmed", max: 0 }], "proven"],
    [
      "one that does, unless something else holds",
      GREEN,
      [GREEN, { metric: "reports.unconfirmed", max: 0, unless: covered(0.9) }],
      "looser",
    ],
    [
      "a team's gate that loses its exception, and so starts to excuse",
      { ...GREEN, where: "test.suite == 'web'", unless: { metric: "totals.tests", min: 1000 } },
      { ...GREEN, where: "test.suite == 'web'" },
      "looser",
    ],
    ["one that lets no failure through", covered(0.8), [covered(0.8), GREEN], "proven"],
    [
      "one that lets a waived failure through",
      waiving(covered(0.8), "2027-01-01"),
      waiving([covered(0.8), GREEN], "2027-01-01"),
      "looser",
    ],
    ["one that lets old findings through", GREEN, [GREEN, { metric: "findings.new", max: 0 }], "looser"],
    ["a new waiver", ALL, waiving(ALL, "2027-01-01"), "looser"],
    ["a longer waiver", waiving(ALL, "2027-01-01"), waiving(ALL, "2027-01-02"), "looser"],
    ["a shorter waiver", waiving(ALL, "2027-01-02"), waiving(ALL, "2027-01-01"), "proven"],
    [
      "a waiver that kept failures out of a count",
      waiving({ metric: "totals.ran", min: 3 }, "2027-01-01"),
      { metric: "totals.ran", min: 3 },
      "unknown",
    ],
    [
      "a waiver of removed tests that is gone, under a least number of lost ones",
      waiving({ metric: "changes.lost", min: 1 }, "2027-01-01", { removed: "a" }),
      { metric: "changes.lost", min: 1 },
      "unknown",
    ],
    ["a waiver that has expired", waiving(EACH, "2026-01-01"), EACH, "proven"],
    [
      "a waiver of findings that is gone",
      waiving(errors(), "2027-01-01", { findings: "finding.rule == 'r'" }),
      errors(),
      "proven",
    ],
    ["a check that is gone", policy(ALL, { checks: ["unit", "lint"] }), policy(ALL, { checks: ["unit"] }), "looser"],
    ["one more check", ALL, policy(ALL, { checks: ["unit"] }), "proven"],
    ["`allow_empty` switched on", GREEN, policy(GREEN, { allow_empty: true }), "looser"],
    ["a catalog that is no longer required", policy(ALL, { requires: { catalog: "shop" } }), ALL, "looser"],
  ])("on %s", async ([_, old, next, expected], { skip, expect }) => {
    skip(!hasZ3, "z3 is not on PATH");
    const { result, equal, differences } = await compared(asPolicy(old), asPolicy(next), solver);
    expect(equal ? "equal" : result, JSON.stringify(differences)).toBe(expected);
  });
});

test("a proof says what it leaves out, and if nothing can pass", async ({ skip }) => {
  skip(!hasZ3, "z3 is not on PATH");
  const warnings = [covered(0.8), { metric: "totals.flaky", max: 0 }].map((gate) => ({ ...gate, severity: "warning" }));
  expect((await compared(policy([GREEN, ...warnings]), policy(ALL), solver)).exceptions).toEqual([
    { kind: "warning_gate", gates: ["g1"] },
    { kind: "retried_test", gates: ["g0"] },
  ]);
  const impossible = policy([ALL, { metric: "totals.broken", min: 1 }]);
  expect(await compared(policy(EACH), impossible, solver)).toMatchObject({ result: "proven", nothing_passes: true });
});

test("an error is no proof, though z3 goes on to say `unsat`", async ({ skip }) => {
  skip(!hasZ3, "z3 is not on PATH");
  const faulty = batched((script) => `(assert undeclared)\n${script}`);
  expect(await compared(policy(GREEN), policy(ALL), faulty)).toMatchObject({
    result: "unknown",
    differences: [{ kind: "solver", message: expect.stringContaining("undeclared") }],
  });
});

test.each(["", "sat\n", "sat\nunknown\n"])("the output %j is no proof", async (output) => {
  expect((await compared(policy(GREEN), policy(GREEN), async () => ({ output }))).result).toBe("unknown");
});

test("numbers are written with no exponent, and read back", () => {
  expect([0, 0.8, 120, 1e-7, -1.5, 1e21].map(decimal)).toEqual([
    "0.0",
    "0.8",
    "120.0",
    "0.0000001",
    "(- 1.5)",
    `1${"0".repeat(21)}.0`,
  ]);
  expect(["3.0", "(- 1.0)", "(- (/ 4.0 5.0))"].map(numberIn)).toEqual([3, -1, -0.8]);
});
