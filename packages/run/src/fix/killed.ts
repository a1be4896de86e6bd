// What a loop notes before each turn of the fixer, so that a later run can tell what was done if the loop is killed.
import { resolve } from "node:path";
import { pathFrom, type Repository, type Tree } from "@evidence/host";
import type { TurnStart } from "../generated/loop";
import { type Guarded, type ProtectedFiles, protectedFiles } from "./protected";
import { type Snapshot, snapshotOf } from "./snapshot";

/** git's log of HEAD repeats this, which tells the fixer's commits from those that a person made after the kill. */
export const FIXERS_MARK = { GIT_REFLOG_ACTION: "evidence fixer" };

export function turnStart(guarded: Guarded, protect: ProtectedFiles, files: Snapshot, cwd: string): TurnStart {
  const fromCwd = (path: string) => pathFrom(cwd, resolve(cwd, path));
  const stored = (snapshot: Snapshot) => Object.fromEntries([...snapshot].map(([path, id]) => [fromCwd(path), id]));
  return {
    pid: process.pid,
    inputs: guarded.inputs.map(fromCwd),
    protect: [...guarded.protect],
    outputs: guarded.outputs.map(fromCwd),
    protected: stored(protect.all),
    contents: stored(
      new Map([...protect.contents].map(([path, bytes]) => [path, Buffer.from(bytes).toString("base64")])),
    ),
    files: stored(files),
  };
}

/** The files as they were at the start of the turn, and as they are. */
export async function sinceTurnStart(start: TurnStart, tree: Tree, repository: Repository) {
  const read = (stored: Record<string, string>): Snapshot =>
    new Map(Object.entries(stored).map(([path, id]) => [resolve(tree.cwd, path), id]));
  const contents = new Map([...read(start.contents)].map(([path, text]) => [path, Buffer.from(text, "base64")]));
  const protectedBefore: ProtectedFiles = { all: read(start.protected), contents };
  const filesBefore = read(start.files);
  const outputs = new Set(start.outputs.map((path) => resolve(tree.cwd, path)));
  const files = repository
    .atTop()
    .files()
    .filter((path) => !tree.isOurs(path) && !outputs.has(path));
  const filesNow = await snapshotOf([...filesBefore.keys(), ...files]);
  return { protectedBefore, protectedNow: await protectedFiles(start, tree), filesBefore, filesNow };
}

/** Newest first. */
export const commitsSince = (repository: Repository, start: string | null): string[] =>
  repository.text(["rev-list", "HEAD", ...(start ? [`^${start}`] : [])])?.match(/\w+/g) ?? [];

/** The same, but for those that git's log shows to be another's. */
export function fixersCommits(repository: Repository, start: string | null): string[] {
  const log = repository.text(["log", "--walk-reflogs", "--format=%H %gs", "HEAD"]);
  const marked = new Set(log?.match(new RegExp(`^\\w+(?= ${FIXERS_MARK.GIT_REFLOG_ACTION})`, "gm")));
  return commitsSince(repository, start).filter((commit) => !log || marked.has(commit));
}
