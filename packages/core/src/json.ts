import { MAX_NESTING, MAX_VALUES } from "./pack/limits";
import { hasMoreMarks } from "./pack/marks";

/** `JSON.parse`, within the limits that YAML has. Throws a `SyntaxError`. */
export function parseJson(text: string): unknown {
  if (hasMoreMarks(text, "json", MAX_VALUES)) throw new SyntaxError(`it has more than ${MAX_VALUES} maps and lists`);
  const value: unknown = JSON.parse(text);
  if (nestsTooDeep(value, 0)) throw new SyntaxError(`it nests deeper than ${MAX_NESTING} levels`);
  return value;
}

function nestsTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  const children = Array.isArray(value) ? value : Object.values(value);
  return depth >= MAX_NESTING || children.some((child) => nestsTooDeep(child, depth + 1));
}
