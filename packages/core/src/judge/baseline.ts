import { compiled } from "../cel/evaluate";
import { UsageError } from "../errors";
import type { PackFacts } from "../facts";
import type { Gate } from "../generated/policy";
import { CHANGES_PREFIX } from "../metrics/changes";
import type { Policy } from "../policy";
import { admit } from "./admission";
import { readsBaseline } from "./expressions";
import { attempt, GateError } from "./gate-error";
import { type Baseline, subjectOf } from "./subject";

export function admitBaseline(facts: PackFacts, name = "the baseline"): Baseline {
  const run = attempt(() => admit(facts));
  if (run instanceof GateError)
    throw new UsageError(`${name} cannot be used: ${run.message}`, "A baseline must be a finalized, valid run.");
  // `test.baseline` is null in the baseline itself.
  const subject = subjectOf(facts, run, facts.catalog?.catalog);
  return {
    subject: { ...subject, baseline: { subject, testsById: new Map() } },
    testsById: new Map(facts.tests.map((test) => [test.id, test])),
  };
}

export function usesBaseline({ gates, waivers = [] }: Policy): boolean {
  const reads = (source: string | undefined, scope: "pack" | "test") =>
    source?.includes("baseline") && attempt(() => readsBaseline(compiled(source, scope))) === true;
  const needsIt = ({ metric, versus, expr, each, where }: Partial<Gate>) =>
    versus || metric?.startsWith(CHANGES_PREFIX) || reads(expr, "pack") || reads(each, "test") || reads(where, "test");
  return [...gates, ...waivers].some(needsIt);
}
