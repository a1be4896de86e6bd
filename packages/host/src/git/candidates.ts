// The files that may differ from the base: those that git lists, and those whose edits it could be kept from seeing.

import { join } from "node:path";
import { type ChangedFile, getOrAdd, UsageError } from "@evidence/core/internal";
import { pathOf, placeOf, type RawName } from "../files/names";
import { exists } from "../files/paths";
import { differences, listIndex, listRaw, SUBMODULE } from "./listings";
import type { Repository } from "./repository";

export interface Candidate {
  status: ChangedFile["status"];
  name: RawName;
  oldName: RawName;
  /** Of its content in the base. */
  oldId?: string;
  /** Of its content now, if it is outside a sparse checkout. */
  leftOutId?: string;
  /** It is moved, added or deleted, or has another mode: a change whatever it holds. */
  isCertain: boolean;
  /** git's opinion, for where the content cannot be compared. */
  seemsChanged: boolean;
  /** git does not store it as it is on the disk. */
  isConverted: boolean;
}

const STATUSES: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };
const BUT_UNCONVERTED = ":(exclude,attr:!filter !ident !working-tree-encoding)";

/** `isOurs` leaves out an untracked file, by its absolute path. */
export function candidatesSince(repository: Repository, tree: string, isOurs: (path: string) => boolean): Candidate[] {
  const { cwd } = repository;
  const { index, modified, others } = listIndex(repository, "--modified", "--others", "--exclude-standard");
  const converted = new Set(
    listRaw(repository, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ".", BUT_UNCONVERTED]),
  );

  // Unlike `git diff`, diff-index never refreshes the index, and reads few of the user's settings.
  const listed = new Map(differences(repository, ["diff-index", tree, "--"]).map((file) => [file.name, file]));
  for (const [name, { id, mode, isOverlooked, isLeftOut }] of index) {
    if (!listed.has(name) && !isLeftOut && (isOverlooked || converted.has(name)))
      listed.set(name, { status: "M", name, oldName: name, modes: [mode, mode], ids: [id, id] });
  }

  const tracked = [...listed.values()].flatMap(({ name, oldName, modes: [oldMode, mode], ids: [oldId], ...git }) => {
    const entry = index.get(name);
    const isGone = entry?.isOverlooked && !entry.isLeftOut && !exists(placeOf(name, cwd));
    if (isGone && git.status === "A") return [];
    const status = isGone ? "deleted" : (STATUSES[git.status] ?? "modified");
    const isCertain = status !== "modified" || mode !== oldMode;
    const seemsChanged = modified.has(name) || entry?.id !== oldId;
    // diff-index also lists a file that was only touched.
    if (!isCertain && !seemsChanged && !entry?.isOverlooked && !converted.has(name)) return [];
    return {
      status,
      name: isGone ? oldName : name,
      oldName,
      oldId: status === "added" || oldMode === SUBMODULE ? undefined : oldId,
      leftOutId: entry?.isLeftOut && mode !== SUBMODULE ? entry.id : undefined,
      isCertain,
      seemsChanged,
      isConverted: converted.has(name),
    };
  });
  const untracked = others.map((name) => name.replace(/\/$/, "")).filter((name) => !isOurs(join(cwd, pathOf(name))));
  const added = { status: "added", isCertain: true, seemsChanged: true } as const;
  const candidates = [
    ...tracked,
    ...untracked.map((name) => ({ ...added, name, oldName: name, isConverted: converted.has(name) })),
  ];
  refuseLookalikes(candidates, [...index.keys(), ...untracked]);
  return candidates;
}

/** A change knows a file by its normalized path, so one of two such files would hide the other. */
function refuseLookalikes(candidates: readonly Candidate[], names: readonly RawName[]): void {
  const spellings = new Map<string, Set<RawName>>();
  const normalized = (name: RawName) => pathOf(name).normalize();
  for (const name of names) getOrAdd(spellings, normalized(name), () => new Set()).add(name);
  const hidden = candidates.find(({ name }) => (spellings.get(normalized(name))?.size ?? 0) > 1);
  if (hidden) throw new UsageError(`two files are named ${normalized(hidden.name)}, in different bytes`, "Rename one.");
}
