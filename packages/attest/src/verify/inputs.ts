import {
  areOwners,
  type Change,
  type Context,
  canonicalHash,
  changeFor,
  componentsOf,
  defaultPolicy,
  digestOfChange,
  EVALUATOR,
  type PackFacts,
  type Policy,
  readNoSyntax,
  shortId,
  unpacked,
  type Verdict,
  VerifyError,
} from "@evidence/core/internal";
import type { Checklist } from "./checklist";
import { asJudged, checkAnswers, checkHistory, checkRecordedBaseline, type GivenHistory } from "./history";

/** A pack or reports. It is read only as far as is needed. */
export interface GivenRun {
  /** Of a sealed file, even one that does not open. Undefined if only reading it can tell. */
  sha256(): Promise<string | undefined>;
  facts(): Promise<PackFacts>;
}

export interface GivenPolicy {
  sha256: string;
  /** Throws if it cannot judge these facts. */
  fit(facts: PackFacts): Policy | Promise<Policy>;
}

export interface GivenInputs {
  pack?: GivenRun;
  policy?: GivenPolicy;
  baseline?: GivenRun;
  history?: GivenHistory;
  /** The repository's own, where a replay looks for a recorded baseline that it is not given. */
  ownHistory?: GivenHistory;
  /** All else that judging again needs. Each part that the verdict names is checked against it. */
  context?(): Promise<Context>;
}

export interface ReplayInputs {
  facts: PackFacts;
  policy: GivenPolicy;
  context: Context;
}

/** Checks that each input is the one that the verdict names. Resolves to them all, or to the flags that are missing. */
export async function checkInputs(
  verdict: Verdict,
  given: GivenInputs,
  list: Checklist,
): Promise<ReplayInputs | string[]> {
  await checkRun("pack", verdict.pack, given.pack, verdict, list);
  const policy = given.policy ?? (await builtInPolicy(verdict, given.pack));
  checkPolicy(verdict.policy, policy, list);
  const record = verdict.baseline?.record;
  const searched = given.history ?? (given.pack && !given.baseline ? given.ownHistory : undefined);
  // A run on a tree with no change is its own baseline.
  const isOwn = verdict.pack.sha256 !== null && verdict.baseline?.sha256 === verdict.pack.sha256 && !record;
  const recorded = isOwn
    ? await given.pack?.facts()
    : record && searched && (await checkRecordedBaseline(record, searched, list));
  if (verdict.baseline && !recorded) await checkRun("baseline", verdict.baseline, given.baseline, verdict, list);
  if (!verdict.baseline && given.baseline) list.skip("baseline", "the verdict used none");
  const { history, keptHistory } = await checkHistory(verdict, given.history, list);
  if (given.history && !history && !record) list.skip("history", "the verdict used none");

  const missing: string[] = [];
  if (!given.pack) missing.push("--pack");
  if (!policy) missing.push("--policy");
  if (verdict.history && !history && !keptHistory) missing.push("--history");
  else if (verdict.baseline && !recorded && !given.baseline) missing.push(baselineFlag(record, given));
  if (!given.pack || !policy || missing.length > 0) return missing;
  const facts = await given.pack.facts();
  if (verdict.components?.carried && !componentsOf(facts)?.carried)
    return ["--pack with the sealed pack, which holds what was carried"];
  const others = await given.context?.();
  // The time, the approvals, the owners and the state of the work tree's rules can only be taken from the verdict.
  const context: Context = {
    ...others,
    baseline: asJudged(recorded ?? others?.baseline, record),
    baselineRecord: record,
    unusableBase: verdict.unusable_base,
    history,
    keptHistory,
    evaluatedAt: verdict.evaluated_at,
    owners: ownersIn(verdict),
    rules: verdict.rules,
    approvals: verdict.approvals,
  };
  if (verdict.change) {
    const change = changeFor(facts, context);
    if (!change) return ["--diff"];
    context.change = withSyntaxAsJudged(checkChange(verdict.change, change, list), facts, verdict);
  }
  checkAnswers(facts, context);
  return { facts, policy, context };
}

function ownersIn({ owners }: Verdict): Context["owners"] {
  const rules = owners === undefined ? undefined : unpacked(owners);
  if (owners === undefined || areOwners(rules)) return rules as Context["owners"];
  throw new VerifyError("verify.verdict_mismatch", "`owners` is of no known form");
}

