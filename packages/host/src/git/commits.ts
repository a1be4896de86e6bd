// What the commits of a branch hold, even if its files no longer do.
import { pathOf } from "../files/names";
import { type Difference, differences, SUBMODULE } from "./listings";
import type { Repository } from "./repository";

/** A file as one commit wrote it. */
export interface Version {
  commit: string;
  /** From the repository's `cwd`. */
  path: string;
  id: string;
  /** What it was in each parent that had it. */
  earlierIds: string[];
}

interface Commits {
  versions: Version[];
  messages: { commit: string; text: string }[];
  /** False if a shallow clone lacks some of the commits. */
  isWhole: boolean;
}

/** Oldest first. */
export function versionsSince(repository: Repository, bases: string[]): Commits {
  const listed = repository.lines(["rev-list", "--reverse", "--topo-order", "--parents", ...since(bases)]);
  const commits: string[] = [];
  let isWhole = true;
  for (const line of listed) {
    // Where a shallow clone ends, git lists no parents.
    const hidden = line.includes(" ") ? [] : repository.parentsOf(line);
    if (hidden.every((parent) => bases.includes(parent))) commits.push(`${[line, ...hidden].join(" ")}\n`);
    else isWhole = false;
  }
  // With -c, a merge has only the files that it did not take from a parent.
  const found = differences(repository, ["diff-tree", "--stdin", "-r", "-c", "--root"], commits.join(""));
  const versions = found.flatMap(({ commit = "", name, ...sides }) => {
    const blobs = blobsOf(sides);
    const id = blobs.pop();
    if (id === undefined || blobs.includes(id)) return [];
    return { commit, path: pathOf(name).normalize(), id, earlierIds: blobs.flatMap((earlier) => earlier ?? []) };
  });
  return { versions, messages: messagesSince(repository, bases), isWhole };
}

const since = (bases: string[]) => ["HEAD", "--not", ...bases, "--"];

/** Undefined for a side that has no file, or a submodule. */
const blobsOf = ({ modes, ids }: Pick<Difference, "modes" | "ids">) =>
  ids.map((id, side) => (modes[side] === SUBMODULE || !Number(modes[side]) ? undefined : id));

/** The files that differ between two commits, with the id of each side's content. */
export function filesBetween(repository: Repository, start: string, end: string) {
  return differences(repository, ["diff-tree", "-r", start, end]).map(({ name, oldName, ...sides }) => {
    const [oldId, id] = blobsOf(sides);
    return { path: pathOf(name).normalize(), oldPath: pathOf(oldName).normalize(), oldId, id };
  });
}

function messagesSince(repository: Repository, bases: string[]): Commits["messages"] {
  const format = ["--reverse", "--encoding=UTF-8", "--format=%x00%B%x00"];
  const listed = repository.ask(["rev-list", ...format, ...since(bases)]).toString();
  return [...listed.matchAll(/commit (\w+)\n\0([^\0]*)\0/g)].map(([, commit = "", text = ""]) => ({ commit, text }));
}
