import type { PackFacts } from "@evidence/core/facts";
import type { Policy } from "@evidence/core/policy";
import { isUserFixable } from "@evidence/core/system-errors";
import { loadCatalog } from "@evidence/policy/catalog";
import { inlineFacts } from "@evidence/policy/golden/inline-pack";
import type { RunSource } from "@evidence/policy/golden/run-source";
import { readWritten } from "../files";
import { openInput } from "../input";

export async function storedFacts(inputs: readonly string[], policies: readonly Policy[]): Promise<PackFacts> {
  const input = await openInput(inputs, { policies });
  await input.close();
  return input.facts;
}

/** @param locate gives the path of a file that the case names. */
export function factsOf(
  { input, catalog, ...inline }: RunSource,
  policies: readonly Policy[],
  locate: (path: string) => string,
): Promise<PackFacts> {
  if (input !== undefined) return storedFacts([input].flat().map(locate), policies);
  return inlineFacts(
    { ...inline, catalog: typeof catalog === "string" ? catalogAt(locate(catalog)) : catalog },
    policies,
  );
}

const catalogAt = (source: string) => ({ ...loadCatalog(readWritten(source, "the catalog"), { source }) });

/** What to show in the row of a run that cannot be judged. A bug of ours is thrown again. */
export function rowError(error: unknown): string {
  if (isUserFixable(error)) return error.message;
  throw error;
}
