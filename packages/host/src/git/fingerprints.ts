// What the work tree holds that a commit does not, from two calls to git: for a command that must answer at once.

import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { pathOf, placeOf, type RawName } from "../files/names";
import { exists } from "../files/paths";
import { listRaw } from "./listings";
import { ANOTHER_REPOSITORY, type Repository } from "./repository";

/** A larger file is known by its size and time. */
const MAX_READ_BYTES = 2 ** 24;

const DIFF = ["diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"];
const LIST = ["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard", "--exclude=__pycache__"];

/**
 * Each file that may differ from `commit`, by its absolute path, with a text that changes whenever the file does.
 * Staging or committing changes nothing here. Throws a `UsageError` if git cannot tell.
 * @param top at the top of its work tree.
 */
export function fingerprintsSince(top: Repository, commit: string): Map<string, string> {
  // The others are untracked, or git was told to overlook them. Only a sparse checkout may lack one.
  const unseen = [
    ...top
      .ask(LIST)
      .toString("latin1")
      .matchAll(/(?:^|\0)([^H]) ([^\0]*[^\0/])/g),
  ].flatMap(([, tag = "", name = ""]) => (/s/i.test(tag) && !exists(placeOf(name, top.cwd)) ? [] : name));
  const names = [...listRaw(top, [...DIFF, commit, "--"]), ...unseen].sort();
  return new Map(names.map((name) => [join(top.cwd, pathOf(name)), fingerprintOf(name, top)]));
}

function fingerprintOf(name: RawName, top: Repository): string {
  const place = placeOf(name, top.cwd);
  if (!exists(place)) return "gone";
  const stats = lstatSync(place);
  if (stats.isSymbolicLink()) return `link to ${readlinkSync(place)}`;
  if (stats.isDirectory()) return ofFolder(top.at(join(top.cwd, pathOf(name)), ANOTHER_REPOSITORY));
  if (!stats.isFile() || stats.size > MAX_READ_BYTES) return `${stats.size} bytes at ${stats.ctimeMs}`;
  return `${stats.mode} ${createHash("sha256").update(readFileSync(place)).digest("hex")}`;
}

/** A submodule, or another repository. The files of any other folder speak for themselves. */
function ofFolder(folder: Repository): string {
  const head = existsSync(join(folder.cwd, ".git")) && folder.head();
  return head ? JSON.stringify([head, ...fingerprintsSince(folder, head)]) : "folder";
}
