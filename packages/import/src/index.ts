export { keepAttachments, keepsFailing, nameKeyOf, runsOfTests, type TestRuns } from "./attempts";
export { type FoundReport, findReports, kindOfFile } from "./find-reports";
export {
  type ImportedRun,
  type ImportOptions,
  importChecks,
  importReports,
  type ReportReader,
  reportReader,
} from "./import-reports";
export { fileOf, search } from "./inputs/search";
export type { ReportFile, ReportOwner } from "./read-file";
export type { RanCheck } from "./run/checks";
export {
  failureCodesOf,
  isFailureCode,
  missesThreshold,
  notExplainedBy,
  passedOverCrash,
  printsUnhandledErrors,
} from "./run/failure-codes";
export type { ImportSummary } from "./summary";
