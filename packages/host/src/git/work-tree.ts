// How the work tree differs from the commit that is checked out. Nothing is written to the repository.
import { join, resolve } from "node:path";
import { exists } from "../files/paths";
import { withScratch } from "../files/scratch";
import type { Repository } from "./repository";
import { scratchIndex } from "./scratch-index";

/** Paths are absolute. */
export interface WorkTree {
  /** The id of the tree of its tracked and `untracked` files. Null if no tree can stand for them. */
  id: string | null;
  /** Those that git does not ignore. */
  untracked: string[];
  /** The other files that are not as in the commit, and the submodules that have been edited. */
  changed: string[];
}

/** `isLeftOut` is asked of each untracked file. Throws a `UsageError` if git cannot tell. */
export async function readWorkTree(
  inside: Repository,
  isLeftOut: (path: string) => boolean | Promise<boolean>,
): Promise<WorkTree> {
  const repository = inside.atTop();
  const absolute = (name: string) => resolve(repository.cwd, name);
  const [suspect, untracked] = [new Set<string>(), new Set<string>()];
  for (const line of repository.list(["ls-files", "-z", "-v", "-c", "-m", "-o", "--exclude-standard"])) {
    const [tag = "", name] = [line[0], line.slice(2).replace(/\/$/, "")];
    if (tag === "?") {
      if (!(await isLeftOut(absolute(name)))) untracked.add(name);
      // git was told to overlook the files with a small letter or an S. Only a sparse checkout may lack them.
    } else if (tag !== "H" && (!/s/i.test(tag) || exists(absolute(name)))) suspect.add(name);
  }
  const submodules = editedSubmodules(repository);
  return withScratch((scratch) => {
    const index = scratchIndex(repository, scratch);
    index.ask(["update-index", "-z", "--index-info"], repository.ask(["ls-files", "-z", "--stage"]));
    // In this order, as a file that has become a folder must go before what is in the folder comes.
    index.ask(
      ["update-index", "-z", "--add", "--remove", "--replace", "--info-only", "--stdin"],
      [...suspect, ...untracked],
    );
    const head = repository.head();
    const differing = head ? index.list(["diff-index", "-z", "--cached", "--name-only", head]) : [];
    return {
      id: submodules.length > 0 ? null : index.ask(["write-tree", "--missing-ok"]).toString().trim(),
      untracked: [...untracked].map(absolute),
      changed: [...differing.filter((name) => !untracked.has(name)), ...submodules].map(absolute),
    };
  });
}

/** A tree holds only a submodule's commit, and not what was edited in it. */
function editedSubmodules(repository: Repository): string[] {
  if (!exists(join(repository.cwd, ".gitmodules"))) return [];
  return repository
    .list(["status", "-z", "--porcelain=v2", "--ignore-submodules=none"])
    .flatMap((line) => /^1 .. S.(?:M.|.U)(?: \w+){5} (.*)/s.exec(line)?.[1] ?? []);
}
