import type { Problem } from "../diagnostic";
import { type Catalog, isCatalog } from "../generated/catalog";
import { shapeProblems } from "../shape";

/** `catalog` is null if there is any problem. */
export function checkCatalog(value: unknown): { catalog: Catalog | null; problems: Problem[] } {
  const problems = shapeProblems(isCatalog, value).map((problem): Problem => ({ code: "catalog.schema", ...problem }));
  return { catalog: isCatalog(value) ? value : null, problems };
}
