// The rules as a commit has them.
import { basename, dirname } from "node:path";
import { messageOf, shortId, UsageError } from "@evidence/core/internal";
import { CommitFiles, type Repository } from "@evidence/host";

/** It is opened once, so that a branch which moves later changes nothing. Paths are from the working directory, or absolute. */
export class RulesCommit {
  readonly files: CommitFiles;

  /** @param id a full id. */
  constructor(
    readonly id: string,
    repository: Repository,
  ) {
    this.files = new CommitFiles(repository, id);
  }

  /** The file as the commit has it. `what` is "the policy", for example. Throws a `UsageError` if it has none. */
  readonly read = (path: string, what: string): Uint8Array => {
    try {
      return this.bytesOf(path);
    } catch (error) {
      throw new UsageError(
        `cannot read ${what} ${path}: ${messageOf(error)}`,
        "The rules are read from that commit. Check the path, or merge the file first.",
      );
    }
  };

  /** The same, for a caller that says itself which file could not be read. */
  bytesOf(path: string): Uint8Array {
    const bytes = this.files.read(path);
    if (bytes) return bytes;
    throw new Error(`commit ${shortId(this.id)} has no such file`);
  }

  /** The names of the files that the commit has in a folder, given by its absolute path. */
  readonly namesIn = (folder: string): string[] =>
    this.files.paths().flatMap((path) => (dirname(path) === folder ? basename(path) : []));
}
