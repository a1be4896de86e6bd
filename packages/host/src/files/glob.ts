// Patterns, as they are typed on this machine.
import { resolve } from "node:path";
import {
  compileGlob,
  normalizedGlob,
  type PathTest,
  pathMatcher,
  pathSelector,
  splitGlob,
} from "@evidence/core/internal";
import { exists, pathFrom, slashed } from "./paths";

export interface Glob {
  /** The absolute path that the search starts at. */
  root: string;
  /** How many levels below `root` a match can be. It is 0 for a plain path, which matches `root` itself. */
  depth: number;
  /** The part of the pattern that comes after `root`. */
  rest: string;
  /** Takes a path from `root`. */
  matches(path: string): boolean;
}

/** A name such as `app/[id].ts` stands for itself if there is such a file. */
export function parseGlob(pattern: string, cwd: string): Glob {
  const plainPath = (root: string) => ({ root, depth: 0, rest: "", matches: () => false });
  if (exists(resolve(cwd, pattern))) return plainPath(resolve(cwd, pattern));
  const { base, rest: glob } = splitGlob(normalized(pattern));
  const root = resolve(cwd, base);
  if (!glob) return plainPath(root);
  const depth = glob.includes("**") ? Number.POSITIVE_INFINITY : glob.split("/").length;
  return { root, depth, rest: glob, matches: compileGlob(glob) };
}

export const matcher = (patterns: readonly string[]): PathTest => pathMatcher(patterns.map(portable));

export const selector = (globs: readonly string[]): PathTest => pathSelector(globs.map(portable));

/** A pattern matches a path from `cwd`, or from the input that it is in; one with no slash matches a name anywhere. */
export function excluder(patterns: readonly string[], cwd: string): (path: string, input: string) => boolean {
  if (patterns.length === 0) return () => false;
  const plainPaths = new Set(patterns.map((pattern) => resolve(cwd, pattern)));
  const globs = patterns.filter(Boolean).map(normalized);
  const tests = globs.flatMap((glob) => (glob.includes("/") ? [glob] : [glob, `**/${glob}`])).map(compileGlob);
  return (path, input) =>
    plainPaths.has(path) ||
    [pathFrom(cwd, path), pathFrom(input, path), slashed(path)].some((form) => tests.some((matches) => matches(form)));
}

/** Windows users separate folders with a backslash, which elsewhere escapes a special character. */
const portable = (pattern: string) => (process.platform === "win32" ? slashed(pattern) : pattern);

const normalized = (pattern: string) => normalizedGlob(portable(pattern));
