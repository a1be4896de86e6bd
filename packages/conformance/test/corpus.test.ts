import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT, scratch } from "../../../test/support/cli";
import { expectedVerdicts } from "../src/compare/expected-verdicts";
import { loadCorpus } from "../src/corpus/load";
import { withSeeded } from "../src/corpus/seeded";
import { policiesOf } from "../src/layout/policies";
import { CORPUS, DRIVEN_CODES, readJson } from "./support";

const { cases } = loadCorpus(CORPUS);
const gates = cases.flatMap(policiesOf).flatMap((policy) => policy.gates);

describe("the corpus", () => {
  test("has cases for each command in each tier", () => {
    expect(cases.length).toBeGreaterThanOrEqual(120);
    expect(new Set(cases.map(({ command, tier }) => `${command} ${tier}`)).size).toBe(5 * 3);
    expect(cases.filter(({ pins }) => /\. [A-Z]|[^.]$/.test(pins))).toEqual([]);
  });

  test("expects each code, and no other", () => {
    const expected = cases.flatMap((one) => [
      one.expect.errors,
      one.expect.warnings,
      one.expect.error,
      ...expectedVerdicts(one).flatMap((verdict) => verdict.gates.map(({ error }) => error?.code)),
    ]);
    expect([...new Set(expected.flat().filter(Boolean))].sort()).toEqual(DRIVEN_CODES.toSorted());
  });

  test.each(["equals", "min", "max", "range", "in", "expr", "each", "schema"])("has %s hold and fail", (operator) => {
    const statuses = gates.filter((gate) => operator in gate).map((gate) => gate.expect?.status ?? gate.expect);
    expect(statuses).toEqual(expect.arrayContaining(["pass", "fail"]));
  });

  test("judges each verify kind, fold and merge rule of a catalog", () => {
    const used = cases.flatMap((one) =>
      expectedVerdicts(one)
        .flatMap((verdict) => verdict.gates)
        .flatMap(({ metric }) => one.pack?.catalog?.metrics[metric?.replace("metrics.", "")] ?? []),
    );
    const { merge, verify } = readJson(ROOT, "schemas/catalog.schema.json").$defs.metric.properties;
    const kinds = used.flatMap((metric) => (metric.verify === "stored" ? "stored" : Object.keys(metric.verify)));
    expect(kinds).toEqual(expect.arrayContaining(["stored", ...Object.keys(verify.properties)]));
    expect(used.map((metric) => metric.verify.aggregate)).toEqual(
      expect.arrayContaining(verify.properties.aggregate.enum),
    );
    expect(used.map((metric) => metric.merge)).toEqual(expect.arrayContaining(merge.enum));
  });

  test("uses each setting of the merge rules", () => {
    const settings = (schema, key) =>
      schema.enum?.map((value) => JSON.stringify({ [key]: value }).slice(1, -1)) ??
      Object.entries(schema.items?.properties ?? schema.properties ?? {}).flatMap(([name, part]) =>
        settings(part, name),
      );
    const all = settings(readJson(ROOT, "schemas/merge-rules.schema.json"));
    const written = JSON.stringify(cases.map(({ rules }) => rules));
    expect(all.length).toBeGreaterThan(15);
    expect(all.filter((setting) => !written.includes(setting))).toEqual([]);
  });

  test("generates the same cases from one seed, and others from another", () => {
    const inputs = (seed) =>
      withSeeded({ cases: [], scenarios: [] }, [seed]).cases.map(({ pack, packs }) => pack ?? packs);
    expect(inputs(5)).toEqual(inputs(5));
    for (const [index, input] of inputs(6).entries()) expect(input).not.toEqual(inputs(5)[index]);
  });
});

describe("a malformed case is an error with its line", () => {
  const head = (command) =>
    `command: ${command}\nlevel: base\ncases:\n  - id: one\n    tier: core\n    pins: It holds.\n`;
  const [validate, verdict] = [head("validate"), head("verdict")];

  test.each([
    [`${validate}    expect: {exit: 0}\n    expect: {exit: 1}\n`, "8: duplicated mapping key"],
    [`${validate}    expect:\n      exit: 1\n      erors: [result.parse]\n`, "9: unknown key `erors`"],
    [`${validate}    expect: {exit: 7}\n`, "7: `cases[0].expect.exit` must be one of"],
    [validate, "4: `cases[0]` has no `expect`"],
    [`${validate}    expect: *absent\n`, "7: unidentified alias"],
    [`${validate}    expect: {exit: 0}\n    pack: {files: {../outside: x}}\n`, '8: "../outside" is not a valid name'],
    [`${validate}    expect: {exit: 0, tests: [a]}\n`, "7: `tests` has no effect"],
    [`${validate}    expect: {exit: 0}\n    rules: {}\n`, "8: `rules` has no effect"],
    [
      `${validate}    expect: {exit: 0}\n  - {id: one, tier: core, pins: Again., expect: {exit: 0}}\n`,
      "8: the id `one` is taken",
    ],
    [
      `${verdict}    gates: [{metric: totals.failed, max: 0}]\n    expect: {exit: 0}\n`,
      "4: every gate that is judged needs `expect`",
    ],
    [
      `${verdict}    gates: [{metric: totals.failed, max: 0, expect: pas}]\n    expect: {exit: 0}\n`,
      "7: `cases[0].gates[0].expect` cannot be",
    ],
    ["", "1: the document must be a map"],
  ])("%#", (text, message) => {
    const dir = scratch({ "cases.yaml": text });
    expect(() => loadCorpus(dir)).toThrow(`${join(dir, "cases.yaml")}:${message}`);
  });
});
