// The earlier runs of this job: what they say of a run, and adding it to them.
import { resolve } from "node:path";
import {
  type Context,
  clip,
  firstFew,
  isUserFixable,
  once,
  type PackFacts,
  plural,
  shortId,
  UsageError,
  whyUnfinished,
} from "@evidence/core/internal";
import { realPath } from "@evidence/core/node/internal";
import * as store from "@evidence/history";
import { isInside, pathFrom, type Repository } from "@evidence/host";
import { GIT_HISTORY } from "../../options/table";
import type { Checkout, TreeState } from "../inputs/checkout";
import { maskFacts } from "../outputs/secrets";
import type { Plan } from "../plan";
import { hasComponents, needsOf } from "../rules/policies";
import { storeNamed } from "./history-store";

export interface Earlier {
  history: Context["history"];
  /** Says what it holds. */
  line: string;
  baselineAt(base: string, suits: (run: store.StoredRun) => boolean): Promise<Recorded | { why: string }>;
}

export interface Recorded {
  context: Required<Pick<Context, "baseline" | "baselineRecord">>;
  line: string;
  /** `run` recorded it unasked. */
  isMade: boolean;
}

export class RunHistory {
  private readonly job: Omit<store.Place, "commit">;
  private readonly runs = once(() => this.requireUntracked(store.runsOfJob(this.files, this.job.job)));
  /** The commit that was checked out at the start, if the run is to be recorded. */
  private startedOn?: string;

  private constructor(
    private readonly files: store.Store,
    private readonly plan: Plan,
    private readonly project: Repository,
    private readonly checkout: Checkout,
  ) {
    this.job = store.jobOf(plan.env, plan.options.job, this.subfolder());
  }

  /** Throws now if a file is damaged or the run could not be recorded, and not once the checks have run. */
  static async open(plan: Plan, project: Repository, checkout: Checkout): Promise<RunHistory | undefined> {
    const { history: named, record } = plan.options;
    if (named === undefined && !record && project.top() === undefined) return undefined;
    const history = new RunHistory(storeNamed(named, project), plan, project, checkout);
    checkout.leaveOut(store.isRunFile);
    if (record) history.startedOn = history.requireCommitted(await checkout.state());
    if (history.isWanted()) history.runs();
    return history;
  }

  before(facts: PackFacts, isAskedFor = false): Earlier | undefined {
    if (!isAskedFor && !this.isWanted(facts)) return undefined;
    const { job, project, plan } = this;
    const commit = store.commitOf(facts, project);
    // The CI's name for a job may be that of every leg of a matrix. A name that was given is the leg's own.
    const machine = plan.options.job ? undefined : job.machine;
    const trusted = plan.options.freshBaseline ? [] : this.runs();
    const ofLeg = trusted.filter((run) => !machine || (run.machine ?? machine) === machine);
    const related = store.withSharedLabels(ofLeg.filter(store.isKept), facts);
    const own = commit === undefined ? undefined : store.ownRecord(related, facts, { ...job, commit });
    const others = related.filter((run) => run !== own);
    // A test that fails only in a scratch copy is not flaky.
    const history = { runs: others.filter(({ made }) => !made) };

    const baselineAt: Earlier["baselineAt"] = async (base, suits) => {
      // With uncommitted changes it is another run, which only happens to have the same results.
      const isAnother = own !== undefined && (await this.checkout.state()).changed.length > 0;
      const found = store.findBaseline((isAnother ? related : others).filter(suits), facts, base, project);
      if ("why" in found) return found;
      const { commit: recordedFor, passes } = found.baselineRecord;
      const which =
        recordedFor === base ? "the base commit" : `which differs from the base ${shortId(base)} only in docs`;
      const andMore = passes ? ", with the passes of its other runs" : "";
      const isMade = related.some(({ id, made }) => made && id === found.baselineRecord.id);
      return {
        context: found,
        isMade,
        line: `Baseline: the run recorded for ${shortId(recordedFor)}, ${which}${andMore}`,
      };
    };
    return { history, baselineAt, line: `History: ${describe(history.runs, job.job, machine)}, in ${this.files.name}` };
  }

