// Which of the files that git ignores a scratch copy gets: what tests need, and nothing that was built from other code.
import { lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isUserFixable } from "@evidence/core/internal";
import { exists } from "../files/paths";
import type { Repository } from "./repository";

export const DEPENDENCY_FOLDERS = ["node_modules", ".venv", "vendor"];

/** Tools fill these again, and no test misses them. */
const CACHE =
  /^(__pycache__|\.[\w.-]*cache|\.(tox|nox|hypothesis|turbo|gradle|idea|vscode|nyc_output|coverage|evidence)|coverage|htmlcov|.*\.(tsbuildinfo|log))$/;
const BUILD_FOLDER = /^(_?build|dist.*|out|lib|esm?|cjs|target|bin|obj|\.(next|nuxt|output|svelte-kit))$/;

const MOST_BYTES = 256 * 2 ** 20;
const MOST_FILES = 20_000;

/** Paths are absolute. */
export interface Ignored {
  wanted: string[];
  /** What a test may miss: builds, and what is too large or cannot be read. */
  leftOut: string[];
}

/** @param differing the files that are otherwise in the copy than in the work tree. */
export function ignoredFiles(inside: Repository, differing: readonly string[] = []): Ignored {
  const top = inside.atTop();
  const sources = new Set(differing.map(stemOf));
  const ignored: Ignored = { wanted: [], leftOut: [] };
  const names = top.list(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  /** git lists a folder in which all is ignored, and then what is in it. */
  let passedOver = "\0";
  for (const [index, name] of names.entries()) {
    if (name.startsWith(passedOver)) continue;
    const [path, isFolder] = [resolve(top.cwd, name), name.endsWith("/")];
    const isUseless = CACHE.test(basename(path)) || exists(join(path, ".git"));
    // As `cart.js` beside `cart.ts`.
    const isBuilt = isFolder ? BUILD_FOLDER.test(basename(path)) : sources.has(stemOf(path));
    const isWhole = isFolder && holdsDependencies(path);
    if (isFolder && !isUseless && !isBuilt && !isWhole && names[index + 1]?.startsWith(name)) continue;
    if (isFolder) passedOver = name;
    if (!isUseless) ignored[isWhole || (!isBuilt && isSmall(path)) ? "wanted" : "leftOut"].push(path);
  }
  return ignored;
}

const stemOf = (path: string) => join(dirname(path), basename(path).replace(/(?<=.)\..*/, ""));

const holdsDependencies = (path: string) =>
  DEPENDENCY_FOLDERS.includes(basename(path)) || exists(join(path, "pyvenv.cfg"));

function isSmall(path: string): boolean {
  let [bytes, files] = [0, 0];
  const fits = (entry: string): boolean => {
    const stats = lstatSync(entry);
    bytes += stats.size;
    if (++files > MOST_FILES || bytes > MOST_BYTES) return false;
    return !stats.isDirectory() || readdirSync(entry).every((name) => fits(join(entry, name)));
  };
  try {
    return fits(path);
  } catch (error) {
    if (isUserFixable(error)) return false;
    throw error;
  }
}
