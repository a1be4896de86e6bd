// Which of the inputs that a user names are packs.

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { isUrl, withPack } from "@evidence/core/node/internal";
import { parseGlob } from "./glob";
import { startOf } from "./lines";
import { hasPackName, isOutputFolder } from "./ours";
import { isFile, isFolder, pathFrom } from "./paths";
import { faultOf, walk } from "./walk";

/** For an input that the user named: a URL, a folder with a run.yaml, a zip, or a path that is named like a pack. */
export function isPack(input: string): boolean {
  if (isUrl(input)) return true;
  if (isFolder(input)) return existsSync(join(input, "run.yaml"));
  return hasPackName(input) || (isFile(input) && startsLikeZip(input));
}

/** As `isPack`, but it looks inside a zip, which without a run.yaml holds reports. A glob of zips goes by the first. */
export async function readsAsPack(input: string): Promise<boolean> {
  if (isUrl(input) || !/\.zip$/i.test(input)) return isPack(input);
  const [zip] = isGlob(input) ? expandGlob(input) : [input];
  if (zip === undefined || !isPack(zip)) return false;
  return withPack(zip, async ({ index }) => index.hasFile("run.yaml")).catch(() => false);
}

const startsLikeZip = (path: string): boolean =>
  ["PK\x03\x04", "PK\x05\x06"].includes(startOf(path).toString("latin1", 0, 4));

export const isGlob = (input: string): boolean => !isUrl(input) && /[*?[{]/.test(input) && !existsSync(input);

/** The packs, or other files and folders, that a pattern matches: from `cwd`, in order, a folder with a final slash. */
export function expandGlob(pattern: string, cwd = process.cwd()): string[] {
  const glob = parseGlob(pattern, cwd);
  // `*.evidence` matches the folder `.evidence`, which holds packs and is not one.
  const holdsPacks = (path: string) => isOutputFolder(path) && !isPack(path);
  const matches = (path: string) => glob.matches(path) && !holdsPacks(join(glob.root, path));
  const paths = walk({ ...glob, matches }, (_, isMatch) => !isMatch).map(({ absolute, kind, error }) => {
    const path = pathFrom(cwd, absolute) || ".";
    if (error)
      throw new UsageError(`${path} cannot be read: ${faultOf(error)}`, `Check it, or narrow the pattern ${pattern}.`);
    return kind === "folder" ? `${path}/` : path;
  });
  return paths.sort();
}

/** Beside the pack, if there is just one and it is on disk; else here. */
export function defaultOutDir([input, ...others]: readonly string[]): string {
  const isOnePack = input !== undefined && others.length === 0 && !isUrl(input) && !isGlob(input);
  return isOnePack && (hasPackName(input) || isPack(input)) ? dirname(resolve(input)) : ".";
}
