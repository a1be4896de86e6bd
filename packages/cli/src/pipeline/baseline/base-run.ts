// Runs the checks that write reports on the base commit, in a scratch copy.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { checksOf, firstFew, isFailing, type PackFacts, UsageError, whyUnfinished } from "@evidence/core/internal";
import { CommitFiles, type Copy, pathFrom, withCopy } from "@evidence/host";
import { type Check, differingDependencies, runChecks, withoutChecksOf } from "@evidence/run";
import type { ResolvedChecks } from "../checks/checks";
import { acquiredFrom, contextIn } from "../checks/run-in";
import type { Components } from "../components/components";
import type { Plan } from "../plan";
import { type Acquired, seal } from "../seal";

export interface BaseRun {
  facts: PackFacts;
  /** Set if it ran with the change's dependencies: the files that make them differ from its own. */
  borrowed?: string;
  /** Set if its copy lacked something that git ignores, and no check made that again. */
  lacked?: string;
}

/** Throws a `UsageError` if the copy cannot be made. */
export function runOnBase(
  plan: Plan,
  checks: ResolvedChecks,
  commit: string,
  components?: Components,
): Promise<BaseRun> {
  const { repository, tree } = plan;
  const top = repository.atTop();
  const differing = [
    ...top.list(["diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", commit, "--"]),
    ...top.list(["ls-files", "-z", "--others", "--exclude-standard"]),
  ].map((name) => pathFrom(tree.cwd, resolve(top.cwd, name)));
  // A component that the change brings has nothing to run there.
  const absent = components?.withoutFiles(top.cwd, top.names(commit)) ?? [];
  const [reporting, install] = [withoutChecksOf(absent, checks.reporting), checks.install];
  const on = { plan, commit, components, complete: components?.withoutCarrying(top.treeOf(commit), absent) };

  return withCopy(tree, { commit, differing }, async (copy) => {
    let facts = await factsOf(reporting, copy, on);
    const isFlawless = !facts.tests.some(isFailing) && !whyUnfinished(facts);
    // Installing takes long, and is needed only if the borrowed dependencies may be why something failed.
    let borrowed = isFlawless
      ? []
      : await differingDependencies(new CommitFiles(repository, commit), differing, tree.cwd);
    if (borrowed.length > 0 && install) {
      plan.options.onOutput?.("base: its dependencies differ, so they are installed and the checks run again");
      const [installed] = checksOf(await factsOf([install], { ...copy, env: { ...copy.env, CI: "true" } }, on));
      if (installed?.outcome === "pass") [facts, borrowed] = [await factsOf(reporting, copy, on), []];
    }
    const lacked = copy.leftOut.filter((path) => !existsSync(resolve(copy.cwd, path)));
    return { facts, borrowed: firstFew(borrowed) || undefined, lacked: firstFew(lacked) || undefined };
  });
}

interface OnBase extends Pick<Acquired, "complete"> {
  plan: Plan;
  commit: string;
  components?: Components;
}

async function factsOf(
  checks: Check[],
  copy: Copy,
  { plan, commit, components, complete }: OnBase,
): Promise<PackFacts> {
  const common = contextIn(plan, copy);
  const onlyCommands = () => {
    throw new UsageError("only commands run on the base");
  };
  const run = await runChecks(checks, {
    ...common,
    // What it prints would be taken for the change's.
    say() {},
    base: () => commit,
    bases: () => [commit],
    change: onlyCommands,
    newFailures: onlyCommands,
    checks,
    others: [],
    // What fails in its reports is what a baseline is for. A failed build stops the tests.
    tolerates: async (run) =>
      run.checks.every(({ written }) => Boolean(written?.reports.length || written?.packs.length)),
  });
  const acquired = { ...(await acquiredFrom(run, plan, common, components)), complete };
  const pack = acquired.packs.length > 0 ? join(common.scratch, "base.evidence") : undefined;
  const sealing = { ...plan, ledger: undefined };
  return (await seal(sealing, { change: async () => undefined }, acquired, pack)).facts;
}
