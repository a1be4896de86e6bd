import type { FileIndex } from "../container/file-tree";
import type { Screenshot, TestFacts } from "../facts";
import { screenshotsIn, stepFolders } from "./paths";

/** From the index alone: no image is read. */
export function findScreenshots(index: FileIndex, tests: readonly TestFacts[]): Map<string, Screenshot[]> {
  const byTest = new Map<string, Screenshot[]>();
  for (const { id } of tests) {
    const found = stepFolders(index, id).flatMap((folder) => {
      const { named } = folder;
      return named ? screenshotsIn(index, folder).map((path) => ({ ...named, path })) : [];
    });
    if (found.length > 0) byTest.set(id, found);
  }
  return byTest;
}
