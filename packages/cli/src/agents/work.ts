// An agent's work as it stands, and all else that a judgement of it rests on.
import { join, resolve } from "node:path";
import { decodeLossy, EVALUATOR } from "@evidence/core/internal";
import {
  CHECKS_FILE,
  contentOf,
  DEFAULT_OUT,
  fingerprintsSince,
  foldersToTop,
  isFile,
  isInside,
  POLICY_FILE,
  type Repository,
  spellingsOf,
} from "@evidence/host";
import { keyOf, type Memory, type WorkResult } from "./memory";
import type { Project } from "./project";

export class Work {
  /** Those that differ from the base, by their absolute paths. */
  readonly files: ReadonlyMap<string, string>;
  readonly key: string;

  /** @param repository at the project's top. */
  constructor(
    private readonly repository: Repository,
    private readonly project: Project,
    readonly commits: { base: string; head: string },
    private readonly policies: readonly string[] | undefined,
  ) {
    const out = join(project.folder, DEFAULT_OUT);
    this.files = new Map([...fingerprintsSince(repository, commits.base)].filter(([path]) => !isInside(path, out)));
    this.key = keyOf([EVALUATOR, commits.base, [...this.files], policies, this.rules()]);
  }

  /** The same, as it is now. */
  again(): Work {
    return new Work(this.repository, this.project, this.commits, this.policies);
  }

  judgedIn(memory: Memory): WorkResult | undefined {
    const judged = memory.trees().get(this.key);
    return judged && (judged.head ?? this.commits.head) === this.commits.head ? judged : undefined;
  }

  /** They are read, as git may ignore them. */
  private rules(): string[] {
    const { folder } = this.project;
    const usual = [CHECKS_FILE, POLICY_FILE].flatMap(spellingsOf);
    const paths = foldersToTop(folder).flatMap((above) => usual.map((name) => join(above, name)));
    return [...paths, ...(this.policies ?? []).map((path) => resolve(folder, path))].map((path) =>
      isFile(path) ? decodeLossy(contentOf(path)) : "",
    );
  }
}
