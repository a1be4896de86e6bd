import { MAX_NESTING } from "../pack/limits";

/** An alias repeats a long string at no cost to the file, so its length counts too. */
const CHARACTERS_PER_VALUE = 64;

/** Why `root` cannot be walked as a tree of at most `limit` values, if it cannot. The walk stops at the limit. */
export function expansionFault(root: unknown, limit: number): string | undefined {
  const ancestors = new Set<unknown>();
  let left = limit;

  function visit(value: unknown): string | undefined {
    left -= typeof value === "string" ? 1 + Math.floor(value.length / CHARACTERS_PER_VALUE) : 1;
    if (left < 0) return `its aliases expand it past ${limit} values`;
    if (typeof value !== "object" || value === null) return undefined;
    if (ancestors.has(value)) return "an alias refers to a value that contains it";
    if (ancestors.size >= MAX_NESTING) return `its aliases nest it deeper than ${MAX_NESTING} levels`;
    ancestors.add(value);
    for (const child of Object.values(value)) {
      const fault = visit(child);
      if (fault) return fault;
    }
    ancestors.delete(value);
    return undefined;
  }

  return visit(root);
}
