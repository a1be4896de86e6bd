// A runner can crash after it has written a report with no failure in it, so a pass needs its exit code.
import { GateError } from "../base/gate-error";
import type { Gate } from "../base/generated/policy";
import type { Verdict } from "../base/generated/verdict";
import type { Policy } from "../base/policy";
import { ranItsOwnTests } from "../earlier-releases/packs";
import { componentsOf } from "../facts/components";
import type { PackFacts } from "../facts/facts";
import { isUnconfirmed, unconfirmedReports } from "../facts/reports";
import { assembleVerdict } from "./verdict";

const CODE = "verdict.exit_code_missing";

/** A policy with such a gate decides for itself. */
export const decidesOnExitCodes = ({ metric }: Gate): boolean => metric === "reports.unconfirmed";

/** `verdict`, errored if it would pass, now or once approved, on test reports that no exit code covers. It keeps its gates. */
export function requiringExitCode(verdict: Verdict, facts: PackFacts, { gates }: Policy): Verdict {
  const count = ranItsOwnTests(facts) ? 0 : unconfirmedReports(facts);
  const couldPass = verdict.result === "pass" || verdict.result === "review";
  if (!couldPass || count === 0 || gates.some(decidesOnExitCodes)) return verdict;
  const reports = count === 1 ? "the test report" : `${count} test reports`;
  const carried = componentsOf(facts)?.carried?.components ?? [];
  const isTheBases = facts.testReports?.some((one) => isUnconfirmed(one) && carried.includes(one.component ?? ""));
  const hint = isTheBases
    ? "Some were carried: record the base's run with its exit code, or give every component's reports."
    : undefined;
  return withError(
    verdict,
    new GateError(CODE, `no exit code covers ${reports}, so the runner may have crashed`, { hint }),
  );
}

export const lacksExitCode = ({ error }: Verdict): boolean => error?.code === CODE;

/** What the policy's gates alone decide. */
export const ignoringMissingExitCode = (verdict: Verdict): Verdict =>
  lacksExitCode(verdict) ? withError(verdict, undefined) : verdict;

function withError({ result: _, gates, ...head }: Verdict, error: GateError | undefined): Verdict {
  return assembleVerdict({ ...head, error: error?.toVerdictError() ?? null }, gates);
}
