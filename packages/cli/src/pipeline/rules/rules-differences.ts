// How the work tree's rules differ from a commit's.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { firstFew, isRecord, once, own, valueAt } from "@evidence/core/internal";
import { realPath } from "@evidence/core/node/internal";
import { contentOf, isInside, pathFrom, type Repository, upwardsFrom, wouldMatch } from "@evidence/host";
import type { FileChange, Protection } from "@evidence/run";
import type { RulesCommit } from "./rules-commit";

/** What differs in each file, by its path from the working directory. */
export type Differences = Map<string, string>;

const WORDS = {
  added: "it was added",
  deleted: "it was deleted",
  changed: "it was changed",
  unknown: "it cannot be compared",
};

/** Paths are from the working directory, or absolute. */
export class RulesComparison {
  /**
   * @param isStrict counts every byte, and files that git ignores or cannot hold, as `--rules-from` does.
   * Otherwise only what the change would bring to its base counts.
   */
  constructor(
    readonly commit: RulesCommit,
    private readonly repository: Repository,
    private readonly isStrict: boolean,
  ) {}

  wasThere(path: string): boolean {
    const { cwd } = this.repository;
    const comparison = this.commit.files.compare(path);
    if (comparison === "unknown") return isInside(resolve(cwd, path), this.repository.atTop().cwd);
    return comparison === "same" ? existsSync(resolve(cwd, path)) : comparison !== "added";
  }

  /** @param documents policies, schemas and checks files, which are compared by what they say. */
  async ofRules(documents: readonly string[], texts: readonly string[]): Promise<Differences> {
    const { cwd } = this.repository;
    const compare = this.comparer(once(() => this.inChange()));
    const found: Differences = new Map();
    for (const path of [...documents, ...texts]) {
      const comparison = compare(resolve(cwd, path));
      if (comparison === "same") continue;
      const name = pathFrom(cwd, resolve(cwd, path));
      const isDocument = comparison === "changed" && !texts.includes(path);
      const edits = isDocument ? await editsOf(this.commit.bytesOf(path), contentOf(resolve(cwd, path))) : undefined;
      if (edits?.length) found.set(name, firstFew(edits, MOST_NAMED));
      else if (!edits || this.isStrict) found.set(name, WORDS[comparison]);
    }
    return found;
  }

  /** @param onDisk the absolute paths of protected files, whose edits git could have been told to overlook. */
  async ofProtected(
    protect: readonly Protection[],
    onDisk: Iterable<string>,
    isOurs: (path: string) => boolean,
  ): Promise<Differences> {
    if (protect.length === 0) return new Map();
    const { cwd } = this.repository;
    const { files } = this.commit;
    const inChange = once(() => this.inChange());
    const compare = this.comparer(inChange);
    const tests = protect.map((entry) => wouldMatch(entry.files, cwd));
    const changes = [...new Set([...(this.isStrict ? files.paths() : inChange()), ...onDisk])]
      .filter((path) => tests.some((matches) => matches(path)))
      .flatMap((path) => {
        const comparison = compare(path);
        if (comparison === "same" || isOurs(path)) return [];
        const versions: FileChange["versions"] = () => [
          comparison === "unknown" ? undefined : files.read(path),
          comparison === "deleted" ? undefined : contentOf(path),
        ];
        return { path, comparison, isNew: comparison === "added", versions };
      });
    const found = await (await import("@evidence/run")).breaches(changes, protect, cwd);
    return new Map(
      changes.flatMap(({ path, comparison }) => {
        const keys = found.get(path);
        if (!keys) return [];
        return [
          [pathFrom(cwd, path), keys.length > 0 ? `it differs in ${firstFew(keys, MOST_NAMED)}` : WORDS[comparison]],
        ];
      }),
    );
  }

  /** An ignored file is not added, nor one outside a sparse checkout deleted, and a submodule speaks for its files. */
  private comparer(inChange: () => ReadonlySet<string>) {
    return (path: string) => {
      const comparison = this.commit.files.compare(path);
      if (this.isStrict || comparison === "same" || comparison === "changed") return comparison;
      const ways = [path, realPath(path)].flatMap(upwardsFrom);
      return ways.some((way) => inChange().has(way)) ? comparison : "same";
    };
  }

  /** The absolute paths of what git takes to differ from the commit. */
  private inChange(): ReadonlySet<string> {
    const top = this.repository.atTop();
    const names = [
      ...top.list(["diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=untracked", this.commit.id, "--"]),
      ...top.list(["ls-files", "-z", "--others", "--exclude-standard", "--exclude=__pycache__"]),
    ];
    return new Set(names.map((name) => resolve(top.cwd, name)));
  }
}

const MOST_NAMED = 10;

/** None if only comments or layout differ. */
async function editsOf(before: Uint8Array, after: Uint8Array): Promise<string[] | undefined> {
  const { readDocument } = await import("@evidence/policy/internal");
  const [old, now] = [before, after].map((content) => readDocument(content, "", "policy.parse").value);
  if (now === undefined) return ["it does not parse"];
  if (!isRecord(old) || !isRecord(now)) return undefined;
  return editsIn(old, now).flatMap(([key, edit]) => {
    const noun = own({ gates: "gate", checks: "check" }, key);
    const items = noun ? editsIn(byId(old[key]), byId(now[key])) : [];
    if (items.length === 0) return `\`${key}\` was ${edit}`;
    return items.map(([id, edit]) => `the ${noun} \`${id}\` was ${edit}`);
  });
}

function editsIn(old: Record<string, unknown>, now: Record<string, unknown>): [key: string, edit: string][] {
  return Object.keys({ ...old, ...now })
    .filter((key) => !isDeepStrictEqual(own(old, key), own(now, key)))
    .map((key) => [key, Object.hasOwn(old, key) ? (Object.hasOwn(now, key) ? "changed" : "removed") : "added"]);
}

/** A policy's `checks` are bare ids. */
const byId = (list: unknown): Record<string, unknown> =>
  Object.fromEntries((Array.isArray(list) ? list : []).map((item) => [valueAt(item, "id") ?? item, item]));
