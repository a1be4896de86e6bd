// When a runner's exit code is left to the policy: only if the gates that must hold account for everything that explains it.
// Review gates are among them, as a run that breaks one cannot pass unseen.

import { attempt } from "../base/gate-error";
import type { CheckRecord } from "../base/generated/check-records";
import type { Gate } from "../base/generated/policy";
import type { Verdict } from "../base/generated/verdict";
import type { Policy } from "../base/policy";
import { mustHold } from "../base/statuses";
import { isFailing, isRunError } from "../base/tests";
import { getOrAdd, once, own } from "../base/values";
import { fieldsReadBy } from "../cel/compile";
import { TEST_SCOPE } from "../cel/scopes";
import { bySeverity, type Finding } from "../facts/findings";
import { keptFindings } from "../metrics/findings";
import { selectTests } from "../metrics/selection";
import type { Test, WaivedRun } from "../metrics/waived-run";
import { toolsOfGate } from "./metric";

/** Whether an exit code is the command's own, or how a shell or Windows says that it could not start or was killed. */
export function exitCodeKind(exitCode: number): "own" | "not-started" | "killed" {
  // 9009 is cmd.exe's 127.
  if ([126, 127, 9009].includes(exitCode)) return "not-started";
  const isSignal = exitCode > 128 && exitCode < 160;
  // An NTSTATUS error, such as 0xC0000005, or a breakpoint. cmd.exe and PowerShell show them as negative numbers.
  const isCrash = exitCode >>> 28 === 0xc || exitCode >>> 0 === 0x80000003;
  return isSignal || isCrash ? "killed" : "own";
}

/** Higher codes are those of a time-out, a command that could not start, or a signal, unless they count failures. */
export const canBeExplained = (exitCode: number): boolean => exitCode >= 1 && exitCode <= 123;

/** The metrics that judge failures, with the statuses that count against each. */
export const ON_FAILURES: Record<string, string[]> = {
  "totals.failed": ["failed"],
  "totals.broken": ["broken"],
  pass_rate: ["failed", "broken"],
  "changes.new_failures": ["failed", "broken"],
};

/** The same for findings and their levels. */
export const ON_FINDINGS: Record<string, string[]> = {
  "findings.count": ["error", "warning", "note", "none"],
  "findings.new": ["error", "warning", "note", "none"],
  "findings.errors": ["error"],
  "findings.warnings": ["warning"],
  "findings.notes": ["note"],
};

export const whyLeftToPolicy = ({ explained_by }: CheckRecord): string =>
  explained_by?.scans
    ? "Its findings explain the exit code, so the gates on findings decide."
    : "Its failing tests explain the exit code, so the gates on tests decide.";

/** Whether a verdict on a check's own reports leaves its exit code to the policy, whose gates on those do not fail. */
export const toleratesFailures = ({ gates }: Verdict, id: string): boolean =>
  gates.some(({ metric, status }) => metric === `check.${id}` && status === "pass") &&
  !gates.some(({ metric = "", status }) => (own(ON_FAILURES, metric) ?? own(ON_FINDINGS, metric)) && status === "fail");

/** Those that an exit code can be left to. A gate that may not apply answers for nothing. */
export const bindingGates = ({ gates }: Policy): Gate[] => gates.filter((gate) => mustHold(gate) && !gate.unless);

export function leftToPolicy(records: readonly CheckRecord[], policy: Policy, run: WaivedRun): Set<CheckRecord> {
  const blocking = bindingGates(policy);
  const judge = once(() => testsJudge(records, blocking, run));
  return new Set(records.filter((record) => isLeftToPolicy(record, blocking, run, judge)));
}

function isLeftToPolicy(record: CheckRecord, blocking: Gate[], run: WaivedRun, judge: () => TestsJudge): boolean {
  const { outcome, explained_by, exit_code = 1 } = record;
  if (outcome !== "fail" || !explained_by) return false;
  const { failed, broken, tests, scans } = explained_by;
  const mayBeTheirNumber = exit_code >= 1 && exit_code <= failed + broken;
  if (!canBeExplained(exit_code) && !mayBeTheirNumber) return false;
  if (scans) return attempt(() => findingsAreJudged(scans, blocking, run)) === true;
  const statuses = [...(failed > 0 ? ["failed"] : []), ...(broken > 0 ? ["broken"] : [])];
  return statuses.length > 0 && attempt(() => judge()(statuses, tests)) === true;
}

