import type { Catalog } from "./generated/catalog";
import type { Policy } from "./policy";

export const EVERY_TEST = "tests/*/";

/** Judging has the results already, so this name is never loaded. */
export const EVERY_RESULT = `${EVERY_TEST}result.yaml`;

/** The data files that a catalog and policies need, as written: a path from the root, or an `over` pattern. */
export function namedFiles(catalog: Catalog | undefined, policies: readonly Policy[]): string[] {
  const verifiers = Object.values(catalog?.metrics ?? {}).map(({ verify }) => verify);
  const names = [...verifiers, ...policies.flatMap(({ gates }) => gates)].flatMap((user) =>
    typeof user === "string" ? [] : (user.file ?? user.over ?? []),
  );
  return [...new Set(names)].filter((name) => name !== EVERY_RESULT);
}
