// The text of a changed file, before and after. A change keeps none, so it is at hand only while that is being read.
import { statSync } from "node:fs";
import { join } from "node:path";
import { type Change, type ChangedFile, groupedBy } from "@evidence/core/internal";
import { onDisk } from "../files/names";
import { MAX_CHANGE_BYTES } from "../limits";
import { bytesAt, plainText } from "./changed-texts";
import type { PatchedFile } from "./patch";

/** A text is empty where the file is not there. */
interface Versions {
  before(): string;
  after(): string;
}

export interface ChangeWithTexts {
  change: Change;
  /** Undefined if the source is not at hand. */
  versionsOf(file: ChangedFile): Versions | undefined;
}

/** With `\n` for each line end. Undefined if there is no such file of text, or it is too large. */
export function textAt(root: string, path: string): string | undefined {
  const place = onDisk(join(root, path));
  const stats = statSync(place, { throwIfNoEntry: false });
  const content = stats?.isFile() && stats.size <= MAX_CHANGE_BYTES ? bytesAt(place, path) : undefined;
  return content && plainText(path, content)?.toString();
}

/** A patch has only the lines that differ. The rest are on the disk, if the file there is the one that it leads to. */
export function versionsInPatch(steps: readonly PatchedFile[], root: string): ChangeWithTexts["versionsOf"] {
  const byPath = new Map(
    [...groupedBy(steps, ({ path }) => path.normalize())].map((of) => [of[0].path.normalize(), of]),
  );
  const order = new Map(steps.map((step, index) => [step, index]));
  const lastBefore = (path: string, end: number) =>
    byPath.get(path.normalize())?.findLast((it) => (order.get(it) ?? 0) < end);

  return ({ path, status }) => {
    const after = status === "deleted" ? "" : textAt(root, path);
    let lines = after?.split("\n");
    let step = lastBefore(path, steps.length);
    for (; lines && step; step = lastBefore(step.old_path ?? step.path, order.get(step) ?? 0))
      lines = undone(step, lines);
    const before = lines?.join("\n");
    return after === undefined || before === undefined ? undefined : { before: () => before, after: () => after };
  };
}

/** Undefined if `lines` are not what the edits wrote. */
function undone({ edits, texts }: PatchedFile, lines: string[]): string[] | undefined {
  for (const [line, text] of texts?.added ?? []) if (lines[line - 1]?.trim() !== text.trim()) return undefined;
  let next = 0;
  const parts = edits.flatMap(({ old_line, removed, new_line, added }) => {
    const kept = lines.slice(next, new_line - 1);
    next = new_line - 1 + added;
    return kept.concat(Array.from({ length: removed }, (_, index) => texts?.removed.get(old_line + index) ?? ""));
  });
  return parts.concat(lines.slice(next));
}
