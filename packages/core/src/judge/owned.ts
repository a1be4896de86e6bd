import type { Judgement, Offenders } from "../base/generated/judgement";
import { type Owners, ownerFinder } from "../base/owners";

/** With the owners of each offender that is in a file. They are only shown, and are no part of a trace. */
export function withOwners(judgement: Judgement, rules: Owners): Judgement {
  const ownersOf = ownerFinder(rules);
  const marked = ({ total, listed }: Offenders): Offenders => ({
    total,
    listed: listed.map((offender) => {
      const owners = ownersOf(offender.file ?? "");
      return owners.length > 0 ? { ...offender, owners } : offender;
    }),
  });
  const { gates, changes } = judgement;
  return {
    ...judgement,
    gates: gates.map((gate) => ({ ...gate, offenders: marked(gate.offenders) })),
    changes: changes && { ...changes, new_failures: marked(changes.new_failures) },
  };
}
