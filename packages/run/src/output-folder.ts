import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import {
  DEFAULT_OUT,
  type Env,
  isFolder,
  isOutputFolder,
  isResultFile,
  PACK_NAME,
  pathFrom,
  SUPERSEDED,
} from "@evidence/host";
import { isLockName, lockFolder } from "./lock";
import { makeOwnFolder } from "./own-folder";

/** Tells a fixer where the loop writes, so that an `evidence run` of its own keeps clear of that. */
export const LOOP_VARIABLE = "EVIDENCE_LOOP_DIR";

export const LOOP_FILE = "loop.json";

/** What a pass that was handed to the fixer keeps. */
export const FIXER_FILES = { brief: "brief.md", log: "fixer.log", patch: "fix.patch" };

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
