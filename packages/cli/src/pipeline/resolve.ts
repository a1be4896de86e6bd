// Step 3. All that the run will be judged with. It comes before the run, so that a slip in a flag costs no time.
import {
  type Change,
  contextNeeds,
  matchesNothing,
  type Owners,
  once,
  type Policy,
  type Problem,
  unknownOwners,
} from "@evidence/core/internal";
import {
  type Base,
  type ChangeWithTexts,
  changeToJudge,
  ciOf,
  type Repository,
  refuseBaseCheckout,
  rootOf,
  textsSince,
} from "@evidence/host";
import { Baselines } from "./baseline/baseline";
import type { RunHistory } from "./baseline/history";
import type { ResolvedChecks } from "./checks/checks";
import { Components, type Monorepo } from "./components/components";
import { Checkout } from "./inputs/checkout";
import { readBaseline } from "./inputs/read-run";
import { withSyntax } from "./inputs/syntax";
import { type Output, parseOutputs } from "./outputs/outputs";
import type { Receipts } from "./outputs/receipts";
import type { Plan } from "./plan";
import { ownersInWorkTree, readOwners } from "./rules/owners";
import { hasComponents, judgesChange } from "./rules/policies";
import type { Run } from "./seal";

export interface Resolved {
  outputs: Output[];
  /** At `--root`, which source paths are given from. */
  project: Repository;
  base(): Base;
  /** The patch of `--diff`. It is read once, as it may be standard input. */
  patch?(): Promise<ChangeWithTexts>;
  /** The change as it is now, if a policy uses it. A pack that `hasOwn` keeps that, unless another was named. */
  change(hasOwn?: boolean): Promise<Change | undefined>;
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
  const needs = new Set(policies.valid.flatMap((policy) => [...contextNeeds(policy)]));
  const base = plan.command === "run" && judgesChange(policies) ? plan.localBase : plan.base;
  // A name such as HEAD would move with a fixer's commits.
  if (options.fix) base();
  const owners = once(() => readOwners(project, base, needs.has("owners")));
  // The change may bring an owner together with the gate that names it.
  if (needs.has("owners")) refuseUnknownOwners(plan, [owners(), ownersInWorkTree(project)]);
  const { diff, sign } = options;
  const patch = diff === undefined ? undefined : once(() => changeToJudge(project, diff));
  const isNamed = diff !== undefined || options.base !== undefined;
  const isNeeded = plan.command === "metrics" ? isNamed : needs.has("change");
  async function change(hasOwn = false) {
    const read = hasOwn && !isNamed ? undefined : await readChange();
    return read && withSyntax(read, project, plan.command === "metrics" ? undefined : needs);
  }
  function readChange() {
    if (isNeeded) return patch?.() ?? changeFrom(base(), project, plan);
    // Tests are followed through the files that a change moves, but can be compared without it.
    if (!needs.has("baseline") && !needs.has("history")) return undefined;
    return patch?.() ?? (base().commit === null ? undefined : changeFrom(base(), project, plan));
  }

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
  return {
    outputs,
    project,
    base,
    patch,
    change,
    baseline,
    baselines: new Baselines(plan, { named: baseline, history, checks, project, checkout, base, monorepo }),
    history,
    receipts,
    checkout,
    checks,
    monorepo,
    owners,
  };
}

/** The base's rules are not held to the work tree's files, or no change could rename what they name. */
const hasOwnRules = ({ rules }: Plan) => !rules.held || rules.held.with().source === "work tree";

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

/** Undefined if there is no base, which is not an empty change. */
function changeFrom(base: Base, project: Repository, { ledger, warn }: Plan): Promise<ChangeWithTexts> | undefined {
  if (base.commit !== null) return textsSince(project, base.commit, (path) => ledger.isOurs(path), base.others);
  if (base.error) throw base.error;
  if (base.fetch) warn(`the change cannot be worked out: ${base.why}. Run \`${base.fetch}\` first.`);
  return undefined;
}
