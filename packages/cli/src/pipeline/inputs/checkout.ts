// Which code was judged, for the history and for receipts alike.
import { UsageError } from "@evidence/core/internal";
import { isResultFile, pathFrom, type Repository, readWorkTree, type WorkTree } from "@evidence/host";
import type { Plan } from "../plan";
import { hasComponents } from "../rules/policies";

/** Paths are from the working directory. */
export interface TreeState extends WorkTree {
  /** Set if git could not tell, and so the tree is no commit's. */
  whyUnknown?: string;
}

export class Checkout {
  private readonly leftOut: ((path: string) => boolean)[] = [];
  private readonly madeByChecks = new Set<string>();
  /** Set once checks have started. */
  private start?: WorkTree;

  constructor(
    private readonly plan: Plan,
    private readonly repository: Repository,
  ) {}

  /** For more of our own files, which only the history or the signer can tell. */
  leaveOut(isOurs: (path: string) => boolean): void {
    this.leftOut.push(isOurs);
  }

  /** Notes the tree that checks are about to run on, if anything will ask. */
  async beforeChecks(): Promise<void> {
    const { options, policies } = this.plan;
    const isAsked = options.sign !== undefined || options.record || hasComponents(policies);
    this.start = undefined;
    if (isAsked) this.start = await this.read((path) => this.isNoSource(path));
  }

  /** As it was when the checks started, if any have. Its paths are absolute. */
  async asJudged(): Promise<TreeState> {
    const state = this.start ?? (await this.read((path) => this.isNoSource(path)));
    return { ...state, changed: state.changed.filter((path) => !this.isRewritten(path)) };
  }

  /** The absolute paths of the files that were as in the commit when the checks started, and no longer are. */
  async editedByChecks(): Promise<string[]> {
    const before = new Set(this.start?.changed);
    return (await this.read(async () => true)).changed.filter((path) => !before.has(path) && !this.isRewritten(path));
  }

  /** An untracked file counts, unless it is a report, one of ours, or one that a check made. */
  async state(): Promise<TreeState> {
    const { start } = this;
    const wasThere = new Set(start?.untracked);
    const now = await this.read(async (path) => {
      if (!start) return this.isNoSource(path);
      if (!wasThere.has(path)) this.madeByChecks.add(path);
      return !wasThere.has(path);
    });
    const shown = (paths: string[]) => [...new Set(paths)].map((path) => pathFrom(this.plan.cwd, path)).sort();
    const before: TreeState = start ?? now;
    return {
      // If the checks edited the code, there is no one tree that they all ran on.
      id: now.id === before.id ? now.id : null,
      untracked: shown(before.untracked),
      changed: shown([...before.changed, ...now.changed].filter((path) => !this.isRewritten(path))),
      whyUnknown: before.whyUnknown ?? now.whyUnknown,
    };
  }

  private read(isLeftOut: (path: string) => Promise<boolean>): Promise<TreeState> {
    return readWorkTree(this.repository, isLeftOut).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      return { id: null, untracked: [], changed: [], whyUnknown: error.message };
    });
  }

  private async isNoSource(path: string): Promise<boolean> {
    const { ledger, tree, cwd } = this.plan;
    if (this.madeByChecks.has(path) || tree.isOurs(path) || ledger.isOurs(path) || ledger.holds(path, "rules"))
      return true;
    if (this.leftOut.some((isOurs) => isOurs(path))) return true;
    // A folder that a check writes reports to may hold source too, so each file speaks for itself.
    const kind = await (await import("@evidence/import")).kindOfFile(path, cwd);
    return kind === "report" || kind === "ours" || (kind === "unreadable" && ledger.holds(path, "declared"));
  }

  /** A project may track its verdicts, which judging changes. */
  private isRewritten(path: string): boolean {
    return isResultFile(path) || this.leftOut.some((isOurs) => isOurs(path));
  }
}
