// Glob libraries pass over a folder that cannot be listed and a link that leads nowhere. Our callers must know of both.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import {
  byCodeUnit,
  distinctBy,
  exceptedBy,
  fileFault,
  groupedBy,
  includedBy,
  isAbsence,
  messageOf,
  UsageError,
} from "@evidence/core/internal";
import type { Tree } from "../tree";
import { type Glob, matcher, parseGlob } from "./glob";
import { asListed, nameOf } from "./names";
import { exists, isInside, pathFrom } from "./paths";

export interface Found {
  /** If a name in it is not UTF-8, only `asListed` can open it. */
  absolute: string;
  /**
   * `special` is a pipe or a device. `folder` is a match that was not entered, and `empty` one that holds nothing.
   * `unreadable` is a path that cannot be listed or examined, and so may hide a match.
   */
  kind: "file" | "special" | "folder" | "empty" | "broken link" | "unreadable";
  /** The system's error, for the last two. */
  error?: unknown;
  /** Set where its folder's listing says so. */
  isLink?: false;
}

const SEARCHED_ONLY_IF_NAMED = new Set([".git", "node_modules"]);

const isSearched = (name: string, { rest }: Glob) =>
  !SEARCHED_ONLY_IF_NAMED.has(name) || rest.split(/[/{},]/).includes(name);

/** What a glob matches, and all that is under a folder that it matches. `enters` is asked before each folder. */
export const walk = (...given: Parameters<typeof walking>): Found[] => [...walking(...given)];

function walking(glob: Glob, enters: (folder: string, isMatch: boolean) => boolean): Iterable<Found> {
  /** `path` is from the glob's root, and `above` has the real path of each folder on the way. */
  function* visit(absolute: string, path: string, isInMatch: boolean, above: readonly string[]): Iterable<Found> {
    const isMatch = isInMatch || glob.matches(path);
    if (!isMatch && above.length >= glob.depth) return;
    const place = asListed(absolute);
    try {
      const stats = statSync(place);
      if (!stats.isDirectory()) {
        if (isMatch) yield { absolute, kind: stats.isFile() ? "file" : "special" };
        return;
      }
      if (!enters(absolute, isMatch)) {
        if (isMatch) yield { absolute, kind: "folder" };
        return;
      }
      const real = realpathSync.native(place, "latin1");
      if (above.includes(real)) return;
      const entries = readdirSync(place, { encoding: "buffer", withFileTypes: true });
      const listed = entries.map((entry) => ({ name: nameOf(entry.name), isFile: entry.isFile() }));
      const names = listed.map(({ name }) => name).sort();
      const files = new Set(listed.filter(({ isFile }) => isFile).map(({ name }) => name));
      const repeated = names.find((name, index) => name === names[index + 1]);
      if (repeated) throw new UsageError(`two files in it are named ${repeated}, in different bytes`, "Rename one.");
      if (names.length === 0 && isMatch && !isInMatch) yield { absolute, kind: "empty" };
      const way = [...above, real];
      const inside = join(absolute, sep);
      for (const name of names.filter((name) => isSearched(name, glob))) {
        const inner = path ? `${path}/${name}` : name;
        if (!files.has(name)) yield* visit(inside + name, inner, isMatch, way);
        else if (isMatch || glob.matches(inner)) yield { absolute: inside + name, kind: "file", isLink: false };
      }
    } catch (error) {
      if (!isAbsence(error)) yield { absolute, kind: "unreadable", error };
      else if (isMatch && exists(place)) yield { absolute, kind: "broken link", error };
    }
  }

  return visit(glob.root, "", glob.depth === 0, []);
}

/** Whether `walk` would find this file, if it were there. */
function wouldFind(glob: Glob, absolute: string): boolean {
  if (!absolute.startsWith(glob.root) || !isInside(absolute, glob.root)) return false;
  const names = pathFrom(glob.root, absolute).split("/");
  if (!names.every((name) => isSearched(name, glob))) return false;
  return glob.depth === 0 || names.some((_, last) => glob.matches(names.slice(0, last + 1).join("/")));
}

/** Whether `matchFiles` would give a file, by its absolute path, if it were there. */
export function wouldMatch(patterns: readonly string[], cwd: string): (absolute: string) => boolean {
  const isExcepted = matcher(exceptedBy(patterns));
  const globs = globsIn(patterns, cwd);
  return (absolute) => globs.some((glob) => wouldFind(glob, absolute)) && !isExcepted(pathFrom(cwd, absolute));
}

export interface Match {
  absolute: string;
  /** From the working directory, with forward slashes. */
  path: string;
  /** Why it cannot be read, if that can be told without opening it. */
  fault?: string;
}

/**
 * The files that the patterns match, or that are under a folder that they match, in order. `!` starts an exception.
 * `elsewhere` has the absolute paths of more files, which are not on the disk.
 */
export const matchFiles = (...given: Parameters<typeof matching>): Match[] =>
  distinctBy(matching(...given), ({ path }) => path).sort((a, b) => byCodeUnit(a.path, b.path));

/** Whether there are any. It looks no further than the first. */
export const anyMatch = (...given: Parameters<typeof matching>): boolean => !matching(...given).next().done;

function* matching(
  patterns: readonly string[],
  { cwd, isOurs }: Omit<Tree, "env">,
  elsewhere: readonly string[] = [],
): Generator<Match> {
  const isExcepted = matcher(exceptedBy(patterns));
  for (const glob of united(globsIn(patterns, cwd))) {
    const absent = elsewhere.flatMap((absolute): Found | [] =>
      wouldFind(glob, absolute) ? { absolute, kind: "file" } : [],
    );
    for (const found of [absent, walking(glob, (folder) => !isOurs(folder))])
      for (const { absolute, kind, error } of found) {
        const path = pathFrom(cwd, absolute);
        if (kind === "empty" || isOurs(absolute) || isExcepted(path)) continue;
        if (kind === "file") yield { absolute, path };
        else yield { absolute, path, fault: error ? faultOf(error) : "it is not a regular file" };
      }
  }
}

const globsIn = (patterns: readonly string[], cwd: string): Glob[] =>
  includedBy(patterns).map((pattern) => parseGlob(pattern, cwd));

/** Globs that would search the same folders do so in one walk. */
function united(globs: readonly Glob[]): Glob[] {
  const reachOf = (glob: Glob) =>
    [glob.root, glob.depth, ...[...SEARCHED_ONLY_IF_NAMED].map((name) => isSearched(name, glob))].join();
  return [...groupedBy(globs, reachOf)].map((group) => ({
    ...group[0],
    matches: (path) => group.some(({ matches }) => matches(path)),
  }));
}

export const faultOf = (error: unknown): string =>
  fileFault(error, { ENOENT: "it is gone, or a link that leads nowhere" }) ?? messageOf(error);
