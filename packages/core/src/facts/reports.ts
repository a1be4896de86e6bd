import { sum } from "../base/folds";
import { type IndexedReport, isReportIndex, type ReportIndex } from "../base/generated/report-index";
import { canonicalJson } from "../base/hash";
import type { Loaded } from "../base/pack";
import { numberedTwins } from "../base/text";
import { groupedBy } from "../base/values";
import type { EvidenceKind } from "./kind";

export interface ReportFacts {
  /** How many test reports were imported. */
  reportCount: Loaded<number>;
  /** Each test report once, however many packs had it. It names only its first file: Allure has one for each test. */
  testReports?: readonly IndexedReport[];
}

/** The same bytes under other labels, or in another component, are another report. */
export const keyOfReport = ({ sha256, labels, component = "" }: IndexedReport): string =>
  sha256 + canonicalJson(labels) + component;

/** One shard that arrived twice does not stand in for another that was lost. */
function distinctTestReports(indexes: readonly ReportIndex[]): IndexedReport[] {
  const reports = indexes.flatMap(({ reports }) => reports).filter(({ kind, attempt }) => kind === "tests" && !attempt);
  return [...groupedBy(reports, keyOfReport)].map((copies) => ({
    ...copies[0],
    files: copies[0].files.slice(0, 1),
    shards: Math.max(
      numberedTwins(copies.map(({ files: [name = ""] }) => name)),
      ...copies.map(({ shards = 1 }) => shards),
    ),
    confirmed: copies.every(({ confirmed }) => confirmed),
  }));
}

export const countOfReports = (reports: readonly IndexedReport[]) => sum(reports.map(({ shards = 1 }) => shards));

export const isUnconfirmed = ({ confirmed }: IndexedReport) => !confirmed;

export const unconfirmedReports = ({ testReports = [] }: ReportFacts): number =>
  countOfReports(testReports.filter(isUnconfirmed));

export const REPORTS: EvidenceKind<ReportIndex, ReportFacts> = {
  path: "reports/evidence-index.json",
  versionKey: "evidence_reports",
  validator: () => isReportIndex,
  entries: { report: "tests", key: "reports", of: ({ testReports = [] }) => testReports },
  unite(copies) {
    if (copies.state !== "read") return { reportCount: copies };
    const testReports = distinctTestReports(copies.value);
    return { reportCount: { state: "read", value: countOfReports(testReports) }, testReports };
  },
};

export const isImported = ({ reportCount }: ReportFacts): boolean => reportCount.state === "read";
