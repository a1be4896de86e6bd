// From texts to the lines that differ.

import { createHash } from "node:crypto";
import { posix } from "node:path";
import { MAX_CHANGE_LINES } from "../limits";
import { type ChangedText, refuseTooLarge } from "./changed-texts";
import { type PatchedFile, parsePatch } from "./patch";
import type { Repository } from "./repository";
import { withOwnObjects } from "./scratch-index";

type Lines = Pick<PatchedFile, "edits" | "blank_lines" | "texts">;
type Pairs = Map<number, [before: Buffer, after: Buffer]>;

// With no context at all, git would place some edits differently from `git diff`.
const DIFF = `diff-tree --patch --text --unified=1 --diff-algorithm=myers --indent-heuristic
  --src-prefix=a/ --dst-prefix=b/ --no-ext-diff --no-textconv --no-color`;

/** Gives back, by path, the texts that differ. */
export async function withEdits(texts: Iterable<ChangedText>, repository: Repository, scratch: string) {
  const files: PatchedFile[] = [];
  const differing = new Map<string, Pick<ChangedText, "before" | "after">>();
  const pairs: Pairs = new Map();
  let [lines, bytes] = [0, 0];
  for (const { before, after, ...file } of texts) {
    const isSame = before.equals(after);
    if (!isSame) {
      bytes += before.length + after.length;
      lines += countLines(before) + countLines(after);
      refuseTooLarge(`its text, up to ${file.path},`, bytes, lines);
      differing.set(file.path.normalize(), { before, after });
    }
    const isPair = !isSame && before.length > 0 && after.length > 0;
    if (isPair) pairs.set(files.length, [before, after]);
    files.push({ ...file, ...(isSame || isPair ? { edits: [], blank_lines: [] } : replacing(before, after)) });
  }
  const compared = pairs.size > 0 ? await compareOnce(pairs, repository, scratch) : undefined;
  return { files: files.map((file, index) => ({ ...file, ...compared?.get(index) })), texts: differing };
}

/** It stops once there are too many. */
export function countLines(text: Buffer): number {
  let count = 0;
  for (let start = 0; start < text.length && count <= MAX_CHANGE_LINES; count++)
    start = text.indexOf(10, start) + 1 || text.length;
  return count;
}

/** The edit that puts all of `after` in the place of all of `before`. */
export function replacing(before: Buffer, after: Buffer): Lines {
  const [removed, added] = [byNumber(before), byNumber(after)];
  const edit = { old_line: 1, removed: removed.size, new_line: 1, added: added.size };
  return {
    edits: removed.size + added.size > 0 ? [edit] : [],
    blank_lines: [...added.keys()].filter((line) => !added.get(line)),
    texts: { removed, added },
  };
}

function byNumber(text: Buffer): Map<number, string> {
  const lines = text.length > 0 ? text.toString().replace(/\n$/, "").split("\n") : [];
  return new Map(lines.map((line, index) => [index + 1, line.trim()]));
}

/** A run asks for its change after each check that may have edited it, and most have not. */
const lastCompared = new WeakMap<Repository, { digest: string; lines: Map<number, Lines> }>();

async function compareOnce(pairs: Pairs, repository: Repository, scratch: string): Promise<Map<number, Lines>> {
  const hash = createHash("sha256");
  for (const [name, texts] of pairs) for (const text of texts) hash.update(`${name} ${text.length} `).update(text);
  const digest = hash.digest("hex");
  const last = lastCompared.get(repository);
  if (last?.digest === digest) return last.lines;
  const lines = await compare(pairs, withOwnObjects(repository, scratch));
  lastCompared.set(repository, { digest, lines });
  return lines;
}

/** In small folders, as fast-import searches a folder for each file that it adds. */
const pathOf = (name: number) => `${Math.floor(name / 256)}/${name}`;

/** git compares two trees whose files are named by number, so no name or attribute of the project's plays a part. */
async function compare(pairs: Pairs, repository: Repository): Promise<Map<number, Lines>> {
  const blobs = [...pairs].flatMap(([name, texts]) =>
    texts.flatMap((text, side) => [
      Buffer.from(`M 100644 inline ${side}/${pathOf(name)}\ndata ${text.length}\n`),
      text,
    ]),
  );
  // A branch that is reset at the end is never written.
  const start = "commit refs/evidence/diff\nmark :1\ncommitter evidence <> 0 +0000\ndata 0\n";
  const end = "\nget-mark :1\nreset refs/evidence/diff\n";
  const store = ["-c", "pack.compression=0", "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--depth=0"];
  const [commit] = repository.lines(store, Buffer.concat([Buffer.from(start), ...blobs, Buffer.from(end)]));
  const patch = repository.ask([...DIFF.split(/\s+/), `${commit}:0`, `${commit}:1`]).toString();
  const files = await parsePatch(patch, "git's diff");
  return new Map(
    files.map(({ path, edits, blank_lines, texts }) => [Number(posix.basename(path)), { edits, blank_lines, texts }]),
  );
}
