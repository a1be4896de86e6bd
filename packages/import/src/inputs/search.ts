import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { byCodeUnit, getOrAdd, UsageError } from "@evidence/core/internal";
import { isUrl, printableLocation, realPath } from "@evidence/core/node/internal";
import { excluder, type Glob, parseGlob, pathFrom } from "@evidence/host";
import { filesOfInput, shownPath, type WalkOptions } from "./walk";

export interface Candidate {
  absolute: string;
  /** From the working directory, with forward slashes. */
  path: string;
  /** The input that it was found from. */
  glob: Glob;
  /** What its labels are read from, if `glob` no longer tells. */
  labelPath?: string;
  /** The user gave its own name, so it has to be a report. */
  isNamed: boolean;
  /** It was named, or a glob matched the file itself and not a folder above it. */
  isMatch: boolean;
  /** Set for an entry of an archive, whose `absolute` and `path` go on from the archive's own. `zip` is the file on disk. */
  inZip?: { zip: string; entry: string; read(): Promise<Uint8Array> };
  /** Those that lead to it. */
  inputs: ReadonlySet<string>;
  /** Why it is not to be read, if that can be told without opening it. */
  passedOver?: string;
}

/** The file on disk: its own, or the archive that it is in. */
export const fileOf = ({ absolute, inZip }: Candidate): string => inZip?.zip ?? absolute;

export interface SearchOptions extends WalkOptions {
  exclude?: readonly string[];
  /** Excludes a file by its absolute path, such as one that an earlier run left. */
  isLeftOver?(file: string): boolean;
}

/** Takes an absolute path, and the folder of the input that it is in. */
export function exclusionOf({
  cwd,
  exclude = [],
  isLeftOver,
}: SearchOptions): (path: string, input: string) => boolean {
  const matchesExclude = excluder(exclude, cwd);
  return (path, input) => matchesExclude(path, input) || isLeftOver?.(path) === true;
}

/** The folder that a file was searched for in. For one that was named, its own. */
export const inputFolderOf = ({ absolute, glob }: Candidate): string =>
  absolute === glob.root ? dirname(absolute) : glob.root;

export const pathBelowInput = (file: Candidate): string => pathFrom(inputFolderOf(file), file.absolute);

/** Every file that the inputs lead to, once, in order of path. */
export async function search(inputs: readonly string[], options: SearchOptions): Promise<Candidate[]> {
  const { cwd } = options;
  const isExcluded = exclusionOf(options);
  const found = new Map<string, Candidate>();
  const realFolders = new Map<string, string>();
  const inRealFolder = (file: string) =>
    getOrAdd(realFolders, dirname(file), () => join(realPath(dirname(file)), sep)) + basename(file);

  for (const input of inputs) {
    refuseNonPath(input);
    const glob = parseGlob(input, cwd);
    const files = filesOfInput(glob, isExcluded, options);
    if (files.length === 0)
      throw new UsageError(
        `${input}: ${whyNothing(glob)}`,
        "Check the path, and that the tests ran and wrote their report there.",
      );
    const leadHere = new Set([input]);
    for (const { absolute, passedOver, isLink } of files) {
      const path = shownPath(absolute, cwd);
      const isNamed = absolute === glob.root;
      const isMatch = isNamed || (glob.depth > 0 && glob.matches(pathFrom(glob.root, absolute)));
      const candidate = { absolute, path, glob, isNamed, isMatch, inputs: leadHere, passedOver };
      const identity = passedOver ? `${absolute}\0` : isLink === false ? inRealFolder(absolute) : realPath(absolute);
      found.set(identity, merged(candidate, found.get(identity)));
    }
  }
  return [...found.values()].sort((a, b) => byCodeUnit(a.path, b.path));
}

function refuseNonPath(input: string): void {
  if (input === "")
    throw new UsageError("an input is empty", "Check that its variable is set. For the working directory, write `.`.");
  if (isUrl(input))
    throw new UsageError(`${printableLocation(input)}: a report cannot be read from a URL`, "Download it first.");
}

/** The order of the inputs makes no difference. */
function merged(a: Candidate, b: Candidate | undefined): Candidate {
  if (!b) return a;
  return {
    ...(a.path < b.path ? a : b),
    isNamed: a.isNamed || b.isNamed,
    isMatch: a.isMatch || b.isMatch,
    inputs: new Set([...a.inputs, ...b.inputs]),
  };
}

function whyNothing({ root, depth }: Glob): string {
  if (depth > 0) return "no file matches";
  return existsSync(root) ? "the directory is empty" : "there is no such file or directory";
}
