import type { Case } from "../corpus/case";
import type { Tree } from "../layout/tree";

/** What one call of the subject did. */
export interface Observed {
  one: Case;
  /** The case's folder, and its contents before and after. */
  dir: string;
  before: Tree;
  after: Tree;
  /** Stdout, parsed. */
  printed: unknown;
}

export const isSameContent = (a: unknown, b: unknown): boolean =>
  Buffer.isBuffer(a) && Buffer.isBuffer(b) ? a.equals(b) : JSON.stringify(a) === JSON.stringify(b);

/** The part of a tree inside one folder, with paths from there. */
export const inside = (tree: Tree, folder: string): Tree =>
  new Map(
    [...tree].flatMap(([path, content]) =>
      path.startsWith(`${folder}/`) ? [[path.slice(folder.length + 1), content]] : [],
    ),
  );
