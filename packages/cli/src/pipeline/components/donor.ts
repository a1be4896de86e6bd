// The earlier run that components may be carried from, where git's trees prove that nothing which affects them has changed.
import { resolve } from "node:path";
import {
  type CheckRecord,
  checksOf,
  componentsOf,
  getOrAdd,
  kindsReported,
  type PackFacts,
  shortId,
  UsageError,
} from "@evidence/core/internal";
import { idOfBase, isDocs } from "@evidence/host";
import { whyUnknown } from "../baseline/baseline";
import type { TreeState } from "../inputs/checkout";
import type { Plan } from "../plan";
import type { Resolved } from "../resolve";
import type { Monorepo } from "./components";

interface EarlierRun {
  facts: PackFacts;
  /** The git tree that it is of. */
  tree: string;
  commit: string | null;
  /** Its id in the history. */
  record?: string;
}

export interface Donor {
  run?: EarlierRun;
  /** The files that differ from its tree, from the root. */
  changed: ReadonlySet<string>;
  /** The kinds of report that it has of each component, if it was made with the same ones. */
  kinds: ReadonlyMap<string, ReadonlySet<string>>;
  /** The records of its checks that name this component. */
  checksOf(name: string): CheckRecord[];
  whyNot(name: string): string | undefined;
}

export type DonorSources = Resolved & Monorepo;

/** A check whose outcome goes with reports: it wrote them, or is their runner's exit code. */
export const coversReports = ({ id, reports }: CheckRecord): boolean =>
  reports !== undefined || /^exit-code\b/.test(id);

const isUnexplained = (record: CheckRecord) =>
  coversReports(record) && record.outcome !== "pass" && !record.explained_by;

const noDonor = (why: string): Donor => ({
  changed: new Set(),
  kinds: new Map(),
  checksOf: () => [],
  whyNot: () => why,
});

/** @param now the run so far. @param mayMake a baseline that will be needed anyway may be made first. */
export async function findDonor(
  plan: Plan,
  sources: DonorSources,
  state: TreeState,
  now: PackFacts,
  mayMake: boolean,
): Promise<Donor> {
  const { components } = sources;
  const { id } = state;
  if (plan.options.all) return noDonor("--all was given");
  if (id === null)
    return noDonor(`git cannot tell what has changed: ${state.whyUnknown ?? "a submodule has been edited"}`);
  const isShared = (path: string, isInOne: boolean) =>
    plan.ledger.holds(resolve(components.root, path), "rules") || !(isInOne || isDocs(path));
  function isWorthMaking(tree: string): boolean {
    const files = mayMake && tree !== id && filesSince(tree, state, sources);
    return files ? components.affectedBy(files, isShared).size < components.names.length : false;
  }
  const run = await runOfBase(sources, now, isWorthMaking);
  if ("why" in run) return noDonor(run.why);
  const files = filesSince(run.tree, state, sources);
  if (!files) return noDonor(`git does not have the tree ${shortId(run.tree)} of the base's run`);

  const [held, affected] = [componentsOf(run.facts), components.affectedBy(files, isShared)];
  const isAlike = held !== undefined && components.areAmong(held.definitions);
  const whole = new Set([...(held?.ran ?? []), ...(held?.carried?.components ?? [])]);
  const records = new Map<string, CheckRecord[]>();
  for (const record of checksOf(run.facts))
    for (const name of record.components ?? []) getOrAdd(records, name, () => []).push(record);
  return {
    run,
    changed: new Set(files),
    kinds: isAlike ? kindsReported(run.facts) : new Map(),
    checksOf: (name) => records.get(name) ?? [],
    whyNot(name) {
      if (affected.has(name)) return affected.get(name);
      if (!whole.has(name)) return "the base's run lacks it";
      if (!isAlike) return "the base's run was made with other `components`";
      const failed = records.get(name)?.find(isUnexplained);
      return failed && `its check \`${failed.id}\` did not pass in the base's run`;
    },
  };
}

/** The run that will be the baseline. @param isWorthMaking is given the base's tree. */
async function runOfBase(
  { baseline: named, baselines, history, project, base }: Resolved,
  now: PackFacts,
  isWorthMaking: (tree: string) => boolean,
): Promise<EarlierRun | { why: string }> {
  if (named) {
    const tree = componentsOf(named.facts)?.tree;
    const why = `the baseline ${named.name} does not say which git tree it is of`;
    return tree ? { facts: named.facts, tree, commit: null } : { why };
  }
  const commit = idOfBase(base());
  if (commit === null) return { why: whyUnknown(base()) };
  const recorded = await baselines.recordedFor(commit, history?.before(now));
  if ("why" in recorded) {
    const tree = baselines.digest && baselines.isUsedOn(now) && project.treeOf(commit);
    if (!tree || !isWorthMaking(tree)) return recorded;
    const made = await baselines.runOn(commit);
    return made instanceof UsageError ? recorded : { facts: made.facts, tree, commit };
  }
  const { baseline: facts, baselineRecord: record } = recorded.context;
  const tree = project.treeOf(record.commit);
  const why = `git does not have the commit ${shortId(record.commit)}`;
  return tree ? { facts, tree, commit: record.commit, record: record.id } : { why };
}

const DIFF_TREE = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"];

/** Undefined if git lacks the tree. */
function filesSince(tree: string, { changed, untracked }: TreeState, { components, project }: DonorSources) {
  const top = project.atTop();
  const committed = top.text([...DIFF_TREE, tree, "HEAD^{tree}"]);
  if (committed === null) return undefined;
  return [...committed.split("\0").filter(Boolean), ...changed, ...untracked].map((path) =>
    components.fromRoot(top.cwd, path),
  );
}

export const carriedFrom = ({ run }: Donor): string =>
  `carried from ${run?.commit ? shortId(run.commit) : `the run ${run?.facts.runId}`}`;

/** It has no log here, and took no time. */
export function asCarried({ log, output_tail, duration_ms, ...record }: CheckRecord, donor: Donor): CheckRecord {
  return { ...record, carried: true, ...(record.outcome === "pass" && { reason: carriedFrom(donor) }) };
}
