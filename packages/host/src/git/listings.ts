// What git lists, with each name's bytes kept.
import { resolve } from "node:path";
import { pathOf, placeOf, type RawName } from "../files/names";
import { exists } from "../files/paths";
import type { Input, Repository } from "./repository";

export const SUBMODULE = "160000";
export const LINK = "120000";

/** For a command that is given `-z`. */
export const listRaw = (repository: Repository, args: string[], input?: Input): RawName[] =>
  repository.ask(args, input).toString("latin1").split("\0").slice(0, -1);

export const asInput = (names: readonly RawName[]): Buffer =>
  Buffer.from(names.map((name) => `${name}\0`).join(""), "latin1");

export interface IndexEntry {
  id: string;
  mode: string;
  /** git has been told not to look at the file. */
  isOverlooked: boolean;
  /** It is outside a sparse checkout, so only git has it. */
  isLeftOut: boolean;
}

/** @param flags may ask for `--modified` and `--others` too. */
export function listIndex(repository: Repository, ...flags: string[]) {
  const index = new Map<RawName, IndexEntry>();
  const [modified, others] = [new Set<RawName>(), [] as RawName[]];
  for (const line of listRaw(repository, ["ls-files", "-z", "-v", "--stage", ...flags])) {
    const [, tag = "", mode = "", id = "", name = ""] = /^([^?]) (\d+) (\w+) \d\t(.*)/s.exec(line) ?? [];
    if (!tag) others.push(line.slice("? ".length));
    else if (/c/i.test(tag)) modified.add(name);
    else {
      const isLeftOut = /s/i.test(tag) && !exists(placeOf(name, repository.cwd));
      index.set(name, { id, mode, isOverlooked: tag !== "H", isLeftOut });
    }
  }
  return { index, modified, others };
}

/** The id of each file that a sparse checkout lacks, by its absolute path. */
export function leftOutFiles(repository: Repository): Map<string, string> {
  if (repository.top() === undefined) return new Map();
  const top = repository.atTop();
  const leftOut = [...listIndex(top).index].filter(([, entry]) => entry.isLeftOut && isFile(entry.mode));
  return new Map(leftOut.map(([name, { id }]) => [resolve(top.cwd, pathOf(name)), id]));
}

const isFile = (mode: string) => mode.startsWith("100");

export interface Difference {
  /** The one that made it, if git was asked about commits. */
  commit?: string;
  /** git's letter, such as A, D, M or R. */
  status: string;
  name: RawName;
  oldName: RawName;
  /** One for each parent, and then the new one. All zeros stands for none, or for a file that git has not read. */
  modes: string[];
  ids: string[];
}

/** What `diff-index` or `diff-tree` finds below the repository's `cwd`. */
export function differences(repository: Repository, [command = "", ...args]: string[], input?: Input): Difference[] {
  const flags = ["--raw", "-z", "--no-abbrev", "--relative", "--find-renames", "-l10000", "--ignore-submodules=dirty"];
  const fields = listRaw(repository, [command, ...flags, ...args], input).values();
  const found: Difference[] = [];
  let commit: string | undefined;
  for (const field of fields) {
    const sides = field.lastIndexOf(":") + 2;
    if (sides === 1) {
      commit = field;
      continue;
    }
    const words = field.slice(sides - 1).split(" ");
    const status = words.at(-1)?.[0] ?? "";
    const oldName = fields.next().value ?? "";
    const name = status === "R" && sides === 2 ? (fields.next().value ?? "") : oldName;
    found.push({ commit, status, name, oldName, modes: words.slice(0, sides), ids: words.slice(sides, -1) });
  }
  return found;
}
