import { CHECKS_CODES } from "./codes/checks";
import type { CodeEntry } from "./codes/entry";
import { GOLDEN_CODES } from "./codes/golden";
import { LINT_CODES } from "./codes/lint";
import { PACK_CODES } from "./codes/pack";
import { VERDICT_CODES } from "./codes/verdict";
import { VERIFY_CODES } from "./codes/verify";
import type { ShapeProblem } from "./shape";

const TABLE = { ...PACK_CODES, ...LINT_CODES, ...CHECKS_CODES, ...VERDICT_CODES, ...VERIFY_CODES, ...GOLDEN_CODES };

export type Code = keyof typeof TABLE;

/** Every code, with its meaning and remedy. docs/reference/codes.md is generated from it. */
export const CODES: Readonly<Record<Code, CodeEntry>> = TABLE;

export interface Diagnostic {
  code: Code;
  severity: "error" | "warning";
  /** The file: a path in the pack, or a policy's source. */
  location: string;
  message: string;
  hint?: string;
  /** From 1. */
  line?: number;
  column?: number;
  /** How many characters of that line are at fault. */
  length?: number;
}

/** A fault in a parsed document, placed by path. Whoever holds the text turns that into a line and column. */
export interface Problem extends ShapeProblem {
  code: Code;
  /** The part of the string at `path` that is at fault. */
  span?: { start: number; end: number };
}

export function diagnostic(
  code: Code,
  location: string,
  message: string,
  { hint, ...position }: Pick<Diagnostic, "hint" | "line" | "column" | "length"> = {},
): Diagnostic {
  const { warning, remedy } = CODES[code];
  return { code, severity: warning ? "warning" : "error", location, message, hint: hint ?? remedy, ...position };
}

export const diagnosticText = ({ location, line, message, code }: Diagnostic): string =>
  `${location}${line ? `:${line}` : ""}: ${message} (${code})`;

export const isError = ({ code }: { code: Code }): boolean => !CODES[code].warning;
