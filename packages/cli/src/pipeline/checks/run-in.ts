// Runs checks in a tree: the user's own, or a copy of the base.
import { setMaxListeners } from "node:events";
import { scratchFolder, type Tree } from "@evidence/host";
import { reportReader } from "@evidence/import";
import { type CheckRun, importRun, type RunContext } from "@evidence/run";
import type { Components } from "../components/components";
import { CHECKING_VARIABLE } from "../machine";
import type { Plan } from "../plan";
import { readingIn } from "./reading";

/** What every check is given. Its scratch folder lasts until the command ends. */
export function contextIn(plan: Plan, tree: Tree) {
  const { options, policies, repository, mask } = plan;
  const [scratch, remove] = scratchFolder();
  plan.cleanUps.push(remove);
  // Each running check listens to the signal, so the caller's own is left as it is.
  const signal = AbortSignal.any(options.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  return {
    ...tree,
    env: { ...tree.env, [CHECKING_VARIABLE]: plan.cwd },
    repository,
    readRules: policies.read,
    readReports: reportReader(readingIn(tree, plan)),
    sourceOptions: { cwd: tree.cwd, root: options.root, stripPrefix: options.stripPrefix },
    jobs: options.jobs ?? 1,
    say: (text: string) => options.onOutput?.(text),
    scratch,
    signal,
    mask,
  } satisfies Partial<RunContext>;
}

/** What the checks wrote in a tree, ready to be sealed. */
export const acquiredFrom = async (
  run: CheckRun,
  plan: Plan,
  where: Tree & { scratch: string },
  components?: Components,
) => ({
  name: "the checks",
  scratch: where.scratch,
  ...(await importRun(run, { ...readingIn(where, plan), ownerOf: components?.ownerOf })),
});
