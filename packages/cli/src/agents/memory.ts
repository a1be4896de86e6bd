// What the hook keeps between stops. It is in git's own folder, which no commit holds and `git clean` leaves alone.
import { hash } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isRecord, tryJson, type VerdictResult } from "@evidence/core/internal";
import { writeFileAtomic } from "@evidence/core/node/internal";
import { DEFAULT_OUT, isFile, PACK_NAME, type Repository, textOf } from "@evidence/host";

/** What came of judging the work. */
export interface WorkResult {
  result: VerdictResult;
  /** For the agent. */
  brief: string;
  /** One line for its user. */
  summary: string;
  /** Stands for all that is to be reviewed, if nothing else is wrong. */
  review?: string;
  /** Set if the fault may lie in the commits and not in the files: the last of them. */
  head?: string;
}

/** Where the work stood at a stop. */
export interface Position {
  base: string;
  head: string;
  isOnTrunk: boolean;
  /** The latest commit that had been made in this checkout. */
  made?: string;
}

export interface Conversation {
  /** In a row. */
  refusals?: number;
  last?: Position;
  /** That work has neither passed nor gone to a person for review. */
  isOpen?: boolean;
  /** What its user is to be told when the agent stops. */
  unjudged?: string;
  /** The `review` that the agent has been told of. */
  review?: string;
}

interface Trees {
  /** When the pack of the hook's last run was written. */
  packTime?: number;
  /** The latest last. */
  judged?: [key: string, judged: WorkResult][];
}

const MOST_TREES = 20;
const KEPT_MS = 14 * 86_400_000;

export const keyOf = (value: unknown): string => hash("sha256", JSON.stringify(value)).slice(0, 32);

export class Memory {
  readonly folder: string;
  private readonly pack: string;

  /** @param project absolute. */
  constructor(repository: Repository, project: string) {
    const git = repository.text(["rev-parse", "--absolute-git-dir"]);
    this.folder = git ? join(git, "evidence", `hook-${keyOf(project)}`) : join(tmpdir(), `evidence-${keyOf(project)}`);
    this.pack = join(project, DEFAULT_OUT, PACK_NAME);
  }

  conversation(id: unknown): Conversation {
    return this.read(keyOf(id));
  }

  keepConversation(id: unknown, conversation: Conversation): Promise<void> {
    return this.write(keyOf(id), conversation);
  }

  /** By the key of each tree. Whoever ran the checks since may have mended something outside git, so then only passes stand. */
  trees(): Map<string, WorkResult> {
    const { packTime, judged = [] }: Trees = this.read("trees");
    const isLatest = packTime === timeOf(this.pack);
    return new Map(judged.filter(([, { result }]) => isLatest || result === "pass"));
  }

  /** To be called after each run, by the one hook that holds the folder's lock. */
  async keepTrees(trees: ReadonlyMap<string, WorkResult>): Promise<void> {
    for (const path of readdirSync(this.folder).map((name) => join(this.folder, name)))
      if (Date.now() - (timeOf(path) ?? 0) > KEPT_MS) rmSync(path, { force: true });
    await this.write("trees", { packTime: timeOf(this.pack), judged: [...trees].slice(-MOST_TREES) } satisfies Trees);
  }

  /** A file that is damaged costs one more run. */
  private read(name: string): object {
    const value = tryJson(textOf(join(this.folder, `${name}.json`)));
    return isRecord(value) ? value : {};
  }

  private write(name: string, value: object): Promise<void> {
    return writeFileAtomic(join(this.folder, `${name}.json`), JSON.stringify(value));
  }
}

const timeOf = (path: string) => (isFile(path) ? statSync(path).mtimeMs : undefined);
