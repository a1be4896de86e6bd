// How each runner ended, as the pack's checks.

import {
  type CheckRecord,
  exitCodeKind,
  groupedBy,
  isFailing,
  isRunError,
  type Mask,
  type MutationRun,
} from "@evidence/core/internal";
import type { ExitCode } from "../inputs/exit-codes";
import { shownPath } from "../inputs/walk";
import type { ReadReport, ReportFile, ReportOwner } from "../read-file";
import { failureCodesOf, isFailureCode, notExplainedBy } from "./failure-codes";

/** A check that the caller ran. */
export interface RanCheck {
  record: CheckRecord;
  reports: readonly ReportFile[];
  /** Its exit code is one that failing tests or findings can explain. */
  explainable: boolean;
  mutation?: MutationRun;
}

/** The records for the pack, and the reports whose runner's exit code is known. */
export function recordChecks(
  ran: readonly RanCheck[],
  exitCodes: readonly ExitCode[],
  reports: readonly ReadReport[],
  cwd: string,
  mask: Mask,
  ownerOf?: (path: string) => ReportOwner | undefined,
) {
  const reportAt = new Map(
    reports.flatMap((report) => [...report.files, ...report.copies].map((file) => [file, report] as const)),
  );
  const reportsAt = (files: readonly ReportFile[]) => [...new Set(files.flatMap((file) => reportAt.get(file) ?? []))];
  const checks = [...ran, ...withOwnIds(exitCodes.map((exitCode) => checkOf(exitCode, cwd, mask, ownerOf)))];
  const covered = new Set(checks.flatMap((check) => check.reports));
  return {
    records: checks.map(({ record, reports: files, explainable }): CheckRecord => {
      const explained_by = explainable && record.outcome === "fail" ? explanationIn(reportsAt(files)) : undefined;
      const components = [
        ...new Set([...(record.components ?? []), ...files.flatMap(({ owner }) => owner?.name ?? [])]),
      ];
      return { ...record, ...(explained_by && { explained_by }), ...(components.length > 0 && { components }) };
    }),
    confirmed: new Set(reports.filter(({ files, copies }) => [...files, ...copies].every((file) => covered.has(file)))),
  };
}

function explanationIn(reports: readonly ReadReport[]): CheckRecord["explained_by"] {
  if (!reports.some(({ format }) => format.kind === "tests")) {
    const scans = reports.filter(({ report }) => report.findings.length > 0).map(({ sha256 }) => sha256);
    const isWhole = reports.every(({ report }) => report.incomplete === undefined);
    return scans.length > 0 && isWhole ? { failed: 0, broken: 0, scans } : undefined;
  }
  const failing = reports.flatMap(({ report }) => report.tests.filter(isFailing));
  if (failing.length === 0 || failing.some(isRunError)) return undefined;
  const failed = failing.filter(({ status }) => status === "failed").length;
  return { failed, broken: failing.length - failed, tests: [...new Set(failing.map(({ id }) => id))].sort() };
}

function checkOf(
  { code, file, covers }: ExitCode,
  cwd: string,
  mask: Mask,
  ownerOf?: (path: string) => ReportOwner | undefined,
): RanCheck {
  // A runner that crashed leaves only this file to say whose it was.
  const owner = file && covers.length === 0 ? ownerOf?.(shownPath(file, cwd)) : undefined;
  const path = file && mask(shownPath(file, cwd));
  const slug = path
    ?.replace(/[./]?exit-code$/, "")
    .replace(/[^\w-]+/g, ".")
    .slice(-100)
    .replace(/^\.+/, "");
  const failureCodes = failureCodesOf(covers);
  return {
    record: {
      id: slug ? `exit-code.${slug}` : "exit-code",
      required: true,
      ...outcomeOf(code, covers.length > 0, failureCodes, path),
      exit_code: code,
      ...(owner && { components: [owner.name] }),
    },
    reports: covers,
    explainable: isFailureCode(code, failureCodes),
  };
}

function outcomeOf(
  code: number,
  coversReports: boolean,
  failureCodes: number[] | undefined,
  path: string | undefined,
): Pick<CheckRecord, "outcome" | "reason" | "starved"> {
  const reason = `the runner exited with ${code}${path ? ` (${path})` : ""}`;
  if (!coversReports) {
    const withoutReport = `${reason}, and left no report`;
    return code === 0
      ? { outcome: "inconclusive", reason: withoutReport }
      : { outcome: "fail", reason: withoutReport, starved: true };
  }
  if (code === 0) return { outcome: "pass" };
  // 130 may be a number of failures, and is then no signal.
  if (failureCodes?.includes(code)) return { outcome: "fail", reason };
  if (exitCodeKind(code) !== "own") return { outcome: "inconclusive", reason };
  return { outcome: "fail", reason: failureCodes ? `${reason}, ${notExplainedBy(failureCodes)}` : reason };
}

/** Two paths may have one slug. */
const withOwnIds = (checks: RanCheck[]): RanCheck[] =>
  [...groupedBy(checks, ({ record }) => record.id)].flatMap((sameId) =>
    sameId.map((check, index) =>
      index > 0 ? { ...check, record: { ...check.record, id: `${check.record.id}-${index + 1}` } } : check,
    ),
  );