type TestsJudge = (statuses: string[], ids: string[] | undefined) => boolean;

/** Made once for a run, which may have thousands of exit codes. */
function testsJudge(records: readonly CheckRecord[], gates: Gate[], run: WaivedRun): TestsJudge {
  const judges = (status: string) => gates.filter(({ metric = "" }) => own(ON_FAILURES, metric)?.includes(status));
  const recorded = new Map(run.facts.tests.filter(isFailing).map(({ id, status }) => [id, status]));
  const wanted = new Set(records.flatMap(({ explained_by }) => explained_by?.tests ?? []));
  const byId = new Map(run.tests.filter(({ id }) => wanted.has(id)).map((test) => [test.id, test]));
  const keptBy = (some: Gate[], tests: readonly Test[]) =>
    new Set(
      some.flatMap(({ where, per }) =>
        selectTests(run, where, tests).filter((test) => !per || run.components?.has(run.components.ofTest(test))),
      ),
    );
  const ofTeam = gates.filter(isTeamGate);

  function areJudged(status: string, explaining: readonly Test[]): boolean {
    const ours = ofTeam.length > 0 ? [...keptBy(ofTeam, explaining)] : explaining;
    // A test that passed when it was tried again has no status to go by.
    const tests = ours.filter(({ id }) => (recorded.get(id) ?? status) === status);
    return judges(status).length + ofTeam.length > 0 && keptBy(judges(status), tests).size === tests.length;
  }

  const answers = new Map<string, boolean>();
  const failing = once(() => run.tests.filter((test) => recorded.has(test.id) && !isRunError(test)));
  const allAreJudged = (status: string) => getOrAdd(answers, status, () => areJudged(status, failing()));
  return (statuses, ids) => {
    const named = [...new Set(ids)].flatMap((id) => byId.get(id) ?? []);
    // A merge may have changed the ids, and packs of 0.1.0 have none.
    const takesAllFailing = !ids || run.manifest.merged_from !== undefined;
    return statuses.every((status) => areJudged(status, named) && (!takesAllFailing || allAreJudged(status)));
  };
}

/** What says whose a test is. A `where` on anything else, such as a name or a duration, hands no test to anyone. */
const OWNERSHIP_FIELDS = [
  "test.file",
  "test.suite",
  "test.report",
  "test.tags",
  "test.labels",
  "test.component",
  "test.owners",
];

/** A gate on the failures in one part of the project. The tests outside every such part are another team's. */
export const isTeamGate = ({ metric = "", where }: Gate): boolean =>
  own(ON_FAILURES, metric) !== undefined &&
  fieldsReadBy(where, TEST_SCOPE).some((field) => OWNERSHIP_FIELDS.includes(field));

function findingsAreJudged(hashes: string[], gates: Gate[], run: WaivedRun): boolean {
  const reports = run.facts.scans?.reports.filter(({ sha256 }) => hashes.includes(sha256)) ?? [];
  const findings: Finding[] = [...new Set(reports.flatMap((report) => report.findings))].sort(bySeverity);
  const judges = gates.filter(({ metric = "" }) => own(ON_FINDINGS, metric));
  const keptBy = (some: Gate[]) =>
    new Set(
      some.flatMap((gate) =>
        keptFindings(run, findings, gate.where, toolsOfGate(gate)).filter(
          (finding) => !gate.per || run.components?.has(run.components.ofFile(finding)),
        ),
      ),
    );
  // A linter exits on its worst findings, so a gate that counts only milder ones does not speak for it.
  const worst = findings[0]?.level ?? "";
  const counted = keptBy(judges.filter(({ metric = "" }) => own(ON_FINDINGS, metric)?.includes(worst)));
  return (
    findings.length > 0 &&
    keptBy(judges).size === findings.length &&
    findings.every((finding) => finding.level !== worst || counted.has(finding))
  );
}
