import { compiled } from "../cel/evaluate";
import type { CatalogMetric } from "../generated/catalog";
import { contentOf, filesNamed } from "../judge/data-files";
import { packEvaluator, readsTests } from "../judge/expressions";
import { GateError } from "../judge/gate-error";
import { reachOf, selectTests, WHOLE_RUN } from "../judge/selection";
import type { Subject, Test } from "../judge/subject";
import type { Metric, Reading } from "../metrics/metric";
import { valueAt } from "../values";
import { aggregate } from "./aggregate";
import { requireProducer } from "./producer";
import { checked, compareWithStored, foldSources, storedValue } from "./stored";

export const catalogMetric = (name: string, declared: CatalogMetric): Metric => ({
  ...declared,
  description: declared.description ?? declared.label,
  where: declared.per_test ? "test" : undefined,
  read: (subject, where) => read(name, declared, subject, where),
});

function read(name: string, declared: CatalogMetric, subject: Subject, where: string | undefined): Reading {
  const { run } = subject;
  const merge = run.merged_from ? (declared.merge ?? "none") : undefined;
  if (merge === "none")
    throw new GateError("verdict.merge_none", `the pack is merged, and \`${name}\` has no merge rule`);
  const fold = merge === "recompute" ? undefined : merge;
  if (fold && where !== undefined) {
    throw new GateError(
      "verdict.merge_unsupported",
      `\`${name}\` is the ${fold} of stored values, which \`where\` cannot narrow`,
    );
  }
  const tests = selectTests(subject, where);
  if (declared.min_producer) requireProducer(declared.min_producer, tests, run);
  if (fold) {
    // The mean of integers need not be one.
    const value = checked(name, foldSources(name, declared, fold, run), { ...declared, type: "decimal" }, "stored");
    return { ...WHOLE_RUN, value, trust: "stored" };
  }
  const found = verify(name, declared, subject, tests);
  const reading = { ...found, value: checked(name, found.value, declared, found.trust) };
  if (!merge && where === undefined) compareWithStored(name, reading, run);
  return reading;
}

function verify(
  name: string,
  declared: CatalogMetric,
  subject: Subject,
  tests: readonly Test[],
): Omit<Reading, "value"> & { value: unknown } {
  const how = declared.verify;
  if (typeof how === "string")
    return { ...WHOLE_RUN, value: storedValue(name, declared, subject.run), trust: "stored" };
  if (how.aggregate) return aggregate({ ...how, aggregate: how.aggregate }, subject, tests);
  if (how.expr !== undefined) {
    const expression = compiled(how.expr, "pack");
    const reach = declared.per_test || readsTests(expression) ? reachOf(tests, subject) : WHOLE_RUN;
    return { ...reach, value: packEvaluator(expression, subject)(tests), trust: "recomputed" };
  }
  return { ...WHOLE_RUN, value: valueInFile(how, subject), trust: "file" };
}

function valueInFile({ file = "", path = "" }, { facts }: Subject): unknown {
  if (!/\.(ya?ml|json)$/i.test(file))
    throw new GateError("verdict.metric_missing", `\`${file}\` is not a .yaml, .yml or .json file`);
  const copies = [...filesNamed(file, facts).values()];
  const value = valueAt(contentOf(file, copies.length === 1 ? copies[0] : undefined), path) ?? null;
  if (value === null) throw new GateError("verdict.metric_missing", `\`${file}\` has no value at \`${path}\``);
  return value;
}
