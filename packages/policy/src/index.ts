export type { Diagnostic } from "@evidence/core/diagnostic";
export type { Catalog } from "@evidence/core/generated/catalog";
export type { Policy } from "@evidence/core/policy";
export { PolicyUsageError } from "@evidence/core/policy-error";
export { lintCatalog, loadCatalog } from "./catalog";
export { lintPolicy, loadPolicies, loadPolicy, type PolicyInput } from "./load";
