// Which components may be taken from an earlier run, as git's trees prove that nothing which affects them has changed.
import { resolve } from "node:path";
import {
  type CheckRecord,
  checksCarried,
  checksOf,
  componentsOf,
  firstFew,
  getOrAdd,
  once,
  type PackFacts,
  partsOf,
  shortId,
} from "@evidence/core/internal";
import { isDocs, type Repository } from "@evidence/host";
import type { Baselines, EarlierRun } from "./baseline";
import type { Checkout } from "./checkout";
import type { Complete, Monorepo } from "./components";
import type { Plan } from "./plan";

interface Sources extends Monorepo {
  project: Repository;
  checkout: Checkout;
  baselines: Baselines;
}

/** An earlier run, and why each component that it cannot stand in for is to run. */
export interface Donor {
  run?: EarlierRun;
  /** The records of its checks that name this component. */
  checksOf(name: string): CheckRecord[];
  whyNot(name: string): string | undefined;
}

/** A check whose outcome goes with reports: it wrote them, or is their runner's exit code. */
export const coversReports = ({ id, reports }: CheckRecord): boolean =>
  reports !== undefined || /^exit-code\b/.test(id);

const noDonor = (why: string): Donor => ({ checksOf: () => [], whyNot: () => why });

/** For one pass. */
export class Carrying {
  private readonly state = once(() => this.sources.checkout.asJudged());
  private readonly affected = new Map<string, Promise<Map<string, string> | undefined>>();
  /** Set once checks have been skipped for some. */
  private chosen?: { donor: Donor; skipped: string[] };

  constructor(
    private readonly plan: Plan,
    private readonly sources: Sources,
  ) {}

  /** @param now the run so far. @param mayMake a baseline that will be needed anyway may be made first. */
  async donor(now: PackFacts, mayMake = false): Promise<Donor> {
    const { components, baselines } = this.sources;
    if (this.plan.options.all) return noDonor("--all was given");
    const { id, whyUnknown = "a submodule has been edited" } = await this.state();
    if (id === null) return noDonor(`git cannot tell what has changed: ${whyUnknown}`);
    const isWorthMaking = async (tree: string) =>
      mayMake && tree !== id && ((await this.affectedSince(tree))?.size ?? Number.NaN) < components.names.length;
    const run = await baselines.toCarryFrom(now, isWorthMaking);
    if ("why" in run) return noDonor(run.why);

    const held = componentsOf(run.facts);
    const affected = await this.affectedSince(run.tree);
    if (!affected) return noDonor(`git does not have the tree ${shortId(run.tree)} of the base's run`);
    const whole = new Set([...(held?.ran ?? []), ...(held?.carried?.components ?? [])]);
    const records = new Map<string, CheckRecord[]>();
    for (const record of checksOf(run.facts))
      for (const name of record.components ?? []) getOrAdd(records, name, () => []).push(record);
    const isUnexplained = (record: CheckRecord) =>
      coversReports(record) && record.outcome !== "pass" && !record.explained_by;

    function whyNot(name: string): string | undefined {
      if (affected?.has(name)) return affected.get(name);
      if (!whole.has(name)) return "the base's run lacks it";
      if (held?.definitions !== components.digest) return "the base's run was made with other `components`";
      const failed = records.get(name)?.find(isUnexplained);
      return failed && `its check \`${failed.id}\` did not pass in the base's run`;
    }
    return { run, whyNot, checksOf: (name) => records.get(name) ?? [] };
  }

  /** Notes the components whose checks are not run. */
  skip(donor: Donor, skipped: string[]): void {
    this.chosen = { donor, skipped };
    if (skipped.length > 0)
      this.plan.options.onOutput?.(`${carriedFrom(donor)}: ${firstFew(skipped, 10)} (--all runs everything)`);
  }

  readonly complete: Complete<PackFacts> = async (own, facts) => {
    const { components, gone } = this.sources;
    const skipped = new Set(this.chosen?.skipped);
    const ran = components.ranIn(own).filter((name) => !skipped.has(name) && !gone.includes(name));
    const known = new Set([...ran, ...skipped, ...gone]);
    const absent = components.names.filter((name) => components.expectsReports(name) && !known.has(name));
    const donor = this.chosen?.donor ?? (absent.length > 0 ? await this.donor(await facts()) : noDonor(""));
    const unreported = new Set(absent.filter((name) => donor.whyNot(name) === undefined));
    const names = components.names.filter((name) => skipped.has(name) || unreported.has(name));

    const { id: tree } = await this.state();
    const record = components.recordOf([...ran, ...names], tree, (name) => donor.whyNot(name) ?? "", gone);
    if (!donor.run || !tree || names.length === 0) return { components: record, checks: [] };
    const { facts: source, tree: base_tree, commit, record: id } = donor.run;
    const run_id = source.runId ?? "";
    const ids = new Set(own.checks.map((check) => check.id));
    return {
      components: {
        ...record,
        ran,
        carried: { components: names, run_id, commit, ...(id && { record: id }), base_tree, tree },
        parts: partsOf(source, new Set(names), commit ?? run_id),
      },
      checks: checksCarried(source, unreported)
        .filter((check) => coversReports(check) && !(check.outcome === "pass" && ids.has(check.id)))
        .map((check) => asCarried(check, donor)),
    };
  };

  /** Undefined if git lacks the tree. */
  private affectedSince(tree: string): Promise<Map<string, string> | undefined> {
    const { components, project } = this.sources;
    const { ledger, cwd } = this.plan;
    return getOrAdd(this.affected, tree, async () => {
      const [top, { changed, untracked }] = [project.top() ?? cwd, await this.state()];
      const committed = project
        .at(top)
        .text([
          "diff-tree",
          "-r",
          "-z",
          "--name-only",
          "--no-renames",
          "--ignore-submodules=none",
          tree,
          "HEAD^{tree}",
        ]);
      if (committed === null) return undefined;
      const files = [
        ...committed.split("\0").flatMap((path) => (path ? components.fromRoot(top, path) : [])),
        ...[...changed, ...untracked].map((path) => components.fromRoot(cwd, path)),
      ];
      return components.affectedBy(
        files,
        (path, isInOne) => ledger.holds(resolve(components.root, path), "rules") || !(isInOne || isDocs(path)),
      );
    });
  }
}

export const carriedFrom = ({ run }: Donor): string =>
  `carried from ${run?.commit ? shortId(run.commit) : `the run ${run?.facts.runId}`}`;

/** It has no log here, and took no time. */
export function asCarried({ log, output_tail, duration_ms, ...record }: CheckRecord, donor: Donor): CheckRecord {
  return record.outcome === "pass" ? { ...record, reason: carriedFrom(donor) } : record;
}
