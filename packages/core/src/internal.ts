// What the other packages of this workspace use. It is not published, so nothing here is a promise.

export type { ASTNode } from "@marcbachmann/cel-js";
export { ComponentMap, globsOf } from "./base/component-map";
export { cyclesIn } from "./base/cycles";
export * from "./base/decode";
export * from "./base/diagnostic";
export * from "./base/errors";
export { percentile, sum } from "./base/folds";
export { isContained, parseTime } from "./base/formats";
export { type Catalog, isCatalog } from "./base/generated/catalog";
export type { Change, ChangedFile, ChangeSyntax, Edit, WeakenedTest } from "./base/generated/change";
export type { CheckRecord, CheckRecords } from "./base/generated/check-records";
export type { StoredComponents } from "./base/generated/components";
export type { StoredCoverage } from "./base/generated/coverage";
export type { FailureIndex, FailureRow } from "./base/generated/failure-index";
export type { StoredFinding, StoredFindings, ToolRun } from "./base/generated/findings";
export {
  type GateExplanation,
  type GateVerdict,
  isJudgement,
  type Judgement,
  type Offender,
  type Offenders,
  type Verdict,
  type VerdictError,
  type WaiverVerdict,
} from "./base/generated/judgement";
export type { Mutant, MutationRun, StoredMutants } from "./base/generated/mutants";
export type { Gate, PolicyDocument, Waiver } from "./base/generated/policy";
export type { IndexedReport, ReportIndex } from "./base/generated/report-index";
export { isResult, type Result, type Status, type Step } from "./base/generated/result";
export { isRun, type Run, type StoredMetric, type Totals } from "./base/generated/run";
export { isTestDetails, type TestAttachment, type TestDetails, type TestError } from "./base/generated/test-details";
export type { TraceEvent } from "./base/generated/trace-event";
export { type Approval, isVerdict } from "./base/generated/verdict";
export {
  compileGlob,
  exceptedBy,
  includedBy,
  normalizedGlob,
  type PathTest,
  pathMatcher,
  pathSelector,
  refuseSlowGlob,
  splitGlob,
} from "./base/glob";
export * from "./base/hash";
export { LineSet, linesFrom } from "./base/line-set";
export * from "./base/mask";
export * from "./base/options";
export { areOwners, type OwnerRule, type Owners } from "./base/owners";
export {
  CATALOG_SNAPSHOT_PATH,
  type CatalogSnapshot,
  CONTRACT,
  type FailureNote,
  type Loaded,
  mapLoaded,
  type Parsed,
  type Profile,
  SUITE_LOG_PREFIX,
  type TestFacts,
  type ValidationReport,
} from "./base/pack";
export { base64Of, unpacked } from "./base/packed";
export { documentOf, type Policy, type PolicyProblems, PolicyUsageError, stopsJudging } from "./base/policy";
export { type Path, pathText, type ShapeProblem, shapeProblems, shown, under, type Validator } from "./base/shape";
export * from "./base/shorten";
export {
  blockersOf,
  combinedExitCode,
  combinedResult,
  GATE_STATUSES,
  type GateStatus,
  mustHold,
  overriddenIn,
  statusIfUnmet,
  stopsPass,
  VERDICT_RESULTS,
  type VerdictResult,
} from "./base/statuses";
export * from "./base/suggest";
export {
  hasRun,
  isFailing,
  isRunError,
  labelledTitleOf,
  labelsOf,
  legOf,
  placeOf,
  RUN_ERROR_TAG,
  STATUSES,
  titleOf,
  wentWrong,
} from "./base/tests";
export * from "./base/text";
export type { Traced } from "./base/traced";
export {
  byCodeUnit,
  distinctBy,
  fieldsOf,
  getOrAdd,
  groupedBy,
  indexedBy,
  isRecord,
  once,
  own,
  tryJson,
  unpaired,
  valueAt,
} from "./base/values";
export * from "./base/version";
export { accessOf, calleeOf, literalText, nodesOf } from "./cel/ast";
export { compile, metricArguments } from "./cel/compile";
export { type ContextInput, PACK_SCOPE, SYNTAX_PARTS, type SyntaxPart, TEST_SCOPE } from "./cel/scopes";
export { readNoSyntax } from "./earlier-releases/change";
export * from "./earlier-releases/history";
export * from "./earlier-releases/judgement";
export * from "./earlier-releases/loop";
export * from "./earlier-releases/replay";
export * from "./facts/base-runs";
export { checksCarried, kindsReported, partsOf } from "./facts/carried";
export { addedLines, addsAnyOf, CHANGE, ChangeIndex, digestOfChange, lastUpTo } from "./facts/change";
export { CHECKS, checksOf } from "./facts/checks";
export { COMPONENTS, componentsOf } from "./facts/components";
export { COVERAGE, linesOfAll, type SourceCoverage, sourcesIn, UnitedCoverage } from "./facts/coverage";
export { buildFacts, type PackFacts } from "./facts/facts";
export { byUrgency, distinctFindings, FINDINGS, type Finding, findingsIn, messageWithoutLines } from "./facts/findings";
export {
  BOTH,
  digestOfHistory,
  FAILED,
  type History,
  identitiesOf,
  PASSED,
  type PastRun,
  type Results,
  resultsOf,
} from "./facts/history";
export { unpackAnswers } from "./facts/history-answers";
export { HistoryIndex, medianDuration, ResultTable } from "./facts/history-index";
export * from "./facts/hits";
export { digestOfName, type Identified, type Identity, identify, KEY_VERSION } from "./facts/identity";
export { Components } from "./facts/in-components";
export { pathsOfCopies, readCopies, readCopy } from "./facts/kind";
export { EVIDENCE_KINDS } from "./facts/kinds";
export { MUTANTS, mutationIn, quotedCode, sentenceOf } from "./facts/mutants";
export { forEachKey, goneSince, Matcher } from "./facts/pair-identities";
export { pairTests } from "./facts/pair-tests";
export * from "./facts/read-facts";
export { keyOfReport, REPORTS } from "./facts/reports";
export { lineCoverageOf, type RunSummary, summaryOfRun } from "./facts/run-summary";
export {
  bindingGates,
  canBeExplained,
  exitCodeKind,
  isTeamGate,
  ON_FAILURES,
  ON_FINDINGS,
  toleratesFailures,
} from "./gates/exit-code";
export type { KnownCatalog } from "./gates/kind";
export { gateIdsOf } from "./gates/per-component";
export { reportsReadBy } from "./gates/reports-read";
export { thresholdsOf } from "./gates/threshold";
export { type Catalogs, utcTime } from "./judge/arguments";
export { type Context, changedLinesOf, changeFor, contextNeeds, newFailuresOf } from "./judge/context";
export * from "./judge/default-policy";
export { type AllFailures, examine, examineFully } from "./judge/examine";
export { contradictedTest } from "./judge/kept-history";
export * from "./judge/lint";
export { claimedTwice, emptyComponents, matchesNothing } from "./judge/lint-components";
export { unknownOwners } from "./judge/lint-names";
export * from "./judge/measure";
export { decidesOnExitCodes, ignoringMissingExitCode, lacksExitCode } from "./judge/missing-exit-code";
export { type Coverage, type Overview, overviewOf } from "./judge/overview";
export { withOwners } from "./judge/owned";
export { type Rules, rulesRecord, uncomparedRulesRecord } from "./judge/rules";
export { requireUsable } from "./judge/usable";
export { assembleVerdict, verdictFileName } from "./judge/verdict";
export { matchesGlob } from "./judge/waivers";
export { type ChangedLines, tallyOfChanged } from "./metrics/changed-lines";
export { FINDING_SCOPE } from "./metrics/findings";
export { findMetric } from "./metrics/lookup";
export { isNumeric, typeFault } from "./metrics/metric";
export { type Test, totalsOf } from "./metrics/waived-run";
export * from "./read/catalog";
export { bytesSource } from "./read/container/byte-source";
export { sha256Of } from "./read/container/checksums";
export * from "./read/container/container";
export { ContainerError, WHOLE_PACK } from "./read/container/error";
export { type FileIndex, FileTree, normalName } from "./read/container/file-tree";
export * from "./read/container/memory";
export { openZip } from "./read/container/zip";
export { MAX_EXCESS_READ_BYTES, MAX_NOTE_LENGTH, MAX_READ_BYTES, mebibytes, USUAL_INFLATION } from "./read/limits";
export { namedFiles } from "./read/pack/data-files";
export { type Document, readDocument, withShape } from "./read/pack/document";
export { textsOfFailure } from "./read/pack/failures";
export * from "./read/pack/inspection";
export { EVERY_TEST, resultPath, sourceLabel, testFolder } from "./read/pack/paths";
export type { OnProgress } from "./read/pack/results";
export { checkL0, validatePack } from "./read/pack/validate";
export { locator } from "./read/yaml/locate";
export { parseYaml, parseYamlFile, YamlError, yamlOptions } from "./read/yaml/parse";
export * from "./read/yaml/schema";
export { differenceText, firstDifference } from "./trace/difference";
export * from "./trace/error";
export * from "./trace/events";
export { openTrace, requireSameEvents } from "./trace/materialize";
