// The same repository, with what git writes kept in a scratch folder.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../files/paths";
import { withScratch } from "../files/scratch";
import type { Repository } from "./repository";

const PLAIN_INDEX = ["core.splitIndex=false", "core.sparseCheckout=false", "core.safecrlf=false"];

/** Its index starts empty. */
export const withOwnIndex = (repository: Repository, scratch: string): Repository =>
  repository.at(repository.cwd, { GIT_INDEX_FILE: join(scratch, "index") }, PLAIN_INDEX);

/** It is at the top of the work tree, and still reads the repository's objects. */
export function withOwnObjects(repository: Repository, scratch: string): Repository {
  const folder = mkdtempSync(join(scratch, "objects-"));
  mkdirSync(join(folder, "info"));
  writeFileSync(join(folder, "info", "alternates"), `${repository.objects()}\n`);
  return repository.at(repository.atTop().cwd, { GIT_OBJECT_DIRECTORY: folder });
}

/** With both, so that the repository stays as it is. */
export const scratchIndex = (repository: Repository, scratch: string): Repository =>
  withOwnIndex(withOwnObjects(repository, scratch), scratch);

/** Writes those of the work tree's files that are wanted, by their absolute paths, to the repository as a tree. */
export function storeTree(repository: Repository, isWanted: (path: string) => boolean): Promise<string> {
  return withScratch((scratch) => {
    const top = repository.atTop();
    const files = top.files().filter((path) => isWanted(path) && isFile(path));
    const index = withOwnIndex(top, scratch);
    index.ask(["update-index", "--add", "-z", "--stdin"], files);
    return index.ask(["write-tree"]).toString().trim();
  });
}