function baselineFlag(record: Context["baselineRecord"], { history }: GivenInputs): string {
  if (!record) return "--baseline";
  const ofCommit = `--baseline with the pack or reports of commit ${shortId(record.commit)}`;
  return history ? `${ofCommit}, which the history no longer has` : `--history, or ${ofCommit}`;
}

/** A patch names no commits, so the verdict's own stand. */
function checkChange({ base, head, sha256 }: NonNullable<Verdict["change"]>, change: Change, list: Checklist): Change {
  const found = digestOfChange(change);
  if (found !== sha256)
    throw new VerifyError(
      "verify.change_mismatch",
      `the verdict's change is sha256 ${sha256}, and the one given is ${found}`,
    );
  list.pass("change", `sha256 ${sha256}`);
  return change.head === null ? { ...change, base, head } : change;
}

/** A patch is read with today's source, which may not be at hand; a pack's own change holds what was read then. */
function withSyntaxAsJudged(change: Change, facts: PackFacts, verdict: Verdict): Change {
  if (readNoSyntax(verdict)) return { ...change, syntax: undefined };
  const own = changeFor(facts, {});
  const isOwn = own?.syntax && !change.syntax?.lines?.length && digestOfChange(own) === digestOfChange(change);
  return isOwn ? { ...change, syntax: own.syntax } : change;
}

const FROM_ITS_PACK = "A verdict with components replays from the pack that `--pack` wrote when it was judged.";
const AS_JUDGED = "Give the packs that were judged, in the same order, or their merge if `--pack` kept it.";

async function checkRun(
  role: "pack" | "baseline",
  recorded: Pick<NonNullable<Verdict["baseline"]>, "sha256" | "record"> & Pick<Verdict["pack"], "run_id">,
  run: GivenRun | undefined,
  { evaluator, components }: Verdict,
  list: Checklist,
): Promise<void> {
  const described = (sha256: string | null) => (sha256 ? `sha256 ${sha256}` : "a directory or reports");
  const mismatch = (wanted: string, found: string, hint?: string) =>
    new VerifyError(`verify.${role}_mismatch`, `the verdict's ${role} is ${wanted}, and the one given is ${found}`, {
      hint: role === "pack" && components ? FROM_ITS_PACK : hint,
    });
  const flag = recorded.record ? "history" : role;
  if (!run) return list.skip(role, `the verdict's is ${described(recorded.sha256)}; --${flag} checks it`);

  const ofFile = await run.sha256();
  const sha256 = ofFile ?? (await run.facts()).sha256;
  if (sha256 !== recorded.sha256)
    throw mismatch(described(recorded.sha256), described(sha256), sha256 && !ofFile ? AS_JUDGED : undefined);
  if (sha256) return list.pass(role, described(sha256));
  const { runId } = await run.facts();
  // The id is made from the reports that are read, and earlier releases passed over some, such as those in a .tar.gz.
  const orCorrected =
    evaluator === EVALUATOR
      ? ""
      : `; if these are the files that ${evaluator} judged, a rule that ${EVALUATOR} has corrected is why`;
  if (runId !== recorded.run_id) throw mismatch(`run ${recorded.run_id}`, `run ${runId}${orCorrected}`);
  list.pass(role, `run ${runId}, by its id alone, as it is not sealed`);
}

function checkPolicy({ id, sha256 }: Verdict["policy"], policy: GivenPolicy | undefined, list: Checklist): void {
  const described = `\`${id}\`, sha256 ${sha256}`;
  if (!policy) list.skip("policy", `the verdict's is ${described}; --policy checks it`);
  else if (policy.sha256 === sha256) list.pass("policy", described);
  else {
    const message = `the verdict's policy is ${described}, and the one given is sha256 ${policy.sha256}`;
    throw new VerifyError("verify.policy_mismatch", message);
  }
}

async function builtInPolicy({ policy }: Verdict, pack: GivenRun | undefined): Promise<GivenPolicy | undefined> {
  if (!pack || policy.id !== "default") return undefined;
  const sha256 = canonicalHash(defaultPolicy(await pack.facts()));
  return sha256 === policy.sha256 ? { sha256, fit: defaultPolicy } : undefined;
}
