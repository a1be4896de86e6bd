// What the policies say of one check's reports, while the others still run.
import { randomUUID } from "node:crypto";
import { join, sep } from "node:path";
import {
  ChangeIndex,
  changeFor,
  checksOf,
  defaultPolicy,
  examine,
  isFailing,
  isRunError,
  type Policy,
  pairTests,
  toleratesFailures,
} from "@evidence/core/internal";
import type { Tree } from "@evidence/host";
import type { Check, CheckRun, Outcome, RunContext } from "@evidence/run";
import type { Part } from "../baseline/baseline";
import { contextFor } from "../examine";
import type { Plan } from "../plan";
import type { Resolved } from "../resolve";
import { seal } from "../seal";
import { acquiredFrom } from "./run-in";

type Judges = Pick<RunContext, "tolerates" | "newFailures" | "newTests">;

function runOf({ id, component }: Check, { written, explainable, outcome, exit_code }: Outcome): CheckRun {
  const time = new Date().toISOString();
  const record = {
    id,
    required: true,
    outcome,
    exit_code,
    components: component === undefined ? undefined : [component],
  };
  return { times: { started: time, ended: time }, checks: [{ record, written, explainable }] };
}

/** One check's run lacks the other components. */
const expectingNoReports = ({ components, ...policy }: Policy): Policy => ({
  ...policy,
  ...(components && {
    components: Object.fromEntries(
      Object.entries(components).map(([name, one]) => [name, { paths: one?.paths ?? [] }]),
    ),
  }),
});

export function judgeOneCheck(plan: Plan, resolved: Resolved, own: Tree & { scratch: string }): Judges {
  const valid = plan.policies.valid.map(expectingNoReports);

  async function inContext(run: CheckRun, tree: Tree, part: Part, change = resolved.change) {
    const acquired = await acquiredFrom(run, plan, { ...own, ...tree }, resolved.monorepo?.components);
    const alone = await seal(plan, { change }, acquired, join(own.scratch, `${randomUUID()}.evidence`));
    return { facts: alone.facts, context: async () => (await contextFor(plan, resolved, alone, part)).context };
  }

  return {
    // One policy is enough: running a check that another would have held back passes nothing by itself.
    async tolerates(run) {
      const id = run.checks[0]?.record.id;
      if (id === undefined || valid.length === 0) return false;
      const alone = await inContext(run, own, "check");
      const context = await alone.context();
      return valid.some((policy) => toleratesFailures(examine(alone.facts, policy, context).verdict, id));
    },

    async newTests(check, outcome) {
      resolved.baselines.isAskedFor = true;
      const { facts, context } = await inContext(runOf(check, outcome), own, "check", resolved.editsOnly);
      const { baseline, ...rest } = await context();
      if (!baseline) return undefined;
      const change = changeFor(facts, rest);
      const { before } = pairTests(facts, baseline, change && new ChangeIndex(change));
      return facts.tests.filter(({ id }) => !before.has(id));
    },

    async newFailures(check, outcome, tree) {
      if (!outcome.written?.reports.length && !outcome.written?.packs.length) return undefined;
      const { facts, context } = await inContext(runOf(check, outcome), tree, "old tests");
      if (!facts.tests.some(isFailing)) return undefined;
      const { baseline = { ...facts, tests: [] }, ...rest } = await context();
      // A test is waived only if every policy waives it.
      const [found] = (valid.length > 0 ? valid : [defaultPolicy(facts)])
        .flatMap((policy) => examine(facts, policy, { ...rest, baseline }).changes?.new_failures ?? [])
        .sort((a, b) => b.total - a.total);
      return (
        found && {
          offenders: found.listed.map(({ name, file, line, message = "it fails", expected, actual }) => ({
            test: name,
            file,
            line,
            // The copy is gone by the time that anyone reads this.
            message: message.replaceAll(tree.cwd + sep, ""),
            expected,
            actual,
          })),
          offender_count: found.total,
          hasRunError: facts.tests.some(isRunError),
          isExplained: checksOf(facts).some(({ explained_by }) => explained_by),
        }
      );
    },
  };
}
