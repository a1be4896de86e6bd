import { MAX_NESTING } from "./pack/limits";

/** `JSON.parse`, but what it gives is shallow enough to walk by recursion. Throws a `SyntaxError`. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (nestsTooDeep(value, 0)) throw new SyntaxError(`it nests deeper than ${MAX_NESTING} levels`);
  return value;
}

function nestsTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  const children = Array.isArray(value) ? value : Object.values(value);
  return depth >= MAX_NESTING || children.some((child) => nestsTooDeep(child, depth + 1));
}
