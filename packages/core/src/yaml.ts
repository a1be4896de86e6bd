import { type LoadOptions, load, YAMLException } from "js-yaml";
import { UsageError } from "./errors";
import { MAX_NESTING, MAX_VALUES, MAX_VALUES_PER_CHARACTER } from "./pack/limits";
import { hasMoreMarks } from "./pack/marks";
import { clip } from "./text";
import { expansionFault } from "./yaml/expansion";
import { CORE_SCHEMA } from "./yaml/schema";

/** From 1. */
export interface Position {
  line: number;
  column: number;
}

/** The message is the cause alone. The caller names the file. */
export class YamlError extends UsageError {
  override name = "YamlError";

  constructor(
    cause: string,
    readonly position?: Position,
  ) {
    super(cause, "Correct the YAML.");
  }
}

export const YAML_OPTIONS: LoadOptions & { maxDepth: number } = { schema: CORE_SCHEMA, maxDepth: MAX_NESTING };

/** One YAML 1.2 document, quickly and within limits; an empty one is null. Throws a `YamlError`. */
export function parseYaml(text: string, maxValues = MAX_VALUES): unknown {
  if (hasMoreMarks(text, "yaml", maxValues)) {
    throw new YamlError(`it has more than ${maxValues} lines, items and escapes`);
  }
  const value = loadDocument(text);
  if (text.includes("*") && text.includes("&")) {
    const fault = expansionFault(value, Math.min(maxValues, text.length * MAX_VALUES_PER_CHARACTER));
    if (fault) throw new YamlError(fault);
  }
  return value;
}

function loadDocument(text: string): unknown {
  try {
    return load(text, YAML_OPTIONS) ?? null;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { reason, mark } = error;
    const cause = reason.includes("maxDepth") ? `it nests deeper than ${MAX_NESTING} levels` : clip(reason, 200);
    throw new YamlError(cause, mark && { line: mark.line + 1, column: Math.max(mark.column, 0) + 1 });
  }
}
