// The files that neither a fixer nor a check may change.

import { resolve } from "node:path";
import { includedBy } from "@evidence/core/internal";
import {
  contentOf,
  isInside,
  matchFiles,
  parseGlob,
  pathFrom,
  type Repository,
  type Tree,
  wouldMatch,
} from "@evidence/host";
import type { Protection } from "../check";
import { differingKeys, type Version } from "../keys";
import { changesBetween, type Snapshot, snapshotOf } from "./snapshot";

/** Paths and globs are from the working directory, or absolute. */
export interface Guarded {
  /** The policies, their schemas, the checks file, and whatever else the run is judged with. */
  inputs: readonly string[];
  protect: readonly Protection[];
  /** Reports, which are meant to be written even if `protect` matches them. */
  outputs: readonly string[];
}

export interface ProtectedFiles {
  all: Snapshot;
  /** What each holds, if only some of its keys are protected. */
  contents: ReadonlyMap<string, Uint8Array>;
}

const entryOfInputs = (inputs: readonly string[]): Protection => ({
  files: inputs.map((input) => input.replace(/^!/, "./!")),
});

/** Read from the disk, so that neither .gitignore nor a place outside the work tree hides them. */
export async function protectedFiles(
  { inputs, protect, outputs }: Guarded,
  { cwd, isOurs }: Omit<Tree, "env">,
): Promise<ProtectedFiles> {
  const reports = new Set(outputs.map((path) => resolve(cwd, path)));
  const isOutput = (path: string) => isOurs(path) || reports.has(path);
  const filesUnder = (entries: readonly Protection[], isOurs: Tree["isOurs"]) =>
    entries.flatMap(({ files }) => matchFiles(files, { cwd, isOurs })).map(({ absolute }) => absolute);
  const named = filesUnder([entryOfInputs(inputs)], () => false);
  const withKeys = protect.filter(({ keys }) => keys);
  const contents = new Map(filesUnder(withKeys, isOutput).map((path) => [path, contentOf(path)]));
  const withoutKeys = protect.filter(({ keys }) => !keys);
  const whole = filesUnder(withoutKeys, isOutput);
  return { all: await snapshotOf([...named, ...whole, ...contents.keys()]), contents };
}

/** A file, by its absolute path, whose bytes are not as they were. */
export interface FileChange {
  path: string;
  /** `allow: add` permits it. */
  isNew: boolean;
  versions(): [before: Version, after: Version];
}

/** Those that are not permitted, each with the keys that differ, or with none if the whole file is protected. */
export async function breaches(changes: readonly FileChange[], protect: readonly Protection[], cwd: string) {
  const found = new Map<string, string[]>();
  if (changes.length === 0) return found;
  const entries = protect.map((entry) => ({ ...entry, matches: wouldMatch(entry.files, cwd) }));
  for (const { path, isNew, versions } of changes) {
    const matching = entries.filter(({ matches }) => matches(path));
    const binding = matching.filter(({ allow }) => !(allow && isNew));
    // What no entry matches is a folder that cannot be listed, and so may hide a match.
    if (matching.length === 0 || binding.some(({ keys }) => !keys)) found.set(path, []);
    else if (binding.length > 0) {
      const guarded = binding.flatMap(({ keys = [] }) => keys);
      const keys = await differingKeys(path, versions(), guarded);
      if (keys.length > 0) found.set(path, keys);
    }
  }
  return found;
}

/** @param isNew whether a file that was there before is the loop's own, and so may still change under `allow: add`. */
export async function forbiddenChanges(
  { inputs, protect }: Guarded,
  [before, after]: readonly [ProtectedFiles, ProtectedFiles],
  cwd: string,
  isNew: (path: string) => boolean,
): Promise<string[]> {
  const changes = changesBetween(before.all, after.all).map(
    (path): FileChange => ({
      path,
      isNew: !before.all.has(path) || isNew(path),
      versions: () => [before.contents.get(path), after.contents.get(path)],
    }),
  );
  return [...(await breaches(changes, [entryOfInputs(inputs), ...protect], cwd)).keys()];
}

/**
 * Leaves out the caches and output that running tests leaves among them: what git ignores, unless the entry that
 * protects it names an ignored file or folder itself.
 */
export function withoutByProducts(paths: readonly string[], { inputs, protect }: Guarded, repository: Repository) {
  const files = paths.filter((path) => !/[\\/]__pycache__[\\/]/.test(path));
  const top = files.length > 0 ? repository.top() : undefined;
  if (top === undefined) return files;
  const patterns = [...inputs, ...includedBy(protect.flatMap(({ files }) => files))];
  const roots = patterns.map((pattern) => parseGlob(pattern, repository.cwd).root);
  const asked = [...files, ...roots].filter((path) => path !== top && isInside(path, top));
  const input = asked.map((path) => `./${pathFrom(top, path)}`);
  const answer = repository.atTop().text(["check-ignore", "-z", "--stdin"], input) ?? "";
  const ignored = new Set(answer.split("\0").flatMap((path) => (path ? resolve(top, path) : [])));
  const meant = roots.filter((root) => ignored.has(root));
  return files.filter((path) => !ignored.has(path) || meant.some((root) => isInside(path, root)));
}
