import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { createFile } from "@evidence/core/node/internal";
import {
  DEFAULT_OUT,
  type Env,
  isFolder,
  isInside,
  isOutputFolder,
  isResultFile,
  PACK_NAME,
  parseGlob,
  pathFrom,
  SUPERSEDED,
  upwardsFrom,
  walk,
} from "@evidence/host";
import { isLockName, lockFolder } from "./lock";

/** Tells a fixer where the loop writes, so that an `evidence run` of its own keeps clear of that. */
export const LOOP_VARIABLE = "EVIDENCE_LOOP_DIR";

export const LOOP_FILE = "loop.json";

/** What a pass that was handed to the fixer keeps. */
export const FIXER_FILES = { brief: "brief.md", log: "fixer.log", patch: "fix.patch" };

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

const PASS_NAME = /^pass-\d+$/;

const isResult = (name: string): boolean =>
  [PACK_NAME, LOOP_FILE].includes(name) || isResultFile(name) || isLockName(name);
const isOfPass = (name: string): boolean => isResult(name) || Object.values(FIXER_FILES).includes(name);

/** A patch may be the only copy of work that a fixer deleted, so none takes the place of another. */
function freePlaceForPatch(folder: string): string {
  for (let number = 1; ; number++) {
    const path = join(folder, `${FIXER_FILES.patch}${number > 1 ? `.${number}` : ""}${SUPERSEDED}`);
    if (!existsSync(path)) return path;
  }
}

/** The folder of `-o`. It may hold the user's files too, so only those of our own names are touched or overlooked. */
export class OutputFolder {
  readonly path: string;
  private readonly absolute: string;

  constructor(named: string, env: Env) {
    this.path = env[LOOP_VARIABLE] === resolve(named) ? join(named, DEFAULT_OUT) : named;
    this.absolute = resolve(this.path);
  }

  ofPass(number: number): string {
    return join(this.path, `pass-${number}`);
  }

  /** Makes the folder, and keeps other runs out of it until the result is called. It comes before all other work. */
  async claim(): Promise<() => void> {
    const [pack, hint] = [join(this.path, PACK_NAME), "Move it, or choose another place with -o."];
    if (existsSync(this.path) && !isFolder(this.path)) throw new UsageError(`${this.path} is not a folder`, hint);
    if (isFolder(pack)) throw new UsageError(`${pack} is a folder, where the sealed pack would go`, hint);
    const isNew = !existsSync(this.path);
    if (isOutputFolder(this.absolute)) await makeOwnFolder(dirname(this.absolute));
    else mkdirSync(this.path, { recursive: true });
    const made = readdirSync(this.path);
    const unlock = await lockFolder(this.path);
    return () => {
      unlock();
      // A run that was refused leaves nothing behind.
      const isUnused = isNew && isFolder(this.path) && readdirSync(this.path).every((name) => made.includes(name));
      if (isUnused) rmSync(this.path, { recursive: true });
    };
  }

  /** Whether this absolute path is a result here, or is in a `.evidence` folder below `cwd`. */
  holds(path: string, cwd: string): boolean {
    return (
      (path.includes(DEFAULT_OUT) && pathFrom(cwd, path).split("/").includes(DEFAULT_OUT)) || this.holdsResult(path)
    );
  }

  holdsResult(path: string): boolean {
    if (!path.startsWith(this.absolute)) return false;
    const [, pass, name] = /^((?:superseded\/)?pass-\d+\/)?([^/]+)$/.exec(pathFrom(this.absolute, path)) ?? [];
    return name !== undefined && (pass ? isOfPass(name) : isResult(name));
  }

  /**
   * Renames the pack and the passes of an earlier run, so that none looks like this run's. Every patch is kept.
   * Gives the new path of each file, by its old absolute one.
   */
  setAsideEarlierRun(): Map<string, string> {
    const moved = new Map<string, string>();
    const move = (from: string, name: string, to: string) => {
      const plain = name.endsWith(SUPERSEDED) ? name : name + SUPERSEDED;
      const target = name === FIXER_FILES.patch ? freePlaceForPatch(to) : join(to, plain);
      mkdirSync(to, { recursive: true });
      renameSync(join(from, name), target);
      moved.set(resolve(from, name), target);
    };
    for (const entry of readdirSync(this.path, { withFileTypes: true })) {
      if (entry.isFile() && [PACK_NAME, LOOP_FILE].includes(entry.name)) move(this.path, entry.name, this.path);
      if (!entry.isDirectory() || !PASS_NAME.test(entry.name)) continue;
      const pass = join(this.path, entry.name);
      for (const name of readdirSync(pass).filter(isOfPass))
        move(pass, name, join(this.path, "superseded", entry.name));
      if (readdirSync(pass).length === 0) rmdirSync(pass);
    }
    return moved;
  }
}
