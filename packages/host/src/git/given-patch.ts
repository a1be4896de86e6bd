// A change from a patch that the user gives. Its paths are from the repository's `cwd`, as those of one from git are.
import { createReadStream, existsSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { type Change, decodeLossy, UsageError } from "@evidence/core/internal";
import { naming, tooLarge } from "@evidence/core/node/internal";
import { isSource } from "../files/lines";
import { onDisk } from "../files/names";
import { exists, isInside, pathFrom } from "../files/paths";
import { MAX_CHANGE_BYTES } from "../limits";
import { changeOf } from "./change";
import { bytesAt, plainText, refuseTooLarge } from "./changed-texts";
import { countLines, replacing } from "./edits";
import { type PatchedFile, parsePatch } from "./patch";
import type { Repository } from "./repository";
import { type ChangeWithTexts, versionsInPatch } from "./versions";

/** @param path is `-` for standard input. */
export const changeInPatch = async (repository: Repository, path: string): Promise<ChangeWithTexts> =>
  withTexts(await filesInPatch(repository, path), repository);

const withTexts = (files: PatchedFile[], { cwd }: Repository): ChangeWithTexts => ({
  change: changeOf(null, null, files),
  versionsOf: versionsInPatch(files, cwd),
});

/** The same, for a run that is yet to be judged: a patch whose lines would pass unseen is refused. */
export async function changeToJudge(repository: Repository, path: string): Promise<ChangeWithTexts> {
  const files = await filesInPatch(repository, path);
  const hidden = files.find(({ path, status, isBinary }) => isBinary && status !== "deleted" && isSource(path));
  if (hidden) {
    const hint = "Make it with `git diff --text <base>`, or use --base.";
    throw new UsageError(`the patch shows no lines of ${hidden.path}, which git took for binary`, hint);
  }
  const read = withTexts(files, repository);
  refuseMissingFiles(read.change, repository);
  return read;
}

async function filesInPatch(repository: Repository, path: string): Promise<PatchedFile[]> {
  const root = repository.cwd;
  const source = path === "-" ? "standard input" : path;
  const read = () => readPatch(path === "-" ? process.stdin : createReadStream(path));
  const bytes = await naming(`cannot read the patch ${source}`, read);
  refuseTooLarge(source, bytes.length, countLines(bytes));
  const files = await parsePatch(decodeLossy(bytes), source);

  // git's paths are from the repository's top, but those of `git diff --relative` and of other tools are not.
  const top = repository.atTop().cwd;
  const isFromTop = files.some(({ path }) => isInside(resolve(top, path), root) || existsSync(resolve(top, path)));
  return underRoot(files, isFromTop ? top : root, root);
}

async function readPatch(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_CHANGE_BYTES) throw tooLarge(MAX_CHANGE_BYTES);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The paths of `files` are from `folder`. A file that moves into the root is added, and one that leaves is deleted. */
function underRoot(files: PatchedFile[], folder: string, root: string): PatchedFile[] {
  const fromRoot = (path: string | undefined) =>
    path !== undefined && isInside(resolve(folder, path), root) ? pathFrom(root, resolve(folder, path)) : undefined;
  return files.flatMap((file): PatchedFile[] => {
    const path = fromRoot(file.path);
    const old_path = fromRoot(file.old_path);
    if (!path) return old_path ? [{ path: old_path, status: "deleted", edits: [], blank_lines: [] }] : [];
    if (file.isCopy || (file.old_path && !old_path)) return [{ path, status: "added", ...allLinesOf(path, root) }];
    return [{ ...file, path, old_path }];
  });
}

/** For a file whose lines the patch does not show. */
function allLinesOf(path: string, root: string) {
  const content = bytesAt(onDisk(join(root, path)), path);
  return replacing(Buffer.of(), (content && plainText(path, content)) ?? Buffer.of());
}

/**
 * No report measures a file that is not there, so its lines would pass unseen.
 * A job may judge without the source, so a missing file counts only where others of its kind are at hand.
 */
function refuseMissingFiles(change: Change, repository: Repository): void {
  const isHere = (path: string) => exists(onDisk(resolve(repository.cwd, path)));
  const missing = change.files.filter(({ path, edits }) => edits.some(({ added }) => added > 0) && !isHere(path));
  if (missing.length === 0) return;

  const names = repository.top() === undefined ? [] : repository.list(["ls-files", "-z"]);
  const tracked = new Set(names.map((name) => name.normalize()));
  const kinds = new Set([...tracked].map((path) => extname(path)));
  const hasWrongPrefix = (path: string) => isSource(path) && isHere(path.replace(/^[^/]+\//, ""));
  const wrong = missing.find(
    ({ path, status }) =>
      status !== "deleted" && !tracked.has(path) && (kinds.has(extname(path)) || hasWrongPrefix(path)),
  );
  if (!wrong) return;
  throw new UsageError(
    `the patch adds lines to ${wrong.path}, and there is no such file`,
    "Check out the code that the patch leads to, and make the patch there with `git diff <base>`, or use --base.",
  );
}
