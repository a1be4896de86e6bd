import type { ChangedText } from "../changed-texts";
import { familyOf, lineAt, type SourceText, sourceOf } from "./source";

/** What one change does, file by file. */
export interface Footprint {
  /** As a message names it. */
  label: string;
  files: Edited[];
}

/** A file that is missing on one side has an empty source there. */
export interface Edited extends ChangedText {
  old: SourceText;
  now: SourceText;
}

export interface FileLine {
  path: string;
  line: number;
}

/** What one change does at one place, and what the other does at another. */
export type Clash = [Action, Action];

export interface Action extends FileLine {
  by: Footprint;
  /** As in "removes an assertion". */
  does: string;
}

export async function footprintOf(label: string, texts: readonly ChangedText[]): Promise<Footprint> {
  const files: Edited[] = [];
  for (const file of texts) {
    const [old, now] = [await sourceOf(file.oldPath, file.before), await sourceOf(file.path, file.after)];
    const isUnparsed = [old, now].some(({ path, family }) => family !== familyOf(path));
    files.push({ ...file, old, now, unread: isUnparsed ? "too large" : file.unread });
  }
  return { label, files };
}

export const placeIn = ({ path, text }: SourceText, at: number): FileLine => ({ path, line: lineAt(text, at) });

export const lineAround = (text: string, at: number): string =>
  text.slice(text.lastIndexOf("\n", at) + 1).split("\n", 1)[0] ?? "";

export function firstDifference({ path, before = "", after = "" }: Edited): FileLine {
  const [old, now] = [before.split("\n"), after.split("\n")];
  return { path, line: now.findIndex((line, index) => line !== old[index]) + 1 || 1 };
}
