import { existsSync, lstatSync, statSync } from "node:fs";
import { dirname, isAbsolute as isAbsoluteHere, posix, relative, sep } from "node:path";

/** An empty name, `.` or `..`. */
const ODD_STEP = /(^|[\\/])\.{0,2}([\\/]|$)/;

/** Node's `relative` resolves both paths, which a search of 100,000 files notices. */
function wayFrom(folder: string, path: string): string {
  const rest = folder !== "" && path[folder.length] === sep && path.startsWith(folder) && path.slice(folder.length + 1);
  return rest && !ODD_STEP.test(rest) ? rest : relative(folder, path);
}

/** The way from one of this machine's paths to another, with forward slashes. */
export const pathFrom = (folder: string, path: string): string => wayFrom(folder, path).replaceAll(sep, "/");

export function isInside(path: string, directory: string): boolean {
  const way = wayFrom(directory, path);
  return !isAbsoluteHere(way) && way.split(sep)[0] !== "..";
}

/** The path itself, and then each folder above it. */
export const upwardsFrom = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...upwardsFrom(dirname(path))];

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** True for a link that leads nowhere, too. */
export function exists(path: string | Buffer): boolean {
  try {
    lstatSync(path);
    return true;
  } catch {
    return false;
  }
}

// A report may come from another system than the one that reads it, so its paths are all handled in one form.

export const slashed = (path: string): string =>
  path.replaceAll("\\", "/").replace(/^[a-z]:\//, (drive) => drive.toUpperCase());

export const isAbsolute = (path: string): boolean => /^(\/|[A-Z]:\/)/.test(path);

/** A `file:` URL as a path. Anything else is left as it is. */
export const withoutScheme = (path: string): string =>
  /^file:/i.test(path)
    ? unescaped(path.replace(/^file:(\/\/(localhost)?(?=\/|[a-z]:))?(\/(?=[a-z](:|%3a)))?/i, ""))
    : path;

export function unescaped(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** `path` from `folder` if it is inside it, else as it is; with forward slashes either way. */
export function fromFolder(folder: string, path: string): string {
  const inside = posix.join(slashed(folder), "/");
  const plain = slashed(withoutScheme(path));
  return plain.startsWith(inside) ? plain.slice(inside.length) : plain.replace(/^\.\//, "");
}
