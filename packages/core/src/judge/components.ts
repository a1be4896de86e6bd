import { GateError } from "../base/gate-error";
import type { ComponentSummary } from "../base/generated/judgement";
import type { Verdict } from "../base/generated/verdict";
import { isFailing } from "../base/tests";
import { firstFew } from "../base/text";
import { componentsOf } from "../facts/components";
import { linesOfAll, sourcesIn } from "../facts/coverage";
import type { PackFacts } from "../facts/facts";
import { coveredShare } from "../facts/hits";
import type { Components } from "../facts/in-components";
import type { WaivedRun } from "../metrics/waived-run";

/** A pack that was made with no policy does not say which ran, so its tests and files do. */
function ranIn(facts: PackFacts, components: Components): string[] {
  const stored = componentsOf(facts);
  const ran = new Set(stored?.ran);
  return components.names.filter((name) =>
    stored
      ? ran.has(name)
      : components.tests(name, facts.tests).length + components.files(name, sourcesIn(facts)).length > 0,
  );
}

export function componentsRecord(facts: PackFacts, components: Components | undefined): Verdict["components"] {
  const { carried, ran = [] } = componentsOf(facts) ?? {};
  if (!components && !carried) return undefined;
  return { ran: components ? ranIn(facts, components) : ran, ...(carried && { carried }) };
}

export function missingComponents({ facts, components }: WaivedRun): GateError | undefined {
  if (!components) return undefined;
  const stored = componentsOf(facts);
  const reasons = new Map(stored?.missing.map(({ name, reason }) => [name, reason]));
  const carried = stored?.carried?.components ?? [];
  if (stored && !components.areAmong(stored.definitions))
    for (const name of carried) reasons.set(name, "was carried under a policy with other `components`");
  const known = new Set([...ranIn(facts, components), ...carried, ...(stored?.gone ?? [])]);
  const [first, ...others] = components.names.filter(
    (name) => reasons.has(name) || (components.expectsReports(name) && !known.has(name)),
  );
  if (first === undefined) return undefined;
  const more = others.length > 0 ? `. Also missing: ${firstFew(others)}` : "";
  const message = `the component \`${first}\` ${reasons.get(first) ?? "has no reports"}${more}`;
  return new GateError("verdict.component_missing", message);
}

export function summariesOf({ facts, tests, baseline }: WaivedRun, components: Components): ComponentSummary[] {
  const carried = new Set(componentsOf(facts)?.carried?.components);
  const coverageIn = (run: PackFacts, name: string) => coveredShare(linesOfAll(components.files(name, sourcesIn(run))));
  return components.names
    .map((name) => ({
      name,
      carried: carried.has(name),
      tests: components.tests(name, tests).length,
      failing: components.tests(name, tests).filter(isFailing).length,
      coverage: coverageIn(facts, name),
      baseline_coverage: baseline ? coverageIn(baseline.run.facts, name) : null,
    }))
    .filter((summary) => summary.tests > 0 || summary.coverage !== null);
}
