import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  addsAnyOf,
  type CheckRecord,
  canonicalHash,
  decodeLossy,
  decodeText,
  includedBy,
  plural,
  quotedList,
} from "@evidence/core/internal";
import { type BlobReader, blobReader, type Duration, faultOf, type Match, onDisk } from "@evidence/host";
import type { CheckContext, Outcome } from "../check";
import { MAX_LISTED_MATCHES, MAX_SEARCHED_BYTES } from "../limits";
import type { ProjectFiles, Target } from "./project-files";

type Search = NonNullable<CheckRecord["search"]>;

export interface Hit {
  line: number;
  /** If it takes several. */
  lastLine?: number;
  /** What is shown of it. */
  text: string;
}

export interface Finder {
  /** What it looks for is not ASCII, and so could be missed in the wrong encoding. */
  needsEncoding: boolean;
  /** The text's lines end in `\n`. */
  find(text: string, file: Target): Iterable<Hit>;
}

/** Inconclusive if a file could not be searched, since what was not found may be in it. */
export function notSearched(search: Search): Outcome | undefined {
  const [first, ...others] = search.unreadable;
  if (!first) return undefined;
  const more = others.length > 0 ? `, nor could ${plural(others.length, "other file")}` : "";
  return { outcome: "inconclusive", reason: `${first.path} could not be searched (${first.reason})${more}`, search };
}

/** Inconclusive if a glob matches no file: a mistyped one must not hide behind the others of its list. */
export function notCovered(globs: readonly string[], hasMatch: boolean, project: ProjectFiles): Outcome | undefined {
  const isUnmatched = (glob: string) => globs.length > 1 && !project.hasMatch([glob]);
  const unmatched = hasMatch ? includedBy(globs).filter(isUnmatched) : globs;
  return unmatched.length > 0
    ? { outcome: "inconclusive", reason: `no file matches ${quotedList(unmatched)}` }
    : undefined;
}

/** Searching is synchronous, so it pauses this often for signals and for other checks' output. */
const TURN_MS = 20;

/** The record of files that were found and not opened. */
export const listFiles = (files: readonly Match[]): Search => ({
  files: files.length,
  digest: canonicalHash(files.map(({ path }) => [path, null])),
  unreadable: files.flatMap(({ path, fault }) => (fault ? { path, reason: fault } : [])),
  matches: [],
  match_count: 0,
});

/** The digest covers each path with the SHA-256 of the bytes that were searched. */
export async function searchFiles(
  files: readonly Target[],
  finder: Finder,
  timeout: Duration,
  context: CheckContext,
): Promise<Search> {
  const deadline = performance.now() + timeout.ms;
  const search = { ...listFiles([]), files: files.length };
  const hashes = new Map<Target, string>();
  const blobs = files.flatMap(({ blob }) => blob ?? []);
  const readBlob = blobReader(context.repository, blobs, MAX_SEARCHED_BYTES);
  let nextPause = 0;
  for (const file of files) {
    if (performance.now() > nextPause) {
      await nextTurn();
      nextPause = performance.now() + TURN_MS;
    }
    context.signal.throwIfAborted();
    const { path, edits } = file;
    const read = performance.now() > deadline ? `timed out after ${timeout.text}` : readText(file, finder, readBlob);
    if (typeof read === "string") {
      search.unreadable.push({ path: nameOf(file), reason: read });
      continue;
    }
    hashes.set(file, read.sha256);
    // The change's lines are git's, where a carriage return alone ends none.
    const text = read.text.replace(/\r\n/g, "\n").replace(/\r/g, edits ? " " : "\n");
    for (const hit of finder.find(text, file)) {
      const { line, lastLine = line } = hit;
      if (edits && !addsAnyOf(edits, line, lastLine)) continue;
      if (search.match_count++ < MAX_LISTED_MATCHES) search.matches.push({ path, line, text: hit.text });
    }
  }
  return { ...search, digest: canonicalHash(files.map((file) => [nameOf(file), hashes.get(file) ?? null])) };
}

const nameOf = ({ path, commit }: Target) => (commit ? `${commit}:${path}` : path);

/** A string says why it cannot be read. */
function readText(
  { absolute, fault, blob, message }: Target,
  { needsEncoding }: Finder,
  readBlob: BlobReader,
): { text: string; sha256: string } | string {
  if (fault) return fault;
  try {
    const readFile = () => (blob ? readBlob(blob) : readUnlessLarge(onDisk(absolute)));
    const bytes = message === undefined ? readFile() : Buffer.from(message);
    if (!bytes) return `it is over the limit of ${MAX_SEARCHED_BYTES} bytes`;
    const text = needsEncoding ? decodeText(bytes) : decodeLossy(bytes);
    return { text, sha256: createHash("sha256").update(bytes).digest("hex") };
  } catch (error) {
    return faultOf(error);
  }
}

const readUnlessLarge = (place: string | Buffer) =>
  statSync(place).size > MAX_SEARCHED_BYTES ? undefined : readFileSync(place);
