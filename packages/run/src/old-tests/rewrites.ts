// What has become of the files that `with_base` names.

import { posix, resolve } from "node:path";
import { canonicalHash, decodeLossy, once } from "@evidence/core/internal";
import { CommitFiles, contentOf, idsOnDisk, pathFrom, selector } from "@evidence/host";
import { mayHaveInlineTests } from "@evidence/source";
import type { CheckContext } from "../check";
import { compareImports } from "./imports";
import { withOldInlineTests } from "./inline";

/** Paths are from the working directory. */
export interface Rewrites {
  /** The files that the commit has, and those that there are now. */
  before: string[];
  now: string[];
  /** Those that were edited or deleted. One that only moved, or whose imports alone changed, is not among them. */
  rewritten: Rewritten[];
  /** The new files, but for those that the others import. */
  added: string[];
  /** The same for two commits whose old tests would run alike. */
  digest: string;
}

export interface Rewritten {
  path: string;
  /** For a source file with tests inside it: the new code with the old tests. Any other file is taken as it was. */
  text?: string;
  /** It now imports a new file from among the tests, which may be a more lenient `assert`. */
  hasNewHelper?: boolean;
  /** If it has moved or its imports have changed too: the old tests, with the new place and imports. */
  adapted?: { path: string; text: string };
}

/** @param commit a commit, or a tree. */
export async function rewritesSince(
  commit: string,
  globs: readonly string[],
  context: CheckContext,
): Promise<Rewrites> {
  const { repository, cwd } = context;
  const isNamed = selector(globs);
  const files = new CommitFiles(repository, commit);
  const oldIds = new Map([...files.ids()].filter(([path]) => isNamed(path)));
  const all = repository.atTop().files();
  const paths = all.filter((path) => !context.isOurs(path)).map((path) => pathFrom(cwd, path));
  const ids = idsOnDisk(repository, [...new Set([...paths.filter(isNamed), ...oldIds.keys()])]);
  const added = new Set([...ids.keys()].filter((path) => !oldIds.has(path) && !mayHaveInlineTests(path)));
  const unclaimed = new Set(added);
  const change = once(context.change);
  const renamed = async (path: string) => (await change()).files.find(({ old_path }) => old_path === path)?.path;
  const differing = [...oldIds].filter(([path, id]) => ids.get(path) !== id);
  const readOld = files.reader(differing.map(([path]) => path));
  const oldText = (path: string) => decodeLossy(readOld(path) ?? Buffer.of());
  const newText = (path: string) => decodeLossy(contentOf(resolve(cwd, path)));

  async function movedTo(path: string, id: string): Promise<string | undefined> {
    if (unclaimed.size === 0) return undefined;
    const sameContent = [...unclaimed].filter((other) => ids.get(other) === id);
    const sameName = (others: Iterable<string>) =>
      [...others].find((one) => posix.basename(one) === posix.basename(path));
    const place = sameName(sameContent) ?? sameContent[0] ?? (await renamed(path)) ?? sameName(unclaimed);
    return place !== undefined && unclaimed.delete(place) ? place : undefined;
  }

  const rewritten: Rewritten[] = [];
  const moves = [];
  for (const [path, id] of differing) {
    if (mayHaveInlineTests(path)) {
      const place = ids.has(path) ? path : await renamed(path);
      const inline = place && (await withOldInlineTests(place, oldText(path), newText(place)));
      if (inline) rewritten.push(inline);
    } else moves.push({ path, id, place: ids.has(path) ? path : await movedTo(path, id) });
  }

  const imported = new Set<string>();
  for (const { path, id, place } of moves) {
    if (place === undefined) rewritten.push({ path });
    else if (ids.get(place) === id) added.delete(place);
    else {
      const apart = await compareImports(place, oldText(path), newText(place));
      const words: string[] = apart?.imports.match(/[\w-]+/g) ?? [];
      for (const word of words) imported.add(word);
      const hasNewHelper = apart?.hasOtherImports && [...unclaimed].some((other) => words.includes(moduleName(other)));
      const isAdapted = apart && (place !== path || apart.hasOtherImports);
      const adapted = isAdapted ? { path: place, text: apart.adapted } : undefined;
      if (apart?.isSame && !hasNewHelper) added.delete(place);
      else rewritten.push({ path, hasNewHelper, adapted });
    }
  }
  const unused = [...added].filter((path) => !imported.has(moduleName(path)));
  const digest = canonicalHash([rewritten.map(({ path, text }) => [path, text ?? oldIds.get(path) ?? null]), unused]);
  return { before: [...oldIds.keys()], now: [...ids.keys()], rewritten, added: unused, digest };
}

/** What an import calls the file. */
const moduleName = (path: string) => posix.parse(path.replace(/\/(index|__init__|mod)\.\w+$/, "")).name;
