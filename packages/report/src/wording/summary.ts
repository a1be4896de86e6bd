import {
  combinedResult,
  GATE_STATUSES,
  type GateStatus,
  type Judgement,
  lacksExitCode,
  overriddenIn,
  stopsPass,
  type Verdict,
  type VerdictResult,
} from "@evidence/core/internal";
import { isTolerated } from "./gates";
import { counted, decimal } from "./numbers";
import { oneLine, present } from "./text";

export const RESULT_WORDS: Record<VerdictResult, string> = {
  pass: "PASS",
  review: "REVIEW",
  fail: "FAIL",
  errored: "ERRORED",
};

export const overallResult = (judgements: readonly Judgement[]): VerdictResult =>
  combinedResult(judgements.map(({ verdict }) => verdict));

/** What the summary says of the gates of each status, after their number. */
const ENDINGS: Record<GateStatus, string> = {
  errored: "could not be judged",
  fail: "failed",
  review: "to review",
  warn: "warning",
  approved: "approved",
  pass: "passed",
};

/** `2 of 5 gates failed, 1 warning`. */
export const outcomeOf = (judgement: Judgement): string => outcomeParts(judgement).join(", ");

export function outcomeParts({ verdict, gates: explanations }: Judgement): string[] {
  const { error, gates, waivers = [] } = verdict;
  if (lacksExitCode(verdict)) return ["no gate failed, but the runner's exit code is missing"];
  if (error) return ["the run could not be judged"];
  const share = (count: number) => `${decimal(count)} of ${counted(gates.length, "gate")}`;
  const checked = gates.filter((_, index) => !explanations[index]?.stopped_by);
  const countOf = (status: GateStatus) => checked.filter((gate) => gate.status === status).length;
  const blocking = GATE_STATUSES.filter((status) => stopsPass(status) && countOf(status) > 0);
  const overridden = overriddenIn(verdict).length;
  const approved = countOf("approved") - overridden;
  const waived = new Set(waivers.flatMap(({ state, tests }) => (state === "applied" ? tests : []))).size;
  const findings = waivers.reduce((sum, waiver) => sum + (waiver.findings ?? 0), 0);
  const tolerated = gates.filter(isTolerated).length;
  return present([
    ...(blocking.length > 0 ? blocking : ["pass" as const]).map(
      (status, index) => `${(index === 0 ? share : decimal)(countOf(status))} ${ENDINGS[status]}`,
    ),
    gates.length > checked.length && `${decimal(gates.length - checked.length)} not checked`,
    countOf("warn") && counted(countOf("warn"), ENDINGS.warn),
    approved && `${decimal(approved)} ${ENDINGS.approved}`,
    overridden && `${decimal(overridden)} overridden`,
    tolerated && `${counted(tolerated, "failed check")} tolerated`,
    waived && `${counted(waived, "test")} waived`,
    findings && `${counted(findings, "finding")} waived`,
  ]);
}

/** The result of every policy, to follow the word for the overall result. */
export const outcomesOf = (judgements: readonly Judgement[]): string =>
  judgements.map((one) => `${oneLine(one.verdict.policy.id)}: ${outcomeOf(one)}`).join("; ");

export const CHANGES = [
  { key: "new_failures", one: "new failure", many: "new failures" },
  { key: "fixed", one: "fixed", many: "fixed" },
  { key: "added", one: "added", many: "added" },
  { key: "removed", one: "removed", many: "removed" },
  { key: "newly_skipped", one: "newly skipped", many: "newly skipped" },
  { key: "redefined", one: "redefined", many: "redefined" },
] as const;

export const againstBaseline = (commit: string | undefined): string =>
  commit ? `Against the baseline from ${shortCommit(commit)}` : "Against the baseline";

/** How the tests differ from the baseline's. */
export const changeCounts = ({ changes }: Judgement): string[] =>
  present(CHANGES.map(({ key, one, many }) => changes?.[key].total && counted(changes[key].total, one, many)));

/** What the baseline has too. */
export const knownCounts = ({ known }: Judgement): string[] =>
  present([
    known?.failures && counted(known.failures, "known failure"),
    known?.findings && counted(known.findings, "old finding"),
  ]);

export const shortCommit = (commit: string): string => oneLine(commit).slice(0, 7);

/** Which change the gates read, if any did. */
export function changeOf({ change }: Verdict): string | undefined {
  if (!change) return undefined;
  const { base, head, sha256 } = change;
  if (!base) return `The change: a patch with the digest ${shortCommit(sha256)}`;
  return `The change: from ${shortCommit(base)} to ${head && head !== base ? shortCommit(head) : "the work tree"}`;
}
