// What a run is compared with: the baseline that was named, one that is recorded for the base, or one that is made there.
import { randomUUID } from "node:crypto";
import {
  type Context,
  canonicalHash,
  changeFor,
  componentsOf,
  contextNeeds,
  getOrAdd,
  isRunError,
  type PackFacts,
  plural,
  shortId,
  titleOf,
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
import type { Run } from "../seal";
import type { BaseRun } from "./base-run";
import type { Earlier, RunHistory } from "./history";

export interface FoundBaseline {
  context: Pick<Context, "baseline" | "baselineRecord" | "unusableBase">;
  /** Says where it is from. */
  line?: string;
  warning?: string;
}

/** A run that components can be carried from. */
export interface EarlierRun {
  facts: PackFacts;
  /** The git tree that it is of. */
  tree: string;
  commit: string | null;
  /** Its id in the history. */
  record?: string;
}

/** The whole run, one of its checks, or its tests in their old form. Only the first records or says anything. */
export type Part = "run" | "check" | "old tests";

interface Sources {
  named?: Run;
  history?: RunHistory;
  checks?: ResolvedChecks;
  project: Repository;
  checkout: Checkout;
  base(): Base;
  monorepo?: Monorepo;
}

const NONE: FoundBaseline = { context: {} };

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
    if (sources.named) return { context: { baseline: sources.named.facts } };
    const isNeeded = part === "old tests" || this.isUsedOn(facts);
    const checks = (isNeeded || this.isAskedFor) && this.digest ? sources.checks : undefined;
    if (!earlier && !checks) return NONE;
    const none = (why: string) => (isNeeded ? { ...NONE, warning: `there is no baseline: ${why}` } : NONE);

    const change = changeFor(facts, run);
    const base = (plan.options.base === undefined ? fullId(change?.base) : null) ?? idOfBase(sources.base());
    if (base === null) return none(whyUnknown(sources.base()));
    const recorded = await earlier?.baselineAt(base, (stored) => this.suits(stored));
    const isRecorded = recorded !== undefined && !("why" in recorded);
    // If a run that was recorded on purpose differs, something outside git has changed, and that is to be seen.
    if (isRecorded && !recorded.isMade) return recorded;
    if (checks && part !== "old tests" && change?.files.length === 0 && (await this.isTreeOf(base))) {
      const isWorthKeeping = part === "run" && !isRecorded && !plan.options.record && !whyUnfinished(facts);
      if (isWorthKeeping) await sources.history?.keepMade(facts, base, this.digest);
      return {
        context: { baseline: facts },
        line: `Nothing has changed since ${shortId(base)}, so the gates on the change pass`,
      };
    }
    if (isRecorded) return recorded;
    if (!checks) return none(recorded?.why ?? "");
    if (!sources.project.commit(base)) return none(whyUnknown(sources.base()));

    const made = await this.make(checks, base, facts, part);
    // A run of other commands is better than none.
    const other = made.context.baseline ? undefined : await earlier?.baselineAt(base, ({ made }) => !made);
    return other && !("why" in other) ? other : made;
  }

  /** The same run as `of` gives, but before the checks have run. @param isWorthMaking is given the base's tree. */
  async toCarryFrom(now: PackFacts, isWorthMaking: (tree: string) => boolean): Promise<EarlierRun | { why: string }> {
    const { named, history, checks, project, base } = this.sources;
    if (named) {
      const tree = componentsOf(named.facts)?.tree;
      const why = `the baseline ${named.name} does not say which git tree it is of`;
      return tree ? { facts: named.facts, tree, commit: null } : { why };
    }
    const at = (commit: string, facts: PackFacts, record?: string) => {
      const tree = project.treeOf(commit);
      return tree ? { facts, tree, commit, record } : { why: `git does not have the commit ${shortId(commit)}` };
    };
    const commit = idOfBase(base());
    if (commit === null) return { why: whyUnknown(base()) };
    const recorded = (await history?.before(now)?.baselineAt(commit, (run) => this.suits(run))) ?? {
      why: "there is no history",
    };
    const { baseline, baselineRecord: record } = "why" in recorded ? NONE.context : recorded.context;
    if (baseline && record) return at(record.commit, baseline, record.id);

    const none = { why: "why" in recorded ? recorded.why : "" };
    const tree = project.treeOf(commit);
    if (!checks || !this.digest || !tree || !this.isUsedOn(now) || !isWorthMaking(tree)) return none;
    const made = await this.runOn(checks, commit);
    return made instanceof UsageError ? none : at(commit, made.facts);
  }

  private isUsedOn({ catalog }: PackFacts): boolean {
    return this.plan.policies.valid.some((policy) => contextNeeds(policy, catalog?.catalog).has("baseline"));
  }

  private runOn(checks: ResolvedChecks, commit: string): Promise<BaseRun | UsageError> {
    return getOrAdd(this.baseRuns, commit, async () => {
      this.plan.options.onOutput?.(`base: running the checks on ${shortId(commit)}, to make a baseline`);
      return (await import("./base-run")).runOnBase(this.plan, checks, commit, this.sources.monorepo?.components);
    }).catch((error) => (error instanceof UsageError ? error : Promise.reject(error)));
  }

  /** A command after `--` may name its shard or its report anew each time, so only a checks file is held to its digest. */
  private suits({ made, checks }: StoredRun): boolean {
    return checks === this.digest || (!made && (checks === undefined || !this.sources.checks?.file));
  }

  private async isTreeOf(commit: string): Promise<boolean> {
    const { id } = await this.sources.checkout.state();
    return id !== null && id === this.sources.project.treeOf(commit);
  }

  private async make(checks: ResolvedChecks, commit: string, now: PackFacts, part: Part): Promise<FoundBaseline> {
    const { plan } = this;
    const [{ usablePart }, { doubtsAbout }] = [await import("./base-run"), await import("./doubted-failures")];
    const base = await this.runOn(checks, commit);
    const unusable = (reason: string, remedy: string) => ({
      context: { unusableBase: { commit, reason: plan.mask(reason) } },
      warning: `the base ${shortId(commit)} gives no baseline, as ${reason}. ${remedy}`,
    });
    if (base instanceof UsageError) return unusable(base.message, "Give an earlier run with --baseline.");

    const usable = usablePart(base.facts, now);
    if ("why" in usable) {
      const tail = part === "run" ? usable.cause?.output_tail?.trimEnd().split("\n").slice(-SHOWN_LINES) : [];
      for (const line of tail ?? []) plan.options.onOutput?.(`base | ${line}`);
      return unusable(usable.why, remedyFor(base) ?? "Fix it there, or give an earlier run with --baseline.");
    }
    const { unproven, excusing } = doubtsAbout(base, now);
    // A file that did not load lists no tests, so their loss could not be seen.
    const error = unproven.find(isRunError);
    if (error) return unusable(`it has the run error \`${titleOf(error)}\``, remedyFor(base) ?? "");
    const dropped = new Set(excusing);
    const facts = { ...usable.facts, tests: usable.facts.tests.filter((test) => !dropped.has(test)) };
    // One that is in doubt is kept only so that this verdict can be verified.
    const digest = unproven.length > 0 ? randomUUID() : this.digest;
    const kept = part === "run" ? await this.sources.history?.keepMade(facts, commit, digest) : undefined;
    const count = plural(excusing.length, "test fails", "tests fail");
    return {
      context: kept ?? { baseline: facts },
      line: `Baseline: made on the base commit ${shortId(commit)}${kept && unproven.length === 0 ? ", and recorded" : ""}`,
      warning:
        excusing.length > 0 ? `${count} on the base too, and that excuses nothing. ${remedyFor(base)}` : undefined,
    };
  }
}

const SHOWN_LINES = 10;

function remedyFor({ borrowed, lacked }: BaseRun): string | undefined {
  if (borrowed)
    return `It ran with the change's dependencies (${borrowed}): give the checks file an \`install:\` command that works, or record a run there.`;
  return (
    lacked && `Its copy lacks ${lacked}: if the tests use that, make it in a check that they name under \`needs\`.`
  );
}

function whyUnknown(base: Base): string {
  const { why, fetch } = base.commit === null ? base : {};
  return `the base commit is not known, as ${why} (${fetch ? `\`${fetch}\` brings it` : "--base names one"})`;
}
