export type { Catalog, Diagnostic, Judgement, PackFacts, Policy, ValidationReport, Verdict } from "@evidence/core";
export {
  CATALOG_SNAPSHOT_PATH,
  CORE_CATALOG,
  combinedExitCode,
  EVALUATOR,
  examine,
  materialize,
  PolicyUsageError,
  UsageError,
  verdictFileName,
} from "@evidence/core";
export { loadPackFacts, validate } from "@evidence/core/node";
export { lintCatalog, loadCatalog } from "@evidence/policy";
export { judge, lintPolicy, loadPolicies, loadPolicy, verdict } from "./library";
export { writeVerdicts } from "./write-verdicts";
