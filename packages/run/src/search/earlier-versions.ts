// What the branch's commits hold and its files no longer do. It is pushed all the same.
import { decodeLossy } from "@evidence/core/internal";
import { blobReader, versionsSince } from "@evidence/host";
import { MAX_SEARCHED_BYTES } from "../limits";
import type { ProjectFiles, Target } from "./project-files";

export interface EarlierVersions {
  /** Oldest first. */
  targets: Target[];
  /** False if a shallow clone lacks some of the commits. */
  isWhole: boolean;
  /** What the target's file held in the parents of its commit. */
  textsBefore(target: Target): string[];
}

export function earlierVersions(bases: string[], project: ProjectFiles): EarlierVersions {
  const { versions, messages, isWhole } = versionsSince(project.repository, bases);
  const now = project.ids([...new Set(versions.map(({ path }) => path))]);
  const earlierIds = new Map<Target, string[]>();
  for (const { path, id, commit, earlierIds: ids } of versions)
    if (id !== now.get(path)) earlierIds.set({ ...project.at(path), blob: id, commit }, ids);
  const read = blobReader(project.repository, [...earlierIds.values()].flat(), MAX_SEARCHED_BYTES);
  return {
    targets: [
      ...project.withoutLargeBinaries([...earlierIds.keys()]),
      ...messages.map(({ commit, text }) => ({ ...project.at("COMMIT_EDITMSG"), commit, message: text })),
    ],
    isWhole,
    textsBefore: (target) => (earlierIds.get(target) ?? []).flatMap((id) => read(id) ?? []).map(decodeLossy),
  };
}
