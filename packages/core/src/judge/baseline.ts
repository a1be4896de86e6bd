import { compiled } from "../cel/evaluate";
import type { PackFacts } from "../facts";
import type { Gate } from "../generated/policy";
import { CHANGES_PREFIX } from "../metrics/changes";
import type { Policy } from "../policy";
import { admitRun } from "./admission";
import { readsBaseline } from "./expressions";
import { attempt } from "./gate-error";
import type { Baseline } from "./subject";

export function baselineFrom(facts: PackFacts): Baseline {
  const subject = admitRun(facts, "the baseline");
  return {
    // `test.baseline` is null in the baseline itself.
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
