import { type Judgement, overriddenIn, type Verdict } from "@evidence/core/internal";
import type { RenderContext } from "../output";
import { overallResult, shortCommit } from "./summary";
import { oneLine, present } from "./text";

const MAX_REASON_LENGTH = 1000;

/** Who approved what, for which commit, and why. */
export function approvalLines(verdict: Verdict): string[] {
  const { approvals = [], gates } = verdict;
  const overridden = overriddenIn(verdict);
  const named = new Set(approvals.flatMap(({ overrides }) => overrides));
  const refused = gates.filter(({ id, status }) => named.has(id) && (status === "fail" || status === "errored"));
  return [
    ...approvals.map(({ by, commit, source, reason, overrides }) => {
      const own = overrides.filter((id) => overridden.includes(id));
      const who = present([
        "Approved",
        by && `by ${oneLine(by)}`,
        commit && `for ${shortCommit(commit)}`,
        source !== "flag" && `in a ${source}`,
        own.length > 0 && `with an override of ${oneLine(own.join(", "))}`,
      ]);
      return present([who.join(" "), reason && oneLine(reason, MAX_REASON_LENGTH)]).join(": ");
    }),
    ...refused.map(
      ({ id }) =>
        `No override accepts ${oneLine(id)}, as it was not checked. Supply what it needs, or change the rules.`,
    ),
  ];
}

export interface HowToApprove {
  /** A sentence that leads up to `line`. */
  lead: string;
  line: string;
}

/** Only if an approval is all that is missing, as any other fix would end it, or if it would bring in other rules. */
export function howToApprove(
  judgements: readonly Judgement[],
  { pullRequestHead }: RenderContext,
  named = (id: string) => id,
): HowToApprove | undefined {
  const isByBase = judgements.some(({ verdict }) => verdict.rules?.source === "base");
  if (overallResult(judgements) !== "review" && !isByBase) return undefined;
  const ids = new Set(
    judgements.flatMap(({ verdict }) => verdict.gates.filter(({ status }) => status === "review").map(({ id }) => id)),
  );
  const whose = isByBase ? "The base's rules judged this. The change's own will, once it is approved. " : "";
  const look = `${whose}A person must look at ${oneLine([...ids].map(named).join(", ")) || "the rules"}. If the change is meant,`;
  if (!pullRequestHead) return { lead: `${look} run the command again with:`, line: '--approve "<reason>"' };
  return {
    lead: `${look} a reviewer with write access posts this comment:`,
    line: `/evidence approve ${oneLine(pullRequestHead)} <reason>`,
  };
}

/** The same, for an output with no way to set code apart. */
export function howToApproveLines(judgements: readonly Judgement[], context: RenderContext): string[] {
  const how = howToApprove(judgements, context);
  return how ? [how.lead, `  ${how.line}`] : [];
}
