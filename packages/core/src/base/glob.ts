// What a pattern means, wherever it is written. Paths have forward slashes.
import picomatch from "picomatch";
import { UsageError } from "./errors";
import { shown } from "./shape";
import { getOrAdd } from "./values";

export type PathTest = (path: string) => boolean;

/** Nearly all of a monorepo's thousands of globs, which need no regular expression. */
const PLAIN_FOLDER = /^(\w[\w./@-]*)(?:\/\*\*)?$/;

/** Tests whether a path matches one of the patterns, or is under a folder that does. */
export function pathMatcher(patterns: readonly string[]): PathTest {
  const tests = patterns.map(normalizedGlob).flatMap((glob): PathTest[] => {
    const [, folder] = PLAIN_FOLDER.exec(glob) ?? [];
    if (folder === undefined) return [compileGlob(glob), compileGlob(`${glob}/**`)];
    return [(path) => path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/")];
  });
  return (path) => tests.some((matches) => matches(path));
}

/** The same, but a glob that starts with `!` leaves files out. */
export function pathSelector(globs: readonly string[]): PathTest {
  const [isIncluded, isExcepted] = [pathMatcher(includedBy(globs)), pathMatcher(exceptedBy(globs))];
  return (path) => isIncluded(path) && !isExcepted(path);
}

/** The globs that do not start with `!`. */
export const includedBy = (globs: readonly string[]): string[] => globs.filter((glob) => !glob.startsWith("!"));

/** The others, without the `!`. */
export const exceptedBy = (globs: readonly string[]): string[] =>
  globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));

/** A normalized glob, as the path that it starts with and the rest. */
export function splitGlob(glob: string): { base: string; rest: string } {
  const { base, glob: rest } = picomatch.scan(glob);
  return { base: base.replace(/\\(.)/g, "$1"), rest };
}

/** Files values under the folders that their globs start with, so that a path is tested against few of thousands. */
export class GlobIndex<T> {
  readonly #byFolder = new Map<string, T[]>();

  add(glob: string, value: T): void {
    const { base } = splitGlob(normalizedGlob(glob));
    getOrAdd(this.#byFolder, base.replace(/\/$/, ""), () => []).push(value);
  }

  /** Those that may match, the deepest folder's first. */
  near(path: string): T[] {
    const found: T[] = [];
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1))
      found.push(...(this.#byFolder.get(path.slice(0, end)) ?? []));
    return found.concat(this.#byFolder.get("") ?? []);
  }
}

/** Matching backtracks, and each wildcard multiplies the time that it can take by the length of a name. */
const MOST_WILDCARDS = 5;

/** Throws a `UsageError` if it could take too long. */
export function refuseSlowGlob(glob: string): void {
  const names = glob.split(/[/,|]/);
  const counts = [
    names.filter((name) => name === "**").length,
    ...names.map((name) => name.match(/\*+/g)?.length ?? 0),
  ];
  if (counts.every((count) => count <= MOST_WILDCARDS)) return;
  const hint = `A name may have ${MOST_WILDCARDS} \`*\`, and a path ${MOST_WILDCARDS} \`**\`. Use fewer, or several patterns.`;
  throw new UsageError(`the pattern ${shown(glob)} has too many wildcards`, hint);
}

/** Takes a normalized glob. */
export function compileGlob(glob: string): PathTest {
  refuseSlowGlob(glob);
  const regex = picomatch.makeRe(glob, { dot: true, windows: false, flags: "s" });
  return (path) => path === glob || (path !== "" && regex.test(path));
}

export const normalizedGlob = (pattern: string): string =>
  escapeParentheses(pattern.replace(/(?<=.)\/+$/, "").replace(/\*{3,}/g, "*"));

/** `app/(shop)` is a name. Parentheses group only in `(a|b)`, or after one of `@?*+!`. */
function escapeParentheses(pattern: string): string {
  const groups: boolean[] = [];
  return pattern.replace(/\\.|\[[^\]/]+\]|[@?*+!]\(|\((?=[^()]*\|)()|[()]/g, (token, beforeChoices) => {
    if (token === ")") return groups.pop() ? token : "\\)";
    if (token.startsWith("\\") || token.startsWith("[")) return token;
    const isGroup = token !== "(" || beforeChoices !== undefined;
    groups.push(isGroup);
    return isGroup ? token : "\\(";
  });
}
