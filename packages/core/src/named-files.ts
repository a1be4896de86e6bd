import type { Catalog } from "./generated/catalog";
import type { Policy } from "./policy";

export const EVERY_TEST = "tests/*/";

/** An aggregate has the results already. Only a schema gate loads them, to see each as it was written. */
export const EVERY_RESULT = `${EVERY_TEST}result.yaml`;

/** The data files that a catalog and policies need, as written: a path from the root, or an `over` pattern. */
export function namedFiles(catalog: Catalog | undefined, policies: readonly Policy[]): string[] {
  const verifiers = Object.values(catalog?.metrics ?? {}).map(({ verify }) => verify);
  const namesOf = (user: string | { file?: string; over?: string }) =>
    typeof user === "string" ? [] : (user.file ?? user.over ?? []);
  const ofMetrics = verifiers.flatMap(namesOf).filter((name) => name !== EVERY_RESULT);
  return [...new Set([...ofMetrics, ...policies.flatMap(({ gates }) => gates.flatMap(namesOf))])];
}
