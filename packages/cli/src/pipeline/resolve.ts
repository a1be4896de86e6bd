// Step 3. All that the run will be judged with. It comes before the run, so that a slip in a flag costs no time.
import { matchesNothing, type Owners, once, type Policy, type Problem, unknownOwners } from "@evidence/core/internal";
import { type Base, ciOf, type Repository, refuseBaseCheckout, rootOf } from "@evidence/host";
import { Baselines } from "./baseline/baseline";
import type { RunHistory } from "./baseline/history";
import type { ResolvedChecks } from "./checks/checks";
import { Components, type Monorepo } from "./components/components";
import { type ChangeReader, changeReader } from "./inputs/change";
import { Checkout } from "./inputs/checkout";
import { readBaseline } from "./inputs/read-run";
import { type Output, parseOutputs } from "./outputs/outputs";
import type { Receipts } from "./outputs/receipts";
import type { Plan } from "./plan";
import { ownersInWorkTree, readOwners } from "./rules/owners";
import { hasComponents, judgesChange, needsOf } from "./rules/policies";
import type { Run } from "./seal";

export interface Resolved extends ChangeReader {
  outputs: Output[];
  /** At `--root`, which source paths are given from. */
  project: Repository;
  base(): Base;
  /** The one that was named. */
  baseline?: Run;
  baselines: Baselines;
  history?: RunHistory;
  receipts?: Receipts;
  checkout: Checkout;
  checks?: ResolvedChecks;
  monorepo?: Monorepo;
  /** Those of CODEOWNERS, if there is one. */
  owners(): Owners | undefined;
}

export async function resolve(plan: Plan): Promise<Resolved> {
  const { options, ledger, policies } = plan;
  const outputs = parseOutputs(options);
  const names = policies.valid.flatMap(({ components = {} }) => Object.keys(components));
  const checks =
    plan.folder && (await (await import("./checks/checks")).resolveChecks(plan, names.length > 0 ? names : undefined));
  ledger.refuseClashes();

  const project = plan.repository.at(rootOf({ ...options, cwd: plan.cwd }));
  refuseBaseCheckout(project);
  const monorepo = monorepoOf(plan, project);
  const base = plan.command === "run" && judgesChange(policies) ? plan.localBase : plan.base;
  // A name such as HEAD would move with a fixer's commits.
  if (options.fix) base();
  const needsOwners = needsOf(policies).has("owners");
  const owners = once(() => readOwners(project, base, needsOwners));
  // The change may bring an owner together with the gate that names it.
  if (needsOwners) refuseUnknownOwners(plan, [owners(), ownersInWorkTree(project)]);

  const { sign } = options;
  const checkout = new Checkout(plan, project);
  const receipts =
    sign === undefined ? undefined : await (await import("./outputs/receipts")).Receipts.open(sign, plan, project);
  if (receipts) checkout.leaveOut(receipts.signer.isKeyFile);
  const named = options.baseline?.map((path) => ledger.whereIs(path));
  const baseline = await readBaseline({ ...options, baseline: named }, policies.valid, plan);
  ledger.addRead(baseline?.inputFiles ?? []);
  const history = hasHistory(plan)
    ? await (await import("./baseline/history")).RunHistory.open(plan, project, checkout)
    : undefined;
  const sources = { project, base, baseline, history, checkout, checks, monorepo };
  const baselines = new Baselines(plan, sources);
  return { ...sources, ...changeReader(plan, project, base), outputs, baselines, receipts, owners };
}

/** The base's rules are not held to the work tree's files, or no change could rename what they name. */
const hasOwnRules = ({ rules }: Plan) => !rules.compared || rules.compared.summary().source === "work tree";

function monorepoOf(plan: Plan, project: Repository): Monorepo | undefined {
  const { policies, cwd } = plan;
  const errorFor = (...problems: Problem[]) =>
    policies.errorFor(({ components = {} }) => problems.filter(({ path }) => Object.hasOwn(components, path[1] ?? "")));
  const components = Components.of(policies.valid, cwd, project.cwd, errorFor);
  if (!components) return undefined;
  // A job that only judges may have no checkout.
  const top = project.top();
  const gone = top === undefined ? [] : components.withoutFiles(top, project.names());
  if (gone.length > 0 && hasOwnRules(plan)) throw errorFor(...gone.map(matchesNothing));
  return { components, gone };
}

function refuseUnknownOwners(plan: Plan, files: (Owners | undefined)[]): void {
  const problemsOf = (policy: Policy) => unknownOwners(policy, files);
  if (hasOwnRules(plan) && plan.policies.valid.flatMap(problemsOf).length > 0) throw plan.policies.errorFor(problemsOf);
}

/** With no `--history`, it is the repository's own. */
function hasHistory({ command, options, env, policies }: Plan): boolean {
  if (hasComponents(policies)) return true;
  if (options.history !== undefined || options.record || options.job) return true;
  return command === "run" || (command === "verdict" && (env.CI === "true" || ciOf(env) !== undefined));
}
