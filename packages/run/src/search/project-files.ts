// The files that a check may search: those on the disk, and those that a sparse checkout leaves in git.
import { isUtf8 } from "node:buffer";
import { resolve } from "node:path";
import type { Edit } from "@evidence/core/internal";
import {
  anyMatch,
  blobReader,
  blobSizes,
  idsOnDisk,
  isBinary,
  leftOutFiles,
  MAX_CHANGE_BYTES,
  type Match,
  matchFiles,
  type Repository,
  upwardsFrom,
} from "@evidence/host";
import type { CheckContext } from "../check";
import { MAX_SEARCHED_BYTES } from "../limits";

/** A file to search. */
export interface Target extends Match {
  /** Only the lines that these add count. */
  edits?: readonly Edit[];
  /** The id of its content, if that is to be read from git. */
  blob?: string;
  /** The one that wrote this content, if the file no longer holds it. */
  commit?: string;
  /** Set if it is no file, but a commit's message. */
  message?: string;
}

export class ProjectFiles {
  readonly repository: Repository;
  /** By normalized path, as a change names them. */
  private readonly leftOut = new Map<string, string>();

  constructor(private readonly context: CheckContext) {
    this.repository = context.repository;
    for (const [path, id] of leftOutFiles(this.repository)) this.leftOut.set(path.normalize(), id);
  }

  at(path: string): Target {
    const absolute = resolve(this.context.cwd, path);
    return { path, absolute, blob: this.leftOut.get(absolute.normalize()) };
  }

  /** @param only these paths, and the folders above them, are all that is looked at. */
  match(globs: readonly string[], only?: readonly string[]): Target[] {
    const { cwd, isOurs } = this.context;
    const wanted = only && new Set(only.flatMap((path) => upwardsFrom(resolve(cwd, path).normalize())));
    const isPassedOver = (path: string) => isOurs(path) || wanted?.has(path.normalize()) === false;
    const matches = matchFiles(globs, { cwd, isOurs: isPassedOver }, [...this.leftOut.keys()]);
    return matches.map((match) => ({ ...match, blob: this.leftOut.get(match.absolute) }));
  }

  hasMatch(globs: readonly string[]): boolean {
    return anyMatch(globs, this.context, [...this.leftOut.keys()]);
  }

  /** Less those in git that are too large to search, and are no text. */
  withoutLargeBinaries(targets: readonly Target[]): Target[] {
    const sizes = blobSizes(
      this.repository,
      targets.flatMap(({ blob }) => blob ?? []),
    );
    const read = blobReader(this.repository, [], MAX_CHANGE_BYTES);
    return targets.filter(({ path, blob = "" }) => {
      const bytes = (sizes.get(blob) ?? 0) > MAX_SEARCHED_BYTES ? read(blob) : undefined;
      return !bytes || !isBinary(path, bytes) || isUtf8(bytes);
    });
  }

  /** The ids that these files would have in a commit. */
  ids(paths: readonly string[]): Map<string, string | undefined> {
    const ids = idsOnDisk(this.repository, paths);
    for (const { path, blob } of paths.map((path) => this.at(path))) if (blob) ids.set(path, blob);
    return ids;
  }
}
