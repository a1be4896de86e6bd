import { basename, dirname } from "node:path";
import { realPath } from "@evidence/core/node/internal";
import { type Glob, pathFrom, slashed, walk } from "@evidence/host";
import { ownKindOf } from "./ours";
import { emptyMatch, unreadable } from "./refusals";

export const EXCLUDED = "excluded";
export const EXIT_CODE = "exit-code";

export const isExitCodeFile = (path: string): boolean => basename(path) === EXIT_CODE || path.endsWith(`.${EXIT_CODE}`);

export interface WalkOptions {
  cwd: string;
  /** Leave out a folder that cannot be listed, where otherwise it is an error. */
  isLenient?: boolean;
}

/** From `cwd`, unless it is far outside. */
export function shownPath(path: string, cwd: string): string {
  const inside = slashed(pathFrom(cwd, path));
  return inside.startsWith("../../") ? slashed(path) : inside || ".";
}

/** The files of one input, and what is passed over in it, with the reason. */
export function filesOfInput(
  glob: Glob,
  isExcluded: (path: string, input: string) => boolean,
  { cwd, isLenient }: WalkOptions,
): { absolute: string; passedOver?: string; isLink?: false }[] {
  const { root } = glob;
  const reasonToPass = (path: string, isFolder: boolean) =>
    isExcluded(path, path === root ? dirname(root) : root) ? EXCLUDED : ownKindOf(path, isFolder, path === root);
  const entered = new Set<string>();
  function enters(folder: string, isMatch: boolean): boolean {
    if (!isMatch) return folder === root || !reasonToPass(folder, true);
    // Links may lead to one folder many times.
    const real = realPath(folder);
    if (reasonToPass(folder, true) || entered.has(real)) return false;
    entered.add(real);
    return true;
  }
  // Whether or not a shell expands `shards/*`, an empty one is a lost shard. `shards/**` does not list them.
  const listsShards = !/\*\*(\/\*)?$/.test(glob.rest);

  return walk(glob, enters).flatMap(({ absolute, kind, error, isLink }) => {
    if (kind === "empty") {
      if (listsShards && absolute !== root) throw emptyMatch(shownPath(absolute, cwd));
      return [];
    }
    const passedOver = reasonToPass(absolute, kind === "folder");
    if (passedOver === EXCLUDED) return { absolute, passedOver };
    if (kind === "unreadable") {
      if (isLenient) return [];
      throw unreadable(shownPath(absolute, cwd), error);
    }
    if (kind === "special" && absolute !== root) return { absolute, passedOver: "not a regular file" };
    return kind === "folder" && !passedOver ? [] : { absolute, passedOver, isLink };
  });
}
