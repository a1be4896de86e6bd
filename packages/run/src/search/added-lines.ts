import { isUtf8 } from "node:buffer";
import { lstatSync } from "node:fs";
import { posix } from "node:path";
import type { Change, ChangedFile } from "@evidence/core/internal";
import { CommitFiles, onDisk, startOf } from "@evidence/host";
import { MAX_SEARCHED_BYTES } from "../limits";
import type { ProjectFiles, Target } from "./project-files";

/** The files that the change adds text to. A binary one has no lines, so all of it counts. */
export function addedText({ base, files }: Change, project: ProjectFiles): Target[] {
  const present = files.filter(({ status }) => status !== "deleted");
  const withoutLines = present.filter(({ edits, status }) => edits.length === 0 && status !== "added");
  const same = new Set(sameAsAt(base, withoutLines, project));
  const targets = present.flatMap((file): Target | [] => {
    const { path, edits } = file;
    const target = project.at(path);
    const place = onDisk(target.absolute);
    const stats = lstatSync(place, { throwIfNoEntry: false });
    // A commit holds only where a link or a submodule leads.
    if (stats && !stats.isFile()) return [];
    if (edits.length > 0) return edits.some(({ added }) => added > 0) ? { ...target, edits } : [];
    const isLarge = base !== null && stats && stats.size > MAX_SEARCHED_BYTES;
    return same.has(file) || (isLarge && !isPaddedText(startOf(place))) ? [] : target;
  });
  return project.withoutLargeBinaries(targets);
}

/** The same, among the files that the globs match. A folder that could not be listed stays, if the change has a file in it. */
export function addedTextIn(globs: readonly string[], change: Change, project: ProjectFiles): Target[] {
  const changed = change.files.map(({ path }) => path);
  const matches = project.match(globs, changed);
  const paths = new Set(matches.map(({ path }) => path.normalize()));
  const folders = new Set<string>();
  for (const path of changed)
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  const unlisted = matches.filter(({ path, fault }) => fault && folders.has(path.normalize() || "."));
  return [...addedText({ ...change, files: change.files.filter(({ path }) => paths.has(path)) }, project), ...unlisted];
}

/** A large file with no lines is a video, say, or is in Git LFS. Zero bytes alone do not make text one of those. */
const isPaddedText = (start: Buffer) => start.includes(0) && isUtf8(start);

/** Those that were only renamed, or made executable. */
function sameAsAt(base: string | null, files: ChangedFile[], project: ProjectFiles): ChangedFile[] {
  if (base === null || files.length === 0) return files.filter(({ status }) => status === "renamed");
  const before = new CommitFiles(project.repository, base).ids();
  const now = project.ids(files.map(({ path }) => path));
  return files.filter(({ path, old_path = path }) => now.has(path) && now.get(path) === before.get(old_path));
}
