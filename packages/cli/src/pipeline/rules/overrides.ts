// `--override` must name a gate.
import { didYouMean, firstFew, gateIdsOf, UsageError } from "@evidence/core/internal";
import type { Plan } from "../plan";

export function refuseUnknownOverrides(overrides: readonly string[], gates: readonly string[]): void {
  const unknown = overrides.find((id) => !gates.includes(id));
  if (unknown === undefined) return;
  const ofCheck = gates.includes(`check.${unknown}`) ? `Did you mean \`check.${unknown}\`?` : undefined;
  throw new UsageError(
    `there is no gate \`${unknown}\` to override`,
    ofCheck ?? didYouMean(unknown, gates) ?? `The gates are ${firstFew([...new Set(gates)])}.`,
  );
}

/** Before the checks run. The built-in policy's gates, and the checks that packs bring, are known only afterwards. */
export function refuseUnknownOverridesEarly({ options, policies }: Plan, checks: readonly { id: string }[]): void {
  if (policies.valid.length === 0) return;
  const gates = [
    ...policies.valid.flatMap((policy) => policy.gates.flatMap((gate) => gateIdsOf(gate, policy))),
    ...checks.map(({ id }) => `check.${id}`),
  ];
  refuseUnknownOverrides(options.override?.filter((id) => !id.startsWith("check.")) ?? [], gates);
}
