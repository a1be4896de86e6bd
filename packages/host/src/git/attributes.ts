// Which files git's attributes set apart from the project's own code.

import { posix } from "node:path";
import type { Change } from "@evidence/core/internal";
import { withScratch } from "../files/scratch";
import type { Repository } from "./repository";
import { withOwnIndex } from "./scratch-index";

const ATTRIBUTES = ["linguist-generated", "linguist-vendored", "linguist-documentation"];

/** By the base's attributes, so that a change cannot excuse itself. A patch has the work tree's, unless it edits them. */
export async function markedApart(repository: Repository, { base, files }: Change, paths: readonly string[]) {
  if (paths.length === 0) return [];
  if (base === null) {
    const editsThem = files.some(({ path }) => posix.basename(path) === ".gitattributes");
    return editsThem || repository.top() === undefined ? [] : marked(repository, paths);
  }
  return withScratch((scratch) => {
    const index = withOwnIndex(repository, scratch);
    index.ask(["read-tree", base]);
    return marked(index, paths, "--cached");
  });
}

function marked(repository: Repository, paths: readonly string[], ...flags: string[]): string[] {
  const listing = repository.ask(["check-attr", ...flags, "-z", "--stdin", ...ATTRIBUTES], [...paths]).toString();
  const answers = [...listing.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)];
  return answers.flatMap(([, path = "", value]) => (value === "set" || value === "true" ? path : []));
}