  /** Records a baseline that nobody asked for, so a history that cannot be written is only warned of. */
  async keepMade(facts: PackFacts, commit: string, checks?: string): Promise<Recorded["context"] | undefined> {
    const { job, files, plan, project } = this;
    try {
      const [masked, place] = [maskFacts(facts, plan.mask), { ...job, commit, checks, made: true as const }];
      const own = store.ownRecord((await store.recordRun(files, masked, place)).runs, masked, place);
      const found = own && store.findBaseline([own], facts, commit, project);
      return found && "baseline" in found ? found : undefined;
    } catch (error) {
      if (!isUserFixable(error)) throw error;
      plan.warn(`the baseline is not recorded, and will be made again: ${error.message}`);
      return undefined;
    }
  }

  /** Resolves to the lines that say so. */
  async record(facts: PackFacts, state: TreeState, checks?: string): Promise<string[]> {
    const { job, project, plan } = this;
    const head = this.requireCommitted(state);
    if (head !== this.startedOn)
      throw new UsageError("another commit was checked out during the run", "Leave out --record, or run it again.");
    const untracked = `git does not track ${firstFew(state.untracked)}. Commit or ignore what is meant to stay`;
    const whyNot = store.canBeRecorded(facts) ? state.untracked.length > 0 && untracked : "it cannot be judged";
    if (whyNot) {
      plan.warn(`the run is not recorded, as ${whyNot}`);
      return [];
    }
    const commit = store.commitOf(facts, project) ?? head;
    const { isNew } = await store.recordRun(this.files, facts, { ...job, commit, checks });
    const why = whyUnfinished(facts);
    const butNot = why ? `, but as no baseline: ${why}` : "";
    return [`${isNew ? "Recorded" : "Already recorded"} for commit ${shortId(commit)}${butNot}`];
  }

  private isInGit(): boolean {
    return (this.plan.options.history ?? GIT_HISTORY) === GIT_HISTORY;
  }

  /** The projects of one repository share its ref, and one's run is no baseline for another. */
  private subfolder(): string | undefined {
    const top = this.isInGit() ? this.project.top() : undefined;
    return top && pathFrom(top, this.project.cwd);
  }

  /** A change could otherwise bring its own baseline, or make any test look flaky. */
  private requireUntracked(runs: store.StoredRun[]): store.StoredRun[] {
    const top = runs.length > 0 && !this.isInGit() ? this.project.top() : undefined;
    if (top === undefined) return runs;
    const [realTop, files] = [realPath(top), runs.map(({ file }) => realPath(resolve(this.plan.cwd, file.path)))];
    const names = new Set(files.filter((file) => isInside(file, realTop)).map((file) => pathFrom(realTop, file)));
    const tracked = names.size > 0 ? this.project.atTop().list(["ls-files", "-z", "--recurse-submodules"]) : [];
    const name = tracked.find((one) => names.has(one));
    if (name === undefined) return runs;
    throw new UsageError(
      `git tracks the recorded run ${name}, so the change that is judged could have written it`,
      "Keep the history in a folder that git ignores, or outside the checkout.",
    );
  }

  /** The commit that is checked out. Throws unless the files that git tracks are as it has them. */
  private requireCommitted({ whyUnknown, changed }: TreeState): string {
    const [head, rule] = [this.project.head(), "--record files a run under its commit"];
    if (whyUnknown || !head)
      throw new UsageError(
        `${rule}, and git cannot tell which that is: ${whyUnknown ?? "the repository has no commit"}`,
        "Run it in a checkout of the commit that was tested.",
      );
    if (changed.length === 0) return head;
    throw new UsageError(
      `${rule}, and the tree is dirty, with changes to ${firstFew(changed)}`,
      "Commit or undo them, or leave out --record.",
    );
  }

  /** Every output but `--json` tells of flaky tests and of changes since the baseline, whatever the policies use. */
  private isWanted(facts?: PackFacts): boolean {
    const { json, report, history } = this.plan.options;
    const needs = needsOf(this.plan.policies, facts);
    if (hasComponents(this.plan.policies) || needs.has("history") || needs.has("baseline")) return true;
    return (!json || report !== undefined) && (history !== undefined || this.runs().length > 0);
  }
}

function describe(runs: readonly store.StoredRun[], job: string, machine?: string): string {
  const ofJob = (job && ` of the job \`${clip(job, 80)}\``) + (machine ? ` on ${clip(machine, 80)}` : "");
  if (runs.length === 0) return `no earlier run${ofJob}`;
  const commits = new Set(runs.map(({ commit }) => commit)).size;
  return `${plural(runs.length, "earlier run")}${ofJob} on ${plural(commits, "commit")}`;
}
