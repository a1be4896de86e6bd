// Runs the checks in a tree.
import { resolve } from "node:path";
import { type Change, once, UsageError } from "@evidence/core/internal";
import { changeSince, findBase, isGlob, orLocalBase, pathFrom, type Tree, untilNextCommand } from "@evidence/host";
import { importReports } from "@evidence/import";
import { type Check, type FinishedCheck, findDeclared, runChecks } from "@evidence/run";
import type { Carrying } from "../components/carrying";
import { skipChecks } from "../components/skip-checks";
import type { Plan } from "../plan";
import type { Resolved } from "../resolve";
import type { Acquired } from "../seal";
import type { ResolvedChecks } from "./checks";
import { judgeOneCheck } from "./one-check";
import { watchProtected } from "./protect";
import { readingIn } from "./reading";
import { acquiredFrom, contextIn } from "./run-in";

export async function acquireChecks(
  plan: Plan,
  resolved: Resolved,
  own: ResolvedChecks,
  tree: Tree,
  carrying?: Carrying,
): Promise<Acquired> {
  const common = contextIn(plan, tree);
  const compareProtected = await watchProtected(plan, own);
  if (tree === plan.tree) await resolved.checkout.beforeChecks();
  const bases = once(() => basesOfChecks(plan, resolved, own));
  const { checks, skipped } = await checksToRun(own.checks, resolved, carrying);
  const components = resolved.monorepo?.components;
  const run = await runChecks(checks, {
    ...common,
    ...judgeOneCheck(plan, resolved, common),
    isInComponent:
      components && ((name, path) => components.containing(components.fromRoot(plan.cwd, path)).includes(name)),
    base: () => bases()[0],
    bases,
    change: untilNextCommand(() => changeOfChecks(bases, plan, resolved)),
    beforeFixer: own.work.beforeFixer,
    checks: own.checks,
    others: own.others,
    isOverridden: async (gate) => (await plan.approvers.ask()).some(({ overrides }) => overrides.includes(gate)),
  }).catch(async (error) => {
    // A loop must remember what its checks changed, even if they were interrupted.
    await compareProtected();
    throw error;
  });
  const added = (await compareProtected(run)).map((record) => ({ record }));
  const ran = new Map(run.checks.map((check) => [check.record.id, check]));
  const inOrder = own.checks.flatMap(({ id }) => ran.get(id) ?? skipped.get(id) ?? []);
  const all = await acquiredFrom({ ...run, checks: [...inOrder, ...added] }, plan, common, components);
  all.reports.summary.warnings.forEach(plan.warn);
  const { attach: attached = [] } = readingIn(tree, plan);
  for (const path of plan.options.attach ?? [])
    if (!attached.includes(path)) plan.warn(`there is no ${path}, so it is not attached`);
  return all;
}

async function checksToRun(checks: Check[], { monorepo }: Resolved, carrying: Carrying | undefined) {
  if (!monorepo || !carrying || checks.every(({ component }) => component === undefined))
    return { checks, skipped: new Map<string, FinishedCheck>() };
  const donor = await carrying.donor(await (await importReports([])).facts(), true);
  const skipping = skipChecks(checks, donor, monorepo.gone);
  carrying.skip(donor, skipping.carried);
  return skipping;
}

type Bases = [string, ...string[]];

/** The change's base. If none is named, the rules' commit comes before it, and so does where a fixer's work started. */
function basesOfChecks({ options, policies, repository }: Plan, resolved: Resolved, { work }: ResolvedChecks): Bases {
  const isNamed = options.base !== undefined;
  const ofRules = options.rulesFrom === undefined ? undefined : policies.commit;
  if (!isNamed && !ofRules && options.fix && work.startedOn) return [work.startedOn];
  const base = !isNamed && ofRules ? findBase(repository, ofRules.id) : resolved.base();
  if (base.commit !== null) return [base.commit, ...base.others];
  if (base.error) throw base.error;
  if (work.rememberedBase && !isNamed && !ofRules && !base.fetch) return [work.rememberedBase];
  const local = orLocalBase(base, repository);
  if (local.commit !== null) return [local.commit, ...local.others];
  throw new UsageError(
    `there is no base to compare with: ${base.why}`,
    base.fetch
      ? `Run \`${base.fetch}\` first.`
      : "Name it with --base: a branch such as origin/main, or HEAD for what is not yet committed.",
  );
}

/** With paths from the working directory. */
async function changeOfChecks(bases: () => Bases, plan: Plan, { patch, project }: Resolved): Promise<Change> {
  const { options, ledger, tree } = plan;
  // A patch would not show what a fixer adds.
  if (patch && options.base === undefined && options.rulesFrom === undefined && !options.fix) {
    const { change } = await patch();
    const moved = (path: string) => pathFrom(tree.cwd, resolve(project.cwd, path));
    const files = change.files.map((file) => ({
      ...file,
      path: moved(file.path),
      old_path: file.old_path && moved(file.old_path),
    }));
    return { ...change, files };
  }
  const globs = ledger.paths("declared").filter(isGlob);
  const matched = await Promise.all(globs.map((glob) => findDeclared(glob, tree)));
  const reports = new Set(matched.flatMap(({ files }) => files));
  const isOurs = (path: string) => reports.has(path) || ledger.isOurs(path) || ledger.holds(path, "declared");
  const [base, ...others] = bases();
  const change = await changeSince(plan.repository, base, isOurs, others);
  return { ...change, files: change.files.filter(({ path }) => !plan.folder?.holdsResult(resolve(tree.cwd, path))) };
}
