// A scratch copy of the work tree, with some files as a commit has them. It shares nothing with the work tree.

import { copyFileSync, existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { isUserFixable, UsageError } from "@evidence/core/internal";
import { parseGlob } from "../files/glob";
import { Mirror } from "../files/mirror";
import { asListed } from "../files/names";
import { isFolder, isInside, pathFrom, upwardsFrom } from "../files/paths";
import { pythonRoots } from "../files/python-path";
import { withScratch } from "../files/scratch";
import { walk } from "../files/walk";
import type { Tree } from "../tree";
import { CommitFiles } from "./commit-files";
import { DEPENDENCY_FOLDERS, ignoredFiles } from "./ignored";
import { asInput, LINK } from "./listings";
import { ANOTHER_REPOSITORY, Repository } from "./repository";
import { scratchIndex } from "./scratch-index";

/** These tools would otherwise find that the project has moved, and install it again. */
const NO_INSTALLING = { UV_NO_SYNC: "1", pnpm_config_verify_deps_before_run: "false" };

/** Cargo goes by files' times, so in a shared folder it would take the copy's build for the work tree's. */
const OWN_BUILD = { CARGO_TARGET_DIR: "target", CARGO_BUILD_BUILD_DIR: "target" };

export interface CopyOptions {
  /** A commit or a tree. */
  commit: string;
  /** Whether a file, by its path from the working directory, is to be as the commit has it, or lacks it. By default, all. */
  isOld?(path: string): boolean;
  /** The files that this makes other than they are in the work tree, from the working directory. */
  differing?: readonly string[];
  /** Globs of what git ignores and the copy needs, even if it is a build or is large. */
  link?: readonly string[];
  /** The absolute paths of the only other ignored files that it may have, besides dependencies. */
  mayHave?: readonly string[];
}

export interface Copy extends Tree {
  /** What git ignores and the copy lacks, from the working directory. */
  leftOut: string[];
}

/** Gives `work` a copy that lasts until it is done, and the scratch folder around it. Throws a `UsageError` if it cannot. */
export const withCopy = <T>(tree: Tree, options: CopyOptions, work: (copy: Copy, scratch: string) => Promise<T>) =>
  withScratch((scratch) => work(copyTree(tree, scratch, options), scratch));

export function copyTree(tree: Tree, scratch: string, options: CopyOptions): Copy {
  const { commit, isOld = () => true, differing = [], link = [], mayHave } = options;
  const repository = new Repository(tree.cwd, tree.env);
  const top = repository.atTop().cwd;
  const copy = join(scratch, "copy", basename(top));
  const mirror = new Mirror(top, copy);
  const absolute = (path: string) => resolve(tree.cwd, path);
  const isTheirs = (path: string) => !tree.isOurs(path) && !isInside(path, scratch) && !isInside(scratch, path);

  const inCommit = new CommitFiles(repository, commit);
  const oldFiles = inCommit.files().filter(({ path }) => isOld(path));
  const old = oldFiles.map(({ path }) => absolute(path));
  const current = repository.atTop().files().filter(isTheirs);
  // The commit has none of their files.
  const submodules = [...inCommit.submodules().keys()];
  const isKept = (path: string) =>
    !isOld(pathFrom(tree.cwd, path)) || submodules.some((folder) => isInside(path, folder));
  // In a folder with old files, git says which files count.
  const withOldFiles = new Set([...old, ...foldersOf(old, top)]);
  const dependencies = dependencyFolders(current, top, link, tree.cwd);
  const ignored = ignoredFiles(repository, differing.map(absolute));
  const wanted = [
    ...dependencies,
    ...ignored.wanted.filter((path) => isTheirs(path) && (mayHave?.includes(path) ?? true)),
  ];
  const whole = outermost(wanted.filter((path) => !withOldFiles.has(path)));
  const isInWhole = (path: string): boolean => path !== top && (whole.has(path) || isInWhole(dirname(path)));

  try {
    // First, so that no build tool takes what it finds there for newer than the source.
    for (const path of whole)
      if (dependencies.includes(path) || lstatSync(path).isDirectory()) mirror.copyWhole(path);
      else copyEntry(path, mirror);
    const index = scratchIndex(repository, scratch);
    index.ask(["read-tree", commit]);
    index.ask(["checkout-index", `--prefix=${copy}/`, "-z", "--stdin"], asInput(oldFiles.map(({ name }) => name)));
    // Without `core.symlinks`, git writes a link as a file.
    const links = oldFiles.filter(({ mode }) => mode === LINK).map(({ path }) => absolute(path));
    for (const path of links.filter((path) => lstatSync(mirror.placeOf(path)).isSymbolicLink())) {
      mirror.addLink(path, readlinkSync(mirror.placeOf(path)));
      rmSync(mirror.placeOf(path));
    }
    for (const path of current) if (isKept(path) && !isInWhole(path)) copyEntry(path, mirror);
    mkdirSync(mirror.placeOf(tree.cwd), { recursive: true });
    mirror.makeLinks();
    addRepository(repository, copy, options.isOld ? repository.head() : commit);
  } catch (error) {
    throw isUserFixable(error) ? new UsageError(`the scratch copy could not be made: ${error.message}`) : error;
  }
  const cwd = mirror.placeOf(tree.cwd);
  const env = mirror.environment(tree.env);
  const roots = pythonRoots(options.isOld ? current : old).map((path) => mirror.placeOf(path));
  const PYTHONPATH = [env.PYTHONPATH, ...roots].filter(Boolean).join(delimiter) || undefined;
  return {
    cwd,
    env: { ...env, ...ANOTHER_REPOSITORY, ...NO_INSTALLING, ...OWN_BUILD, PYTHONPATH, PWD: cwd },
    isOurs: (path) => tree.isOurs(resolve(top, pathFrom(copy, path))),
    leftOut: ignored.leftOut
      .filter((path) => isTheirs(path) && !isInWhole(path))
      .map((path) => pathFrom(tree.cwd, path)),
  };
}

/** Builds ask git for a version, and linters for what it ignores. The copy reads the original's objects and writes its own. */
function addRepository(original: Repository, folder: string, head: string | null): void {
  const asked = ["shallow", "info/exclude"].flatMap((name) => ["--git-path", name]);
  const [format, ...paths] = original.lines(["rev-parse", "--show-object-format", ...asked]);
  const [shallow = "", exclude = ""] = paths.map((path) => resolve(original.cwd, path));
  const own = original.at(folder, ANOTHER_REPOSITORY);
  own.ask(["init", "--quiet", "--template=", `--object-format=${format}`]);
  const inGit = (...names: string[]) => join(folder, ".git", ...names);
  mkdirSync(inGit("info"));
  writeFileSync(inGit("objects", "info", "alternates"), `${original.objects()}\n`);
  writeFileSync(inGit("packed-refs"), original.ask(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"]));
  if (existsSync(shallow)) copyFileSync(shallow, inGit("shallow"));
  if (existsSync(exclude)) copyFileSync(exclude, inGit("info", "exclude"));
  if (!head) return;
  writeFileSync(inGit("HEAD"), `${head}\n`);
  own.ask(["read-tree", head]);
}

/** Every folder from each file's own up to `top`. */
function foldersOf(files: readonly string[], top: string): Set<string> {
  const folders = new Set([top]);
  for (const file of files) for (let path = dirname(file); !folders.has(path); path = dirname(path)) folders.add(path);
  return folders;
}

/** Those of the usual names, in any folder of the project, and those that the check names. */
function dependencyFolders(files: readonly string[], top: string, link: readonly string[], cwd: string): string[] {
  const usual = [...foldersOf(files, top)].flatMap((folder) => DEPENDENCY_FOLDERS.map((name) => join(folder, name)));
  const named = link.flatMap((pattern) =>
    walk(parseGlob(pattern, cwd), (_, isMatch) => !isMatch).map(({ absolute }) => absolute),
  );
  return [...usual.filter(isFolder), ...named.filter((path) => path !== top && isInside(path, top))];
}

function outermost(folders: readonly string[]): Set<string> {
  const all = new Set(folders);
  const isNested = (path: string) =>
    upwardsFrom(path)
      .slice(1)
      .some((folder) => all.has(folder));
  return new Set(folders.filter((folder) => !isNested(folder)));
}

function copyEntry(path: string, mirror: Mirror): void {
  // git also lists a tracked file that has been deleted, and a submodule that was never fetched.
  const place = asListed(path);
  const stats = existsSync(asListed(dirname(path))) ? lstatSync(place, { throwIfNoEntry: false }) : undefined;
  if (stats?.isSymbolicLink()) mirror.addLink(path, readlinkSync(place));
  else if (stats?.isFile()) mirror.copyFile(path);
}
