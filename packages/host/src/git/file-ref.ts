// A ref that holds a flat set of files, in a commit with no parent: what is taken out of it does not stay in the repository.
import { UsageError } from "@evidence/core/internal";
import { type Input, OUR_IDENTITY, type Repository } from "./repository";

/** Each entry's mode, type and id as git lists them, by its name. */
export type Entries = ReadonlyMap<string, string>;

export const idOfEntry = (entry: string): string => entry.slice(entry.lastIndexOf(" ") + 1);

export const isFileEntry = (entry: string): boolean => entry.startsWith("100");

const SETTINGS = ["core.hooksPath=/dev/null", "core.logAllRefUpdates=false", "core.filesRefLockTimeout=5000"];

/** It runs no hook, and touches neither the index nor the work tree. Throws a `UsageError` if git fails. */
export class FileRef {
  constructor(
    private readonly repository: Repository,
    readonly name: string,
  ) {}

  /** Only for-each-ref takes a name literally. To others, a tag or a branch of that name would do. */
  tip(): string | undefined {
    const result = this.repository.run(["for-each-ref", "--format=%(refname) %(objectname)", this.name]);
    if (!result.ok) throw new UsageError(`${this.name} cannot be read: ${result.error}`, "Run it in a git repository.");
    const lines = result.stdout.toString().split("\n");
    return lines.find((line) => line.startsWith(`${this.name} `))?.split(" ")[1];
  }

  entries(): Entries {
    return this.entriesAt(this.tip());
  }

  entriesAt(commit: string | undefined): Entries {
    if (commit === undefined) return new Map();
    const result = this.repository.run(["ls-tree", "-z", "--full-tree", commit]);
    if (!result.ok)
      throw new UsageError(
        `${this.name} is damaged: ${result.error}`,
        `\`git update-ref -d ${this.name}\` starts it afresh.`,
      );
    const rows = result.stdout.toString().matchAll(/([^\t]+)\t([^\0]+)\0/g);
    return new Map([...rows].map(([, entry = "", name = ""]) => [name, entry]));
  }

  /** Stores the content, and gives the entry of a file that has it. */
  entryFor(content: Uint8Array): string {
    return `100644 blob ${this.write(["hash-object", "-w", "--stdin"], content)}`;
  }

  commitOf(entries: Entries): string {
    const tree = this.write(
      ["mktree", "-z"],
      [...entries].map(([name, entry]) => `${entry}\t${name}`),
    );
    return this.write(["commit-tree", "--no-gpg-sign", "-m", this.name, tree]);
  }

  /** `change` is called again if another writer came first, so none loses what it wrote. */
  update(change: (entries: Entries) => Entries): void {
    let tip = this.tip();
    for (;;) {
      const before = this.entriesAt(tip);
      const after = change(before);
      if (areSame(before, after)) return;
      const moved = this.git(["update-ref", this.name, this.commitOf(after), tip ?? ""]);
      if (moved.ok) return;
      const now = this.tip();
      if (now === tip) throw this.unwritable(moved.error);
      tip = now;
    }
  }

  git(args: readonly string[], input?: Input) {
    return this.repository.at(this.repository.cwd, OUR_IDENTITY, SETTINGS).run(args, input);
  }

  private write(args: readonly string[], input?: Input): string {
    const result = this.git(args, input);
    if (!result.ok) throw this.unwritable(result.error);
    return result.stdout.toString().trim();
  }

  private unwritable(why: string): UsageError {
    return new UsageError(`${this.name} cannot be written: ${why}`, "Check that you can write to the .git folder.");
  }
}

const areSame = (one: Entries, other: Entries): boolean =>
  one.size === other.size && [...one].every(([name, entry]) => other.get(name) === entry);
