// The files of a change, each with its text before and after.

import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { resolve } from "node:path";
import { type Change, decodeLossy, encodingOf, UsageError } from "@evidence/core/internal";
import { blobReader, CommitFiles, filesBetween, onDisk, type Repository } from "@evidence/host";
import { MAX_SEARCHED_BYTES } from "../limits";

export interface ChangedText {
  /** From the working directory. */
  path: string;
  /** The same, unless it was renamed. */
  oldPath: string;
  /** Undefined for a file that is added. */
  before?: string;
  /** Undefined for a file that is deleted. */
  after?: string;
  /** Why both texts are given as empty. */
  unread?: "binary" | "too large";
}

type Content = Buffer | "too large" | undefined;

/** From the change's base to the work tree. */
export function textsOfChange({ base, files }: Change, repository: Repository): ChangedText[] {
  if (base === null) throw new UsageError("it needs the change from git, and not from a patch");
  const oldPaths = files.map(({ path, old_path = path }) => old_path);
  const read = new CommitFiles(repository, base).reader(oldPaths, MAX_SEARCHED_BYTES);
  return files.map(({ path, old_path = path, status }) => {
    const before = status === "added" ? undefined : (read(old_path) ?? "too large");
    return textsOf(path, old_path, before, status === "deleted" ? undefined : contentAt(resolve(repository.cwd, path)));
  });
}

export function textsBetween(start: string, end: string, repository: Repository): ChangedText[] {
  const files = filesBetween(repository, start, end);
  const ids = files.flatMap(({ oldId, id }) => [oldId ?? [], id ?? []].flat());
  const read = blobReader(repository, ids, MAX_SEARCHED_BYTES);
  const content = (id?: string): Content => (id === undefined ? undefined : (read(id) ?? "too large"));
  return files.map(({ path, oldPath, oldId, id }) => textsOf(path, oldPath, content(oldId), content(id)));
}

function contentAt(absolute: string): Content {
  const path = onDisk(absolute);
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
  // A submodule has no text, and counts as binary.
  if (!stats.isFile()) return Buffer.of(0, 0xff);
  return stats.size > MAX_SEARCHED_BYTES ? "too large" : readFileSync(path);
}

function textsOf(path: string, oldPath: string, before: Content, after: Content): ChangedText {
  const empty = { path, oldPath, before: before && "", after: after && "" };
  if (before === "too large" || after === "too large") return { ...empty, unread: "too large" };
  if (isBinary(after ?? before)) return { ...empty, unread: "binary" };
  return { path, oldPath, before: before && (isBinary(before) ? "" : textOf(before)), after: after && textOf(after) };
}

/** Stricter than git, so that one zero byte in a comment does not hide a source file. */
const isBinary = (bytes: Buffer | undefined): boolean =>
  bytes !== undefined && encodingOf(bytes) === "utf-8" && bytes.includes(0) && !isUtf8(bytes);

const textOf = (bytes: Buffer) => decodeLossy(bytes).replaceAll("\r\n", "\n");
