// Each path that a command reads or writes, and what it is to the command.
import { existsSync, fstatSync, lstatSync, renameSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { once, UsageError } from "@evidence/core/internal";
import { fileIdentity, isUrl, realPath } from "@evidence/core/node/internal";
import {
  hasPackName,
  isFolder,
  isInside,
  isPack,
  isPackFolder,
  isResultFile,
  matcher,
  parseGlob,
  pathFrom,
  type Repository,
  SUPERSEDED,
} from "@evidence/host";
import { valuesFor } from "../options/options";
import { READ, type Role, WRITTEN } from "../options/roles";
import type { Use } from "../options/table";
import { listOf } from "../options/types";

interface Entry {
  role: Role;
  /** As it was given: a file, a folder or a glob. */
  path: string;
  /** Whether an untracked file, by its absolute path, is one that the entry stands for. */
  holds(path: string): boolean;
}

export class Ledger {
  private readonly entries: Entry[] = [];
  /** The absolute paths of the reports and packs that the inputs led to. */
  private readonly read = new Set<string>();
  /** Where each file that was set aside is now, by its old absolute path. */
  private readonly movedTo = new Map<string, string>();
  /** Those that are deleted once they have been written again. An older one's place may not have been. */
  private readonly replaceable = new Set<string>();

  constructor(private readonly repository: Repository) {}

  add(role: Role, paths: readonly string[]): void {
    for (const path of paths.filter((path) => path !== "" && !isUrl(path))) {
      const test = once(() => this.testOf(path));
      this.entries.push({ role, path, holds: (absolute) => test()(absolute) });
    }
  }

  /** Each path among a command's options. */
  addOptions(use: Use, options: object): void {
    for (const [{ type }, value] of valuesFor(use, options))
      if (type.role) this.add(type.role, listOf(value as string));
  }

  /** Throws if an output would overwrite one of them. */
  addRead(files: readonly string[]): void {
    for (const file of files) this.read.add(resolve(this.repository.cwd, file));
    this.refuseOverwriting("output", files);
  }

  paths(...roles: Role[]): string[] {
    return this.entries.filter(({ role }) => roles.includes(role)).map(({ path }) => path);
  }

  holds(path: string, ...roles: Role[]): boolean {
    return this.entries.some(({ role, holds }) => roles.includes(role) && holds(path));
  }

  /** Whether an untracked file, by its absolute path, is this or another command's, and so no part of the project. */
  readonly isOurs = (path: string): boolean => {
    if (this.read.has(path) || isResultFile(path) || this.isInPack(path) || isRedirected(path)) return true;
    return this.holds(path, "evidence", "context", "artifact", ...WRITTEN);
  };

  /** A report may overwrite nothing that is in use. A pack may replace the baseline, and guards its own inputs. */
  refuseClashes(): void {
    this.refuseOverwriting("output", this.paths(...READ, "result", "pack"));
    this.refuseOverwriting("pack", this.paths("context", "artifact", "rules"));
  }

  /** Moves away what an earlier command wrote, so that one which fails or is killed leaves no stale pass. */
  async setAside(): Promise<void> {
    const isRegularFile = (path: string) => existsSync(path) && lstatSync(path).isFile();
    const stale = this.paths("result").filter(existsSync);
    // Any other file in a pack's place is refused later, and is not ours to move.
    for (const path of [...this.paths("output"), ...this.paths("pack").filter(isPack)].filter(isRegularFile))
      if (!(await this.isInput(path))) stale.push(path);
    for (const path of new Set(stale.map((path) => resolve(this.repository.cwd, path)))) {
      if (!existsSync(path + SUPERSEDED)) this.replaceable.add(path);
      renameSync(path, path + SUPERSEDED);
    }
  }

  /** To be told of each file that is written. */
  wrote(path: string): void {
    const absolute = resolve(this.repository.cwd, path);
    if (this.replaceable.delete(absolute)) rmSync(absolute + SUPERSEDED, { force: true });
  }

  noteMoved(moves: ReadonlyMap<string, string>): void {
    for (const [from, to] of moves) this.movedTo.set(from, to);
  }

  /** A baseline may be the pack of the last run, which has been set aside. */
  whereIs(path: string): string {
    return this.movedTo.get(resolve(this.repository.cwd, path)) ?? path;
  }

  private testOf(pattern: string): (path: string) => boolean {
    const { root, rest } = parseGlob(pattern, this.repository.cwd);
    // A folder that holds tracked files, such as `packages/`, may hold new source too.
    if (!isFolder(root) || this.repository.tracks(root)) return (path) => path === root;
    const matches = rest ? matcher([rest]) : () => true;
    return (path) => isInside(path, root) && matches(pathFrom(root, path));
  }

  private isInPack(path: string): boolean {
    if (isInside(this.repository.cwd, path)) return false;
    return hasPackName(path) || isPackFolder(path) || this.isInPack(dirname(path));
  }

  private refuseOverwriting(role: "output" | "pack", inUse: readonly string[]): void {
    const written = this.paths(role);
    const taken = new Set(written.length > 0 ? inUse.map(fileIdentity) : []);
    const clash = written.find((path) => taken.has(fileIdentity(path)));
    if (!clash) return;
    throw new UsageError(
      `--${role === "pack" ? "pack" : "report"} would overwrite ${clash}, which this command also uses`,
      role === "pack" ? "Give the pack a name of its own, such as run.evidence." : "Give the report a file of its own.",
    );
  }

  private async isInput(file: string): Promise<boolean> {
    const { cwd } = this.repository;
    const globs = this.paths(...READ).map((input) => ({ input, ...parseGlob(input, cwd) }));
    if (globs.some(({ root }) => fileIdentity(root) === fileIdentity(file))) return true;
    const real = realPath(file);
    const over = globs.filter(({ root }) => isInside(real, realPath(root)));
    if (isPack(file))
      return over.some(({ input, root, matches }) => isPack(input) && matches(pathFrom(realPath(root), real)));
    // A page from the last run may lie among the reports.
    if (over.length === 0) return false;
    const kind = await (await import("@evidence/import")).kindOfFile(file, cwd);
    return kind === "report" || kind === "unreadable";
  }
}

/** Whether the shell sends our own output to this file. */
function isRedirected(path: string): boolean {
  const file = lstatSync(path, { throwIfNoEntry: false });
  return [1, 2].map((stream) => fstatSync(stream)).some(({ ino, dev }) => ino === file?.ino && dev === file.dev);
}
