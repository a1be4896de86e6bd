// The text of each changed file, before and after. It is read from the disk, where no setting of git's can alter it.

import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type ChangedFile, decodeLossy, encodingOf, UsageError } from "@evidence/core/internal";
import { named } from "@evidence/core/node/internal";
import { isBinary, isSource, startOf } from "../files/lines";
import { pathOf, placeOf, type RawName } from "../files/names";
import { MAX_CHANGE_BYTES, MAX_CHANGE_LINES } from "../limits";
import { blobReader } from "./blobs";
import type { Candidate } from "./candidates";
import { asInput, listRaw } from "./listings";
import type { Repository } from "./repository";
import { withOwnIndex } from "./scratch-index";

/** A text is empty for a file that is not there, or has no lines. */
export type ChangedText = Pick<ChangedFile, "path" | "status" | "old_path"> & { before: Buffer; after: Buffer };

const NOTHING = Buffer.of();

/** Those of the candidates that did change, one at a time. */
export function* changedTexts(
  repository: Repository,
  tree: string,
  candidates: readonly Candidate[],
  scratch: string,
): Iterable<ChangedText> {
  const { inLfs, checkedOut } = convertedAt(repository, tree, candidates, scratch);
  const ids = candidates.flatMap(({ oldId, leftOutId }) => [oldId ?? [], leftOutId ?? []].flat());
  const blob = blobReader(repository, ids, MAX_CHANGE_BYTES);

  for (const { status, name, oldName, oldId, leftOutId, isCertain, seemsChanged } of candidates) {
    const path = pathOf(name);
    const file = { path, status, ...(status === "renamed" && { old_path: pathOf(oldName) }) };
    const now = () => (leftOutId ? blob(leftOutId) : bytesAt(placeOf(name, repository.cwd), path));
    // LFS is never asked for the old content, which it might have to download. So all lines of edited source count.
    const isData = inLfs.has(oldName) && !(seemsChanged && isSource(path));
    const stored = oldId ? blob(oldId) : NOTHING;
    const bytes = status === "deleted" ? NOTHING : isData ? undefined : now();
    if (!bytes) {
      if (isCertain || seemsChanged) yield { ...file, before: NOTHING, after: NOTHING };
      continue;
    }
    const old = stored?.equals(bytes) ? stored : (checkedOut(oldName) ?? stored ?? NOTHING);
    if (!isCertain && stored && old.equals(bytes)) continue;
    const [before, after] = [plainText(path, old), plainText(path, bytes)];
    // A checkout may have other line ends than the commit.
    if (!isCertain && !seemsChanged && after && before?.equals(after)) continue;
    yield { ...file, before: (after && before) ?? NOTHING, after: after ?? NOTHING };
  }
}

/** Undefined for another repository, and for a binary file that is too large to read. A link holds where it leads. */
export function bytesAt(place: string | Buffer, path: string): Buffer | undefined {
  try {
    const stats = lstatSync(place);
    if (stats.isSymbolicLink()) return readlinkSync(place, "buffer");
    if (!stats.isFile()) return undefined;
    if (stats.size > MAX_CHANGE_BYTES && isBinary(path, startOf(place))) return undefined;
    refuseTooLarge(path, stats.size);
    return readFileSync(place);
  } catch (error) {
    throw named(`cannot count the lines of ${path}, which is in the change`, error);
  }
}

export function refuseTooLarge(what: string, bytes: number, lines = 0): void {
  if (bytes <= MAX_CHANGE_BYTES && lines <= MAX_CHANGE_LINES) return;
  const limit =
    bytes > MAX_CHANGE_BYTES ? `${MAX_CHANGE_BYTES / 2 ** 20} MiB` : `${MAX_CHANGE_LINES / 1e6} million lines`;
  throw new UsageError(
    `the change is too large: ${what} has more than ${limit}`,
    "Have git ignore the data, or keep it in Git LFS, with its line of .gitattributes merged first.",
  );
}

/** With `\n` for each line end, and UTF-8 for UTF-16. Undefined for a binary file. */
export function plainText(path: string, bytes: Buffer): Buffer | undefined {
  if (isBinary(path, bytes)) return undefined;
  const text = encodingOf(bytes) === "utf-8" ? bytes : Buffer.from(decodeLossy(bytes));
  return text.includes("\r\n") ? Buffer.from(text.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : text;
}

/** Where the base's attributes have git convert a file, the base's side is what a checkout of it would hold. */
function convertedAt(inside: Repository, tree: string, candidates: readonly Candidate[], scratch: string) {
  const names = candidates.filter(({ isConverted }) => isConverted).map(({ oldName }) => oldName);
  const atBase = new Set(candidates.filter(({ oldId }) => oldId).map(({ oldName }) => oldName));
  const [inLfs, others] = [new Set<RawName>(), new Set<RawName>()];
  if (names.length === 0) return { inLfs, checkedOut: () => undefined };

  const repository = withOwnIndex(inside, scratch);
  repository.ask(["read-tree", tree]);
  const check = ["check-attr", "--cached", "-z", "--stdin", "filter", "ident", "working-tree-encoding"];
  const fields = listRaw(repository, check, asInput(names));
  for (let at = 0; at < fields.length; at += 3) {
    const [name = "", , value = ""] = fields.slice(at, at + 3);
    if (value === "lfs") inLfs.add(name);
    else if (atBase.has(name) && value !== "unspecified" && value !== "unset") others.add(name);
  }
  repository.ask(["checkout-index", `--prefix=${join(scratch, "base")}/`, "-z", "--stdin"], asInput([...others]));
  const folder = join(scratch, "base", repository.text(["rev-parse", "--show-prefix"]) ?? "");
  const checkedOut = (name: RawName) => (others.has(name) ? bytesAt(placeOf(name, folder), pathOf(name)) : undefined);
  return { inLfs, checkedOut };
}
