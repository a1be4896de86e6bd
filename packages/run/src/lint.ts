// What the lints of several kinds of check share.
import { type Path, type Problem, shown } from "@evidence/core/internal";
import { parseTimeout, TIMEOUT_HINT } from "@evidence/host";
import { MAX_GLOB_LENGTH } from "./limits";

/** The value may have any shape, or be missing: the schema reports that. */
export type Lint = (value: unknown, path: Path) => Problem[];

export interface TextAt {
  text: string;
  path: Path;
}

/** The value if it is a string, or the strings in it if it is a list. */
export function textsIn(value: unknown, path: Path): TextAt[] {
  if (Array.isArray(value))
    return value.flatMap((item, index) => (isText(item) ? { text: item, path: [...path, index] } : []));
  return isText(value) ? [{ text: value, path }] : [];
}

const isText = (value: unknown): value is string => typeof value === "string" && value !== "";

export function lintEachText(problemOf: (text: string) => Omit<Problem, "path"> | undefined): Lint {
  return (value, at) =>
    textsIn(value, at).flatMap(({ text, path }) => {
      const problem = problemOf(text);
      return problem ? { ...problem, path } : [];
    });
}

export const lintGlobs: Lint = lintEachText((text) => {
  if (text.length <= MAX_GLOB_LENGTH && !/^!*\s*$|\0/.test(text)) return undefined;
  const hint = `Write a path or a glob of at most ${MAX_GLOB_LENGTH} characters.`;
  return { code: "checks.schema", message: `${shown(text)} is not a glob`, hint };
});

export const lintTimeout: Lint = (value, path) => {
  if ((typeof value !== "string" && typeof value !== "number") || parseTimeout(String(value))) return [];
  return [{ code: "checks.schema", path, message: `${shown(value)} is not a time-out`, hint: TIMEOUT_HINT }];
};

export const lintCommand = lintEachText((text) => {
  if (/^[ \t]*[^\s#]/m.test(text) && !text.includes("\0")) return undefined;
  return { code: "checks.schema", message: `${shown(text)} is not a command` };
});
