// The files of a commit, read without checking it out.

import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isAbsence, UsageError } from "@evidence/core/internal";
import { pathOf, type RawName } from "../files/names";
import { exists, isFile, isInside, pathFrom } from "../files/paths";
import { MAX_CHANGE_BYTES } from "../limits";
import { blobReader } from "./blobs";
import { LINK, listRaw, SUBMODULE } from "./listings";
import type { Repository } from "./repository";

interface Entry {
  /** From the top. */
  name: RawName;
  mode: string;
  id: string;
}

const MAX_LINKS = 40;

/** Several steps of a run ask for its base. */
const lastListed = new WeakMap<Repository, { commit: string; entries: Map<string, Entry> }>();

function entriesOf(repository: Repository, commit: string): Map<string, Entry> {
  const last = lastListed.get(repository);
  if (last?.commit === commit) return last.entries;
  const entries = new Map<string, Entry>();
  for (const line of listRaw(repository, ["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const [, mode = "", id = "", name = ""] = /^(\d+) \w+ (\w+)\t(.*)/s.exec(line) ?? [];
    entries.set(pathOf(name), { name, mode, id });
  }
  lastListed.set(repository, { commit, entries });
  return entries;
}

/** `unknown` is a path that the commit cannot speak for: outside the repository, in a submodule, or unreadable. */
export type Comparison = "same" | "added" | "deleted" | "changed" | "unknown";

/** Paths are from `cwd`, or absolute. Links are followed, as they are on the disk. Throws a `UsageError` if git fails. */
export class CommitFiles {
  private readonly top: string;
  private readonly entries: ReadonlyMap<string, Entry>;

  /** @param commit a full id. */
  constructor(
    private readonly repository: Repository,
    readonly commit: string,
  ) {
    this.top = repository.atTop().cwd;
    this.entries = entriesOf(repository, commit);
  }

  /** The absolute path of each file, link and submodule. */
  paths(): string[] {
    return [...this.entries.keys()].map((path) => resolve(this.top, path));
  }

  /** Each file and link, with its path from `cwd`. */
  files(): (Entry & { path: string })[] {
    const { cwd } = this.repository;
    const fromCwd = (path: string) => (cwd === this.top ? path : pathFrom(cwd, resolve(this.top, path)));
    return [...this.entries].flatMap(([path, entry]) =>
      entry.mode === SUBMODULE ? [] : { ...entry, path: fromCwd(path) },
    );
  }

  /** Their ids, by those paths. */
  ids(): Map<string, string> {
    return new Map(this.files().map(({ path, id }) => [path, id]));
  }

  /** The commit of each submodule, by its absolute path. */
  submodules(): Map<string, string> {
    const links = [...this.entries].filter(([, { mode }]) => mode === SUBMODULE);
    return new Map(links.map(([path, { id }]) => [resolve(this.top, path), id]));
  }

  /** Undefined if the commit has no such file. */
  read(path: string): Uint8Array | undefined {
    const entry = this.find(path);
    if (entry === "unknown") throw new UsageError("it is outside the repository, or in a submodule");
    return entry && this.repository.ask(["cat-file", "blob", entry.id]);
  }

  /**
   * Reads files as git stores them, by the paths that a change gives them. A link holds where it leads, and a file that
   * the commit lacks is empty. The result is undefined for a file of more than `maxBytes`.
   * @param paths those that will be asked for, in order.
   */
  reader(paths: readonly string[], maxBytes = MAX_CHANGE_BYTES): (path: string) => Buffer | undefined {
    const ids = new Map([...this.ids()].map(([path, id]) => [path.normalize(), id]));
    const idOf = (path: string) => ids.get(path.normalize());
    const read = blobReader(
      this.repository,
      paths.flatMap((path) => idOf(path) ?? []),
      maxBytes,
    );
    return (path) => {
      const id = idOf(path);
      return id ? read(id) : Buffer.of();
    };
  }

  /** Compares what is on the disk. git's index is not asked, as it can be told to overlook a file. */
  compare(path: string): Comparison {
    const entry = this.find(path);
    if (entry === "unknown") return entry;
    const absolute = resolve(this.repository.cwd, path);
    try {
      if (!statSync(absolute).isFile()) return entry ? "deleted" : "same";
      if (!entry) return "added";
      if (blobId(readFileSync(absolute), entry.id) === entry.id) return "same";
      // A checkout may have other line ends than the commit.
      return this.repository.text(["hash-object", "--", realpathSync(absolute)]) === entry.id ? "same" : "changed";
    } catch (error) {
      if (!isAbsence(error)) return "unknown";
      return entry ? "deleted" : "same";
    }
  }

  private find(path: string, links = 0): Entry | "unknown" | undefined {
    const absolute = resolve(this.repository.cwd, path);
    if (!isInside(absolute, this.top) || links > MAX_LINKS) return "unknown";
    const names = pathFrom(this.top, absolute).split("/");
    for (let depth = 1; depth <= names.length; depth++) {
      const start = names.slice(0, depth).join("/");
      const entry = this.entries.get(start);
      if (!entry) continue;
      if (entry.mode === SUBMODULE) return "unknown";
      if (entry.mode !== LINK) return depth === names.length ? entry : undefined;
      const target = this.repository.ask(["cat-file", "blob", entry.id]).toString();
      return this.find(resolve(this.top, posix.dirname(start), target, ...names.slice(depth)), links + 1);
    }
    return undefined;
  }
}

/** With the hash that gave `like`. */
const blobId = (bytes: Uint8Array, like: string): string =>
  createHash(like.length === 40 ? "sha1" : "sha256")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");

/** The ids that these files would have in a commit. It reads them, whatever git's index has been told to assume. */
export function idsOnDisk(repository: Repository, paths: readonly string[]): Map<string, string | undefined> {
  const placeOf = (path: string) => resolve(repository.cwd, path);
  const links = new Set(paths.filter((path) => exists(placeOf(path)) && lstatSync(placeOf(path)).isSymbolicLink()));
  const files = paths.filter((path) => !links.has(path) && isFile(placeOf(path)) && !path.includes("\n"));
  const ids = repository.lines(["hash-object", "--stdin-paths"], files.map((path) => `${placeOf(path)}\n`).join(""));
  const found = new Map(files.map((path, index) => [path, ids[index]]));
  // git would follow a link that it is given by its path.
  for (const path of links)
    found.set(path, repository.lines(["hash-object", "--stdin"], readlinkSync(placeOf(path)))[0]);
  return found;
}
