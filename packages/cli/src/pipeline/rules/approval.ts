// The approval that --approve and --override give.
import { type Approval, didYouMean, firstFew, gateIdsOf, UsageError } from "@evidence/core/internal";
import { proposedHead, pullRequestHead } from "@evidence/host";
import type { Options } from "../../options/options";
import type { Machine } from "../machine";
import type { Policies } from "./policies";

type Asking = Machine & { options: Options<"verdict" | "run"> };

/** They are masked, as verdicts record them. `--fix` takes none. */
export function approvalsFor(plan: Asking): Approval[] {
  const { options, env, repository, mask } = plan;
  if (options.approve === undefined || options.fix) return [];
  const by =
    env.GITHUB_ACTOR ||
    env.GITLAB_USER_LOGIN ||
    repository.text(["config", "user.name"]) ||
    env.USER ||
    env.USERNAME ||
    null;
  const commit = pullRequestHead(env) ?? proposedHead(repository) ?? repository.head();
  return [{ by, reason: mask(options.approve), commit, source: "flag", overrides: [...new Set(options.override)] }];
}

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
export function refuseUnknownOverridesEarly(
  { options, policies }: Asking & { policies: Policies },
  checks: readonly { id: string }[],
): void {
  if (policies.valid.length === 0) return;
  const gates = [
    ...policies.valid.flatMap((policy) => policy.gates.flatMap((gate) => gateIdsOf(gate, policy))),
    ...checks.map(({ id }) => `check.${id}`),
  ];
  refuseUnknownOverrides(options.override?.filter((id) => !id.startsWith("check.")) ?? [], gates);
}
