import {
  type ASTNode,
  TypeError as CelTypeError,
  EvaluationError,
  ParseError,
  type ParseResult,
} from "@marcbachmann/cel-js";
import { messageOf } from "../errors";
import { didYouMean, quotedList } from "../suggest";
import { clip } from "../text";
import { environmentOf, type ScopeName, VARIABLES } from "./environment";
import { MAX_DEPTH, MAX_NODES } from "./limits";
import { placeTolls } from "./meter";
import { type References, referencesOf } from "./references";
import { renameCalls, withWrittenNames } from "./replacements";

export interface Expression extends References {
  source: string;
  ast: ASTNode;
  /** Unmetered: call it only through `evaluatorOf`. */
  program: ParseResult;
}

export interface Flaw {
  kind: "syntax" | "type" | "suspect";
  message: string;
  hint?: string;
  span?: { start: number; end: number };
}

const isCelError = (error: unknown) =>
  error instanceof ParseError || error instanceof CelTypeError || error instanceof EvaluationError;

/** One line, without the excerpt that cel-js appends. */
export const summaryOf = (error: unknown): string =>
  clip(withWrittenNames(isCelError(error) ? error.summary : messageOf(error)), 300);

export function compile(source: string, scope: ScopeName): Expression | Flaw {
  let program: ParseResult;
  try {
    program = environmentOf(scope).parse(source);
  } catch (error) {
    if (error instanceof ParseError && error.code !== "limit_exceeded") {
      return { kind: "syntax", message: summaryOf(error), span: error.range };
    }
    const hint = `An expression may have ${MAX_NODES} nodes and depth ${MAX_DEPTH}. Split it into several gates.`;
    return { kind: "syntax", message: "the expression is too large", hint };
  }
  renameCalls(program.ast);
  const { error } = program.check();
  if (error) return { kind: "type", message: summaryOf(error), span: error.range, hint: hintFor(error, source, scope) };
  placeTolls(program.ast);
  return { source, ast: program.ast, program, ...referencesOf(program.ast) };
}

function hintFor({ code, range, summary }: ParseError | CelTypeError, source: string, scope: ScopeName) {
  const names = Object.keys(VARIABLES[scope]);
  if (code === "unknown_variable") {
    const guess = didYouMean(source.slice(range?.start, range?.end), names);
    return `${guess ? `${guess} ` : ""}The variables here are ${quotedList(names)}.`;
  }
  const mixesNumbers = /\bint\b.*\bdouble\b|\bdouble\b.*\bint\b/.test(summary);
  return mixesNumbers ? "Ints and doubles do not mix: convert with `double(…)`, or write `1.0` for `1`." : undefined;
}
