// Which tests a fixer has lost. One whose file it has only moved is not among them.
import { posix } from "node:path";
import { goneSince, type Identity, indexedBy, oneEndsTheOther } from "@evidence/core/internal";
import type { TouchedFile } from "../generated/loop";

/** The earlier tests that are not among those of now. */
export function lostSince(earlier: readonly Identity[], now: readonly Identity[], touched: Iterable<TouchedFile>) {
  const gone = new Set(goneSince(earlier, now));
  if (gone.size === 0) return [];
  const added = new Set(goneSince(now, earlier));
  for (const [from, to] of movesAmong([...touched])) {
    const arrived = [...added].filter((test) => isIn(test, to));
    const byName = indexedBy(arrived, nameOf);
    for (const test of [...gone].filter((test) => isIn(test, from))) {
      const same = byName.get(nameOf(test))?.pop();
      if (!same) continue;
      gone.delete(test);
      added.delete(same);
    }
  }
  return [...gone];
}

/** A file has gone, and one with its content or its name has come. Committed or not, that is all that a move is. */
function movesAmong(files: readonly TouchedFile[]): [from: string, to: string][] {
  const added = files.filter(({ before, after }) => before === null && after !== null);
  const byContent = new Map(added.map(({ after, path }) => [after, path]));
  const byName = indexedBy(added, fileNameOf);
  return files
    .filter(({ after }) => after === null)
    .flatMap((file) => {
      const places = [byContent.get(file.before) ?? byName.get(fileNameOf(file))?.map(({ path }) => path) ?? []].flat();
      return places.map((to): [string, string] => [file.path, to]);
    });
}

const fileNameOf = ({ path }: TouchedFile) => posix.basename(path);

/** Without its suite, which many runners name after the file. */
const nameOf = ({ title }: Identity) => title.split(" > ").at(-1);

/** A report may give the path from another folder, or only as a dotted module or class. */
function isIn({ file, title }: Identity, path: string): boolean {
  const plain = path.replace(/^(\.\.\/)+/, "");
  if (file !== undefined) return oneEndsTheOther(file, plain);
  return title.includes(posix.parse(path).name);
}
