import { join } from "node:path";
import { type CheckRecord, isUserFixable, maskStrings, withHint } from "@evidence/core/internal";
import { isReservedOnWindows } from "@evidence/core/node/internal";
import { type Check, type CheckContext, type FinishedCheck, type Outcome, reportsOf } from "./check";
import { MAX_LISTED_MATCHES } from "./limits";
import { keepCopies, overlap, reread } from "./reports";
import { schedule } from "./schedule";

export interface RunContext extends CheckContext {
  /** Whether an approval overrides this gate. */
  isOverridden?(gate: string): Promise<boolean>;
  /** Whether a policy accepts the failure of the one check in this run, as it does when its tests are waived. */
  tolerates(run: CheckRun): Promise<boolean>;
}

/** One run of all the checks. */
export interface CheckRun {
  times: { started: string; ended: string };
  checks: FinishedCheck[];
}

interface CheckResult {
  /** Its reports are where they are at the time of the call. */
  finished(): FinishedCheck;
  record: CheckRecord;
  /** The outcome of every check that needs this one. Undefined lets them run. */
  blocks?: "fail" | "inconclusive";
  /** For one that did not run, the check that ran and stopped it. */
  stoppedBy?: CheckRecord;
}

export async function runChecks(checks: readonly Check[], context: RunContext): Promise<CheckRun> {
  const needed = new Set(checks.flatMap(({ needs }) => needs));
  // A report that appears while two checks run could be either's.
  const fits = (check: Check, running: Check[]) =>
    running.length < context.jobs && !running.some((other) => overlap(reportsOf(check), reportsOf(other), context.cwd));
  const started = new Date();
  const clock = performance.now();
  const runOf = (finished: FinishedCheck[]): CheckRun => {
    const ended = new Date(started.getTime() + performance.now() - clock);
    return { times: { started: started.toISOString(), ended: ended.toISOString() }, checks: finished };
  };
  const isTolerated = async ({ written, ...own }: FinishedCheck) =>
    own.explainable && written && context.tolerates(runOf([{ ...own, written: await reread(written, context) }]));
  const results = await schedule<Check, CheckResult>(checks, fits, async (check, needs) => {
    context.signal.throwIfAborted();
    const finished = (id: string) => needs.find(({ record }) => record.id === id)?.finished();
    const result = blockedResult(check, needs, context) ?? (await runCheck(check, { ...context, finished }));
    context.say(closingLine(result.record));
    const own = result.finished();
    if (!needed.has(check.id) || !result.blocks) return result;
    const mayGoOn = (await isTolerated(own)) || (await mayBeAccepted(result.record, context));
    return mayGoOn ? { ...result, blocks: undefined } : result;
  });
  return runOf(results.map(({ finished }) => finished()));
}

/** A failure that a person may accept holds nothing back, or the rest could never be checked. */
const mayBeAccepted = async ({ id, outcome, severity, not_run }: CheckRecord, { isOverridden }: RunContext) =>
  outcome === "fail" && !not_run && (severity === "review" || (await isOverridden?.(`check.${id}`)));

/** For a check that cannot run. A required check's failure fails all that need it, so that a plain failure exits 1. */
function blockedResult(check: Check, needs: readonly CheckResult[], context: RunContext): CheckResult | undefined {
  const cause = needs.find(({ blocks }) => blocks === "fail") ?? needs.find(({ blocks }) => blocks);
  if (!cause?.blocks) return undefined;
  const { blocks: outcome } = cause;
  const { stoppedBy = cause.record } = cause;
  const ended = stoppedBy.outcome === "fail" ? "failed" : "was inconclusive";
  const through = cause.stoppedBy ? `, which waits for \`${stoppedBy.id}\`` : "";
  const reason = `it was not run: it needs \`${cause.record.id}\`${through}, which ${ended}`;
  const reportsMissing = outcome === "fail" && reportsOf(check).length > 0;
  const record: CheckRecord = {
    ...declared(check, context),
    outcome,
    reason,
    not_run: true,
    stopped_by: stoppedBy.id,
    starved: reportsMissing || undefined,
  };
  return { record, finished: () => ({ record, mutants: check.mutates ? [] : undefined }), blocks: outcome, stoppedBy };
}

/** The pack must unpack on Windows, where `aux.log` is a device. No id starts with `_`. */
const logPathOf = (id: string): string => `logs/${isReservedOnWindows(`${id}.log`) ? "_" : ""}${id}.log`;

async function runCheck(check: Check, context: RunContext): Promise<CheckResult> {
  const clock = performance.now();
  const {
    output,
    written,
    explainable,
    offenders,
    mutants = check.mutates ? [] : undefined,
    ...outcome
  } = await check.run(check, context).catch((error) => couldNotCheck(error, context.signal));
  const found = outcome.offender_count ?? offenders?.length ?? 0;
  const record: CheckRecord = {
    ...declared(check, context),
    ...outcome,
    ...maskStrings({ reason: outcome.reason, offenders: offenders?.slice(0, MAX_LISTED_MATCHES) }, context.mask),
    offender_count: found > MAX_LISTED_MATCHES ? found : undefined,
    duration_ms: Math.round(outcome.duration_ms ?? performance.now() - clock),
    log: output && logPathOf(check.id),
  };
  const reports = keepCopies(written?.reports ?? [], join(context.scratch, "reports", check.id), context.cwd);
  const finished = () => ({
    record,
    output,
    explainable,
    mutants,
    written: written && { ...written, reports: reports() },
  });
  if (record.outcome === "pass") return { record, finished };
  return { record, finished, blocks: record.outcome === "fail" && record.required ? "fail" : "inconclusive" };
}

function couldNotCheck(error: unknown, signal: AbortSignal): Outcome {
  signal.throwIfAborted();
  if (!isUserFixable(error)) throw error;
  return { outcome: "inconclusive", reason: withHint(error) };
}

/** The part of a check's record that the checks file gives. */
function declared(
  { id, required, severity, command, reports, component }: Check,
  { mask }: Pick<CheckContext, "mask">,
) {
  return {
    id,
    required,
    ...(severity && { severity }),
    ...(command !== undefined && { command: mask(command) }),
    ...(reports?.length ? { reports } : {}),
    ...(component !== undefined && { components: [component] }),
  };
}

function closingLine({ id, outcome, reason, duration_ms }: CheckRecord): string {
  const took = duration_ms === undefined ? "" : ` in ${(duration_ms / 1000).toFixed(1)} s`;
  return `${id}: ${outcome}${took}${reason ? `: ${reason}` : ""}`;
}
