// The folder `.evidence` of a project or a package, and the reports that are written there.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createFile } from "@evidence/core/node/internal";
import { DEFAULT_OUT, isFolder, isInside, isOutputFolder, parseGlob, upwardsFrom, walk } from "@evidence/host";

/** Where the checks that `init` writes have their reports, each in a folder of its id. */
export const REPORTS_FOLDER = `${DEFAULT_OUT}/reports`;

/** Where a check that ran tests again has the reports of each attempt, in a folder of its id. */
export const ATTEMPTS_FOLDER = `${DEFAULT_OUT}/attempts`;

/** Git leaves the folder alone, and so do the formatters that read no .gitignore but the project's own. */
const IGNORING = {
  ".gitignore": "*\n",
  // With a parser that wants a pragma, as JSON's does not.
  ".prettierrc": '{ "requirePragma": true, "parser": "babel" }\n',
};
const IGNORING_BIOME = '{ "root": false, "files": { "includes": ["!**"] } }\n';

/** Makes `.evidence` in this folder, and gives its path. One that the user has made is left as it is. */
export async function makeOwnFolder(parent: string): Promise<string> {
  const folder = join(parent, DEFAULT_OUT);
  const isNew = mkdirSync(folder, { recursive: true }) !== undefined;
  if (!isNew && !existsSync(join(folder, ".gitignore"))) return folder;
  const configs = upwardsFrom(parent).flatMap((above) => [join(above, "biome.json"), join(above, "biome.jsonc")]);
  const files = { ...IGNORING, ...(configs.some(existsSync) && { "biome.json": IGNORING_BIOME }) };
  for (const [name, text] of Object.entries(files))
    if (!existsSync(join(folder, name))) await createFile(join(folder, name), text);
  return folder;
}

/**
 * Makes the folders of the reports that are declared under `.evidence`, and removes an earlier run's from `REPORTS_FOLDER`.
 * Anywhere else a command may make its own, with a `mkdir` that would fail.
 */
export async function prepareReports(
  patterns: readonly string[],
  cwd: string,
  more: readonly string[] = [],
): Promise<void> {
  const globs = patterns.map((pattern) => parseGlob(pattern, cwd));
  for (const glob of globs) {
    // A workspace's package has one of its own, so that the paths in its reports are found from its folder.
    const own = upwardsFrom(glob.root).find((folder) => isOutputFolder(folder) && isInside(dirname(folder), cwd));
    // In a commit that lacks the package, its command must fail.
    if (!own || !isFolder(dirname(own))) continue;
    await makeOwnFolder(dirname(own));
    if (isInside(glob.root, join(dirname(own), REPORTS_FOLDER)))
      for (const { absolute, kind } of walk(glob, () => true)) if (kind === "file") rmSync(absolute);
    mkdirSync(glob.depth > 0 ? glob.root : dirname(glob.root), { recursive: true });
  }
  for (const folder of more) mkdirSync(resolve(cwd, folder), { recursive: true });
}
