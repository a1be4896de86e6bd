import { checkCatalog } from "@evidence/core/catalog/check";
import type { Diagnostic } from "@evidence/core/diagnostic";
import type { Catalog } from "@evidence/core/generated/catalog";
import { PolicyUsageError } from "@evidence/core/policy-error";
import { type Content, readDocument } from "./document";

/** `catalog` is null if there is any problem. */
export function lintCatalog(
  text: Content,
  { source = "catalog" }: { source?: string } = {},
): { catalog: Catalog | null; diagnostics: Diagnostic[] } {
  const document = readDocument(text, source, "catalog.parse");
  const { catalog, problems } = checkCatalog(document.value);
  return { catalog, diagnostics: document.diagnose(() => problems) };
}

/** Throws `PolicyUsageError` if there is any problem. */
export function loadCatalog(text: Content, { source = "catalog" }: { source?: string } = {}): Catalog {
  const { catalog, diagnostics } = lintCatalog(text, { source });
  if (!catalog) throw new PolicyUsageError([{ source, diagnostics }]);
  return catalog;
}
