import { existsSync, lstatSync } from "node:fs";
import { dirname } from "node:path";
import { isInside, pathFrom, type Repository, scratchIndex } from "@evidence/host";

/**
 * Notes what `files` hold now. The result gives the patch from then to now, for those that it is told have changed.
 * @param repository at the top of its work tree.
 */
export function startPatch(files: Iterable<string>, repository: Repository, scratch: string) {
  const top = repository.cwd;
  const index = scratchIndex(repository, scratch);
  const update = (how: string[], paths: string[]) =>
    index.ask(
      ["update-index", ...how, "-z", "--stdin"],
      paths.map((path) => pathFrom(top, path)),
    );

  /** The bytes as they are: `git add` would put them through filters, and change their line ends. */
  function add(paths: string[]): void {
    const entries = paths.filter((path) => canBeAdded(path, top)).map((path) => ({ path, stats: lstatSync(path) }));
    const links = entries.filter(({ stats }) => stats.isSymbolicLink()).map(({ path }) => path);
    update(["--add", "--replace"], links);
    const plain = entries.filter(({ stats }) => stats.isFile());
    const names = plain.map(({ path }) => `${quoted(pathFrom(top, path))}\n`).join("");
    const ids = index.lines(["hash-object", "-w", "--no-filters", "--stdin-paths"], names);
    const lines = plain.map(
      ({ path, stats }, at) => `${stats.mode & 0o100 ? 100755 : 100644} ${ids[at]}\t${pathFrom(top, path)}`,
    );
    index.ask(["update-index", "--add", "--replace", "-z", "--index-info"], lines);
  }

  add([...files]);
  const before = index.ask(["write-tree"]).toString().trim();
  return (changed: readonly string[]): Buffer => {
    const inside = changed.filter((path) => isInside(path, top));
    update(["--force-remove"], inside);
    add(inside);
    return index.ask(["diff-index", "--cached", "--patch", "--binary", "--find-renames", before, "--"]);
  };
}

const quoted = (path: string) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

/** git takes no folder, and nothing that is outside the work tree, in its own folder or beyond a symbolic link. */
function canBeAdded(path: string, top: string): boolean {
  const isPlainFolder = (folder: string): boolean =>
    folder === top || (existsSync(folder) && lstatSync(folder).isDirectory() && isPlainFolder(dirname(folder)));
  if (!isInside(path, top) || /(^|\/)\.git\//.test(pathFrom(top, path)) || !isPlainFolder(dirname(path))) return false;
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return Boolean(stats?.isFile() || stats?.isSymbolicLink());
}
