// A change from git. Its paths are from the repository's `cwd`, and files outside that are left out.
import { byCodeUnit, type Change, type ChangedFile, UsageError } from "@evidence/core/internal";
import { isInside } from "../files/paths";
import { withScratch } from "../files/scratch";
import { candidatesSince } from "./candidates";
import { changedTexts } from "./changed-texts";
import { withEdits } from "./edits";
import { movesIn } from "./moves";
import type { PatchedFile } from "./patch";
import { OUR_IDENTITY, type Repository } from "./repository";
import { withOwnObjects } from "./scratch-index";
import { oneForEachPath } from "./series";
import type { ChangeWithTexts } from "./versions";

/**
 * From the commit `base` to the work tree as it is now, less what the `otherBases` hold.
 * `isOurs` leaves out an untracked file, by its absolute path.
 */
export const changeSince = async (...given: Parameters<typeof textsSince>): Promise<Change> =>
  (await textsSince(...given)).change;

/** The same, with the texts that it was worked out from. */
export function textsSince(
  inside: Repository,
  base: string,
  isOurs: (path: string) => boolean,
  otherBases: readonly string[] = [],
): Promise<ChangeWithTexts> {
  return withScratch(async (scratch) => {
    const repository = otherBases.length > 0 ? withOwnObjects(inside, scratch).at(inside.cwd) : inside;
    const start = otherBases.reduce((merged, other) => merge(repository, merged, other), base);
    const candidates = candidatesSince(repository, start, (path) => isInside(path, scratch) || isOurs(path));
    const { files, texts } = await withEdits(changedTexts(repository, start, candidates, scratch), inside, scratch);
    const versionsOf = ({ path }: ChangedFile) => {
      const { before, after } = texts.get(path) ?? {};
      return before && after && { before: () => before.toString(), after: () => after.toString() };
    };
    return { change: changeOf(base, inside.head(), files), versionsOf };
  });
}

/** git itself starts a merge from the merge of its bases, conflicts and all. */
function merge(repository: Repository, one: string, other: string): string {
  const { stdout } = repository.run(["merge-tree", "--write-tree", "--allow-unrelated-histories", one, other]);
  const [tree] = /^[0-9a-f]{40,64}/.exec(stdout?.toString() ?? "") ?? [];
  if (!tree) {
    const hint = "Merge the base branch into this one, or use git 2.38 or later.";
    throw new UsageError("the branch has several merge bases, which git could not merge", hint);
  }
  const args = ["commit-tree", "--no-gpg-sign", "-m", "The bases", "-p", one, "-p", other, tree];
  return repository.at(repository.cwd, OUR_IDENTITY).ask(args).toString().trim();
}

export function changeOf(base: string | null, head: string | null, files: PatchedFile[]): Change {
  const normalized = files.map(({ path, status, old_path, edits, blank_lines }) => ({
    path: path.normalize(),
    status,
    ...(old_path !== undefined && { old_path: old_path.normalize() }),
    edits,
    blank_lines,
  }));
  const whole = oneForEachPath(normalized).sort((a, b) => byCodeUnit(a.path, b.path));
  const moves = movesIn(files);
  return { evidence_change: 1, base, head, files: whole, ...(moves.length > 0 && { moves }) };
}
