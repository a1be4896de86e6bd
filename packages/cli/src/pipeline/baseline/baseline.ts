// What a run is compared with: the baseline that was named, one that is recorded for the base, or one that is made there.
import { randomUUID } from "node:crypto";
import {
  type Context,
  canonicalHash,
  changeFor,
  getOrAdd,
  type PackFacts,
  shortId,
  UsageError,
  whyUnfinished,
} from "@evidence/core/internal";
import type { StoredRun } from "@evidence/history";
import { type Base, fullId, idOfBase, type Repository } from "@evidence/host";
import { pick } from "../../options/options";
import type { ResolvedChecks } from "../checks/checks";
import type { Monorepo } from "../components/components";
import type { Checkout } from "../inputs/checkout";
import type { Plan } from "../plan";
import { needsOf } from "../rules/policies";
import type { Run } from "../seal";
import type { BaseRun } from "./base-run";
import type { Earlier, Recorded, RunHistory } from "./history";
import { baselineFrom } from "./made-baseline";

export interface FoundBaseline {
  context: Pick<Context, "baseline" | "baselineRecord" | "unusableBase">;
  /** Says where it is from. */
  line?: string;
  warning?: string;
}

/** The whole run, one of its checks, or its tests in their old form. Only the first records or says anything. */
export type Part = "run" | "check" | "old tests";

interface Sources {
  /** The one that was named. */
  baseline?: Run;
  history?: RunHistory;
  checks?: ResolvedChecks;
  project: Repository;
  checkout: Checkout;
  base(): Base;
  monorepo?: Monorepo;
}

const NONE: FoundBaseline = { context: {} };
const SHOWN_LINES = 10;

export class Baselines {
  private readonly baseRuns = new Map<string, Promise<BaseRun>>();
  /** Set once a check wants to know which tests are new. The run then takes one too, and so records one that was made. */
  isAskedFor = false;
  /** Of the commands that write reports, and of how those are read. Undefined if there are none. */
  readonly digest: string | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly sources: Sources,
  ) {
    const commands = sources.checks?.reporting.map(({ command, reports }) => [command, reports]) ?? [];
    const { onWarning, onPolicyWarning, onProgress, ...reading } = pick("baseline", plan.options);
    this.digest = commands.length > 0 ? canonicalHash([commands, JSON.stringify(reading)]).slice(0, 16) : undefined;
  }

  async of(run: Run, earlier: Earlier | undefined, part: Part): Promise<FoundBaseline> {
    const { plan, sources } = this;
    const { facts } = run;
    if (sources.baseline) return { context: { baseline: sources.baseline.facts } };
    const isNeeded = part === "old tests" || this.isUsedOn(facts);
    const mayMake = (isNeeded || this.isAskedFor) && this.digest !== undefined;
    if (!earlier && !mayMake) return NONE;
    const none = (why: string) => (isNeeded ? { ...NONE, warning: `there is no baseline: ${why}` } : NONE);

    const change = changeFor(facts, run);
    const base = (plan.options.base === undefined ? fullId(change?.base) : null) ?? idOfBase(sources.base());
    if (base === null) return none(whyUnknown(sources.base()));
    const recorded = await this.recordedFor(base, earlier);
    const isRecorded = !("why" in recorded);
    // If a run that was recorded on purpose differs, something outside git has changed, and that is to be seen.
    if (isRecorded && !recorded.isMade) return recorded;
    if (mayMake && part !== "old tests" && change?.files.length === 0 && (await this.isTreeOf(base))) {
      const isWorthKeeping = part === "run" && !isRecorded && !plan.options.record && !whyUnfinished(facts);
      if (isWorthKeeping) await sources.history?.keepMade(facts, base, this.digest);
      return {
        context: { baseline: facts },
        line: `Nothing has changed since ${shortId(base)}, so the gates on the change pass`,
      };
    }
    if (isRecorded) return recorded;
    if (!mayMake) return none(recorded.why);
    if (!sources.project.commit(base)) return none(whyUnknown(sources.base()));

    const made = await this.make(base, facts, part);
    // A run of other commands is better than none.
    const other = made.context.baseline ? undefined : await earlier?.baselineAt(base, ({ made }) => !made);
    return other && !("why" in other) ? other : made;
  }

  /** A command after `--` may name its shard or its report anew each time, so only a checks file is held to its digest. */
  async recordedFor(commit: string, earlier: Earlier | undefined): Promise<Recorded | { why: string }> {
    const suits = ({ made, checks }: StoredRun) =>
      checks === this.digest || (!made && (checks === undefined || !this.sources.checks?.file));
    return earlier?.baselineAt(commit, suits) ?? { why: "there is no history" };
  }

  isUsedOn(facts: PackFacts): boolean {
    return needsOf(this.plan.policies, facts).has("baseline");
  }

  /** Runs the checks there, at most once. Only for a run that has a `digest`. */
  runOn(commit: string): Promise<BaseRun | UsageError> {
    const { plan, sources } = this;
    return getOrAdd(this.baseRuns, commit, async () => {
      if (!sources.checks) throw new Error("there are no checks to run on the base");
      plan.options.onOutput?.(`base: running the checks on ${shortId(commit)}, to make a baseline`);
      return (await import("./base-run")).runOnBase(plan, sources.checks, commit, sources.monorepo?.components);
    }).catch((error) => (error instanceof UsageError ? error : Promise.reject(error)));
  }

  private async isTreeOf(commit: string): Promise<boolean> {
    const { id } = await this.sources.checkout.state();
    return id !== null && id === this.sources.project.treeOf(commit);
  }

  private async make(commit: string, now: PackFacts, part: Part): Promise<FoundBaseline> {
    const { options, mask } = this.plan;
    const made = baselineFrom(await this.runOn(commit), now);
    if ("why" in made) {
      const tail = part === "run" ? made.cause?.output_tail?.trimEnd().split("\n").slice(-SHOWN_LINES) : [];
      for (const line of tail ?? []) options.onOutput?.(`base | ${line}`);
      return {
        context: { unusableBase: { commit, reason: mask(made.why) } },
        warning: `the base ${shortId(commit)} gives no baseline, as ${made.why}. ${made.remedy}`,
      };
    }
    const { facts, isInDoubt, warning } = made;
    // One that is in doubt is kept only so that this verdict can be verified.
    const digest = isInDoubt ? randomUUID() : this.digest;
    const kept = part === "run" ? await this.sources.history?.keepMade(facts, commit, digest) : undefined;
    const line = `Baseline: made on the base commit ${shortId(commit)}${kept && !isInDoubt ? ", and recorded" : ""}`;
    return { context: kept ?? { baseline: facts }, line, warning };
  }
}

export function whyUnknown(base: Base): string {
  const { why, fetch } = base.commit === null ? base : {};
  return `the base commit is not known, as ${why} (${fetch ? `\`${fetch}\` brings it` : "--base names one"})`;
}
