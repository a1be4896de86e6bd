// The change, for an output that shows more of it than a gate asked for.
import { type Change, type PackFacts, unlessRefused } from "@evidence/core/internal";
import { type ChangeWithTexts, ciCommits, textsSince } from "@evidence/host";
import { withSyntax } from "../inputs/syntax";
import type { Plan } from "../plan";
import type { Resolved } from "../resolve";

/** No output changes the result, so what git cannot give is only not shown. */
export const shownTexts = (plan: Plan, { project, patch }: Resolved): Promise<ChangeWithTexts | undefined> =>
  unlessRefused(async () => {
    if (patch) return patch();
    const base = plan.command === "run" ? plan.localBase() : plan.base();
    return base.commit === null ? undefined : textsSince(project, base.commit, plan.ledger.isOurs, base.others);
  });

/** With what it takes to tell which lines can be covered. */
export const withLines = (texts: ChangeWithTexts | undefined, { project }: Resolved): Promise<Change | undefined> =>
  unlessRefused(async () => texts && withSyntax(texts, project, new Set(["lines"])));

/** A pack with no change of its own gets the work tree's. This is the pack's commit, if it is known to be another. */
export function otherCommitOf({ run }: PackFacts, { head }: Change, { env }: Plan): string | undefined {
  const commit = run?.environment?.ci?.commit;
  const isOther = typeof commit === "string" && head !== null && ![head, ciCommits(env).head].includes(commit);
  return isOther ? commit : undefined;
}
