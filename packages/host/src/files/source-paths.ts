// The one resolver of source paths, so that a file has one path in tests, coverage, findings and the change.

import { existsSync } from "node:fs";
import { join, posix, relative, resolve } from "node:path";
import { once, UsageError } from "@evidence/core/internal";
import { fromFolder, isAbsolute, isFolder, pathFrom, slashed, unescaped, upwardsFrom, withoutScheme } from "./paths";
import { textOf } from "./read";
import { goModuleIn, Matches, SourceIndex } from "./source-index";

export interface SourceOptions {
  cwd: string;
  /** The folder that paths are given from. By default `cwd`. */
  root?: string;
  /** Another machine's prefixes, to take off. */
  stripPrefix?: readonly string[];
  onWarning(text: string): void;
}

/** A path as a report has it. */
export interface WrittenPath {
  path: string;
  /** The folders that the report says it is under. */
  roots?: readonly string[];
  /** The folders that its language's build tools usually put it under. */
  usualRoots?: readonly string[];
}

export interface ResolvedPath {
  /** From the root. If no one file was found, it is `written`. */
  path: string;
  /** With forward slashes, and without the root or a stripped prefix. */
  written: string;
  /** `near`: from a folder above the report, or one that it names. */
  found?: "as written" | "near" | "by its ending";
  /** The files that it could equally be. */
  candidates?: string[];
}

const plain = (path: string): string => slashed(withoutScheme(path)).normalize("NFC");

/** Source Link writes a file as its URL on the forge, and a bundler puts a query after a part of one. */
const asFile = (path: string): string =>
  (/^https?:\/\//.test(path) ? unescaped(path.replace(/^https?:\//, "")) : path).replace(/(\.\w+)\?.*$/, "$1");

export function rootOf({ root, cwd }: Pick<SourceOptions, "root" | "cwd">): string {
  const absolute = resolve(cwd, root ?? ".");
  if (root === undefined || isFolder(absolute)) return absolute;
  throw new UsageError(`--root ${root} is not a folder`, "Name the folder that source paths start from.");
}

export class SourcePaths {
  private readonly root: string;
  private readonly prefixes: string[];
  /** It is made only once some path is not found. */
  private readonly index = once(() => new SourceIndex(this.root, this.options.onWarning));

  constructor(private readonly options: SourceOptions) {
    this.root = rootOf(options);
    this.prefixes = (options.stripPrefix ?? [])
      .map((prefix) => posix.join(plain(asFile(prefix)), "/"))
      .sort((a, b) => b.length - a.length);
  }

  /** Resolves the paths of the report at the absolute path `report`, in their order. `home` is its component's folder. */
  resolve(paths: readonly WrittenPath[], report: string, home?: string): ResolvedPath[] {
    const folders = [
      ...new Set([
        ...(home ? [join(this.root, home)] : []),
        ...upwardsFrom(report).slice(1),
        this.root,
        this.options.cwd,
      ]),
    ];
    const modules = paths.some(({ path }) => path.endsWith(".go")) ? folders.flatMap(asGoModule) : [];
    const entries = paths.map((path) => ({ given: path, resolved: this.near(path, folders, modules) }));

    // Two paths of one report are two files, so a file goes to the first that finds it, and a shorter one tries first.
    const owners = new Map(entries.flatMap(({ resolved: { path, found } }) => (found ? [[path, path]] : [])));
    const unplaced = entries.filter(({ resolved }) => !resolved.found && !resolved.candidates);
    for (const { given, resolved } of unplaced.sort((a, b) => a.resolved.path.length - b.resolved.path.length)) {
      const files = this.byEnding(given, resolved.written, pathFrom(this.root, report), owners);
      if (files.length > 1) resolved.candidates = files;
      else if (files[0] !== undefined) {
        Object.assign(resolved, { path: files[0], found: "by its ending" });
        owners.set(files[0], resolved.written);
      }
    }
    return entries.map(({ resolved }) => resolved);
  }

  /** Of a file that was found. */
  textOf(path: string): string {
    return textOf(resolve(this.root, path));
  }

  private near(given: WrittenPath, folders: string[], modules: GoModule[]): ResolvedPath {
    if (given.path === "") return { path: "", written: "", found: "as written" };
    const [path = ""] = this.under([""], given.path);
    const declared = this.under(given.roots, given.path);
    const inModule = modules.flatMap(({ name, folder }) =>
      path.startsWith(`${name}/`) ? slashed(join(folder, path.slice(name.length))) : [],
    );
    const written = fromFolder(this.root, declared[0] ?? path);

    const guesses = [...inModule, ...(given.usualRoots?.length ? this.under(given.usualRoots, given.path) : [])];
    for (const folder of folders) {
      const existing = (tries: string[]) =>
        tries.map((path) => (isAbsolute(path) ? path : join(folder, path))).filter(existsSync);
      const inRoots = existing(declared);
      const files = (inRoots.length > 0 ? inRoots : existing(guesses).slice(0, 1)).map((file) =>
        slashed(relative(this.root, file)).normalize("NFC"),
      );
      const [file, ...others] = [...new Set(files)].sort();
      if (file === undefined) continue;
      // The report does not say which of its roots it means.
      if (others.length > 0) return { path, written, candidates: [file, ...others] };
      return { path: file, written, found: file === written || folder === this.options.cwd ? "as written" : "near" };
    }
    return { path: written, written };
  }

  /** The path under each root, or alone if there is none. */
  private under(roots: readonly string[] | undefined, given: string): string[] {
    const path = posix.normalize(plain(asFile(given)));
    return (roots?.length ? roots : [""]).map((root) =>
      this.stripped(isAbsolute(path) ? path : posix.join(plain(asFile(root)), path)),
    );
  }

  private stripped(path: string): string {
    const prefix = this.prefixes.find((prefix) => path.startsWith(prefix));
    return prefix ? path.slice(prefix.length) : path;
  }

  /** The files that the path could equally be. @param owners by file, the path of this report that has taken it. */
  private byEnding(given: WrittenPath, written: string, report: string, owners: Map<string, string>): string[] {
    const isFree = (file: string) => (owners.get(file) ?? written) === written;
    const paths = this.under(given.roots, given.path)
      .map((path) => fromFolder(this.root, path).replace(/^(\.\.\/)+/, ""))
      .filter((path) => !path.split("/").includes("node_modules"));

    const foreign = paths.filter(isAbsolute).flatMap((path) => {
      const file = this.index().endingOf(path);
      return file === undefined ? [] : { file, checkout: path.length - file.length };
    });
    // All the roots are in one checkout, so an ending that leaves more of its path over is chance.
    const checkout = Math.min(...foreign.map((match) => match.checkout));
    const lists = paths
      .filter((path) => !isAbsolute(path))
      .map((path) => {
        const matches = this.index().namedBy(path);
        const closest = matches.closestTo(report);
        const staysTied = closest.length > owners.size + 1;
        return staysTied || closest.every(isFree)
          ? closest
          : new Matches(matches.files.filter(isFree)).closestTo(report);
      });
    if (paths.length === 1 && lists[0]) return lists[0];
    const files = foreign.filter((match) => match.checkout === checkout).map(({ file }) => file);
    return [...new Set([...files.filter(isFree), ...lists.flat()])].sort();
  }
}

interface GoModule {
  name: string;
  folder: string;
}

function asGoModule(folder: string): GoModule[] {
  const name = goModuleIn(folder);
  return name ? [{ name, folder }] : [];
}
