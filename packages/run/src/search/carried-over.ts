// For `lines: new`: a match on an added line that the change also removes has only moved, or had its line edited.
import { addsAnyOf, type Change, decodeLossy, once } from "@evidence/core/internal";
import { CommitFiles, type Repository, selector } from "@evidence/host";
import type { RE2JS } from "re2js";
import type { Target } from "./project-files";

/** Tells whether a line of a file's text has such a match. Each removed one answers for one that is added. */
export function carriedOver(pattern: RE2JS, globs: readonly string[], change: Change, repository: Repository) {
  // The rest of the line counts, as it may say which rules are switched off.
  function tailOf(line = ""): string | undefined {
    const matcher = pattern.matcher(line);
    return matcher.find() ? line.slice(matcher.start()).trim() : undefined;
  }

  const removed = once((): string[] => {
    if (change.base === null) return [];
    const isSearched = selector(globs);
    const files = change.files
      .map(({ path, old_path = path, edits }) => ({ path: old_path, edits }))
      .filter(({ path, edits }) => isSearched(path) && edits.some(({ removed }) => removed > 0));
    const read = new CommitFiles(repository, change.base).reader(files.map(({ path }) => path));
    return files.flatMap(({ path, edits }) => {
      const lines = decodeLossy(read(path) ?? Buffer.of()).split("\n");
      const gone = edits.flatMap(({ old_line, removed }) => lines.slice(old_line - 1, old_line - 1 + removed));
      return gone.flatMap((line) => tailOf(line) ?? []);
    });
  });

  return ({ edits }: Target, number: number, line: string | undefined): boolean => {
    const at = edits && addsAnyOf(edits, number, number) ? removed().indexOf(tailOf(line) ?? "\n") : -1;
    if (at >= 0) removed().splice(at, 1);
    return at >= 0;
  };
}
