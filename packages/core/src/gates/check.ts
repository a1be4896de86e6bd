import { GateError } from "../base/gate-error";
import type { CheckRecord } from "../base/generated/check-records";
import type { Offenders, Scope } from "../base/generated/judgement";
import type { Approval } from "../base/generated/verdict";
import type { Policy } from "../base/policy";
import { groupedBy } from "../base/values";
import { checksOf } from "../facts/checks";
import { offendersOf } from "../metrics/offenders";
import type { WaivedRun } from "../metrics/waived-run";
import { leftToPolicy, whyLeftToPolicy } from "./exit-code";
import type { GateEvaluator, JudgedGate } from "./kind";
import { judgeGate } from "./status";

/** One gate for each id. In a merged pack the worst record of an id counts, with the strictest severity of any. */
export function checkGates(run: WaivedRun, policy: Policy, approvals?: readonly Approval[]): JudgedGate[] {
  const records = checksOf(run.facts);
  const left = leftToPolicy(records, policy, run);
  const isLeft = (record: CheckRecord) => left.has(record);
  const badness = (record: CheckRecord) => (isLeft(record) ? 1 : { pass: 0, fail: 2, inconclusive: 3 }[record.outcome]);
  return [...groupedBy(records, ({ id }) => id)].map((own) => {
    const [{ id }] = own;
    const worst = own.reduce((a, b) => (badness(b) > badness(a) ? b : a));
    const message = isLeft(worst) ? whyLeftToPolicy(worst) : undefined;
    return judgeGate({ id: `check.${id}`, severity: strictestOf(own), message }, checkEvaluator(worst, isLeft(worst)), {
      approvals,
    });
  });
}

function strictestOf(records: readonly CheckRecord[]) {
  const required = records.filter((record) => record.required);
  if (required.length === 0) return "warning";
  return required.every(({ severity }) => severity === "review") ? "review" : "blocking";
}

const checkEvaluator = (record: CheckRecord, isLeft: boolean): GateEvaluator => ({
  about: { metric: `check.${record.id}` },
  op: "equals",
  expected: "pass",
  type: "enum",
  evaluate: () => ({
    actual: record.outcome,
    holds: record.outcome === "pass" || isLeft,
    error:
      record.outcome === "inconclusive"
        ? new GateError("verdict.inconclusive", record.reason ?? "the check could not be made")
        : undefined,
    wasNotRun: record.not_run,
    trust: "file",
    scope: scopeOf(record),
    note: record.outcome === "pass" && !record.carried ? record.reason : undefined,
    offenders: () => checkOffenders(record),
  }),
});

function scopeOf({ scope, search, outcome, reason = outcome }: CheckRecord): Scope {
  if (scope) return scope;
  if (!search) {
    const wasMade = outcome !== "inconclusive";
    return { of: "checks", examined: 1, kept: Number(wasMade), unchecked: wasMade ? [] : [{ count: 1, reason }] };
  }
  const unchecked = search.unreadable
    .slice(0, 100)
    .map(({ path, reason }) => ({ count: 1, reason: `${path}: ${reason}` }));
  return {
    of: "files",
    examined: search.files,
    kept: Math.max(0, search.files - search.unreadable.length),
    unchecked,
    digest: search.digest,
  };
}

function checkOffenders(record: CheckRecord): Offenders {
  const { id, outcome, offenders = [], offender_count, search, reason, command, output_tail } = record;
  if (offenders.length > 0) {
    return offendersOf(
      offenders,
      ({ test, file, ...rest }) => ({
        kind: test ? "test" : file ? "file" : "check",
        id: test ?? file ?? id,
        name: test ?? file ?? id,
        file,
        ...rest,
      }),
      Math.max(offenders.length, offender_count ?? 0),
    );
  }
  if (search && search.matches.length > 0) {
    return offendersOf(
      search.matches,
      ({ path, line, text }) => ({ kind: "file", id: path, name: path, file: path, line, message: text }),
      search.match_count,
    );
  }
  return offendersOf([id], () => ({
    kind: "check",
    id,
    name: id,
    // The error of an inconclusive gate says it already.
    message: outcome === "inconclusive" ? undefined : reason,
    command,
    detail: output_tail?.slice(-4000),
  }));
}
