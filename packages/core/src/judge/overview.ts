// What a reviewer wants to know of a run, whether or not a gate asks for it. No verdict depends on it.
import { sum } from "../base/folds";
import { attempt, GateError } from "../base/gate-error";
import type { Judgement, Offender, Offenders } from "../base/generated/judgement";
import type { GateVerdict } from "../base/generated/verdict";
import type { Policy } from "../base/policy";
import { isFailing } from "../base/tests";
import { once } from "../base/values";
import { withTodaysPaths } from "../facts/baseline-paths";
import type { PackFacts } from "../facts/facts";
import type { Tally } from "../facts/hits";
import { Components } from "../facts/in-components";
import { isNewFailure } from "../facts/pair-tests";
import { changedLines } from "../metrics/changed-lines";
import { findMetric } from "../metrics/lookup";
import { failingTest, namedTest, offendersOf } from "../metrics/offenders";
import { selectTests } from "../metrics/selection";
import type { Test, WaivedRun } from "../metrics/waived-run";
import { type Context, inContext, requireFinalized } from "./context";

/** Of lines. */
export interface Coverage {
  now?: Tally;
  before?: Tally;
}

export interface Overview {
  coverage: Coverage;
  /** The changed files that have lines to cover, the least covered first. Undefined if there is no change, or that cannot be told. */
  changed?: (Coverage & { path: string; lines: Tally })[];
  uncovered?: Offenders;
  /** Those of the change, if there is one. `checks` are the `mutate` checks that made them. */
  mutants?: { killed: number; untried: number; survived: Offenders; checks: string[] };
  flaky: Offenders;
  /** For each gate of each judgement, its failing tests if they are more than it lists. */
  failures: (Offender[] | undefined)[][];
}

const MOST_FAILURES = 10_000;

function orNothing<T>(work: () => T): T | undefined {
  const result = attempt(work);
  return result instanceof GateError ? undefined : result;
}

/** Undefined for a run that could not be judged. */
export function overviewOf(
  facts: PackFacts,
  context: Omit<Context, "evaluatedAt">,
  judgements: readonly Judgement[],
  policies: readonly Policy[],
): Overview | undefined {
  // Pairing the tests with the baseline's takes long, and is seldom needed.
  const run = orNothing(() => inContext(requireFinalized(facts), { change: context.change }));
  if (!run) return undefined;
  const now = linesByPath(facts);
  const before = linesByPath(context.baseline && withTodaysPaths(context.baseline, facts, run.change?.recorded, false));
  const changed = orNothing(() => changedLines(run, undefined))
    ?.files.filter(({ coverable }) => coverable > 0)
    .sort((a, b) => b.uncovered.length - a.uncovered.length || b.coverable - a.coverable);
  return {
    coverage: { now: totalOf(now), before: totalOf(before) },
    changed: (run.change?.recorded.files.length ? changed : undefined)?.map(({ path, coverable, uncovered }) => ({
      path,
      lines: { covered: coverable - uncovered.length, total: coverable },
      now: now.get(path),
      before: before.get(run.change?.pathBefore(path) ?? path),
    })),
    uncovered: read("diff.uncovered_lines", run)?.offenders?.("high"),
    mutants: mutantsOf(run),
    flaky: offendersOf(
      run.tests.filter(({ flaky }) => flaky),
      (test) => namedTest(test),
    ),
    failures: judgements.map(({ verdict, gates }) => {
      const { components } = policies.find(({ policy }) => policy === verdict.policy.id) ?? {};
      const paired = once(() => inContext(run, context, components && new Components(components)));
      const waived = new Set(verdict.waivers?.flatMap(({ tests }) => tests));
      return verdict.gates.map((gate, index) => {
        const { total = 0, listed = [] } = gates[index]?.offenders ?? {};
        return total > listed.length ? orNothing(() => failuresOf(gate, total, waived, paired)) : undefined;
      });
    }),
  };
}

const linesByPath = (facts?: PackFacts) =>
  new Map(facts?.coverage.state === "read" ? facts.coverage.value.map(({ path, lines }) => [path, lines]) : []);

function totalOf(files: Map<string, Tally>): Tally | undefined {
  const all = (key: keyof Tally) => sum([...files.values()].map((lines) => lines[key]));
  return all("total") > 0 ? { covered: all("covered"), total: all("total") } : undefined;
}

const read = (metric: string, run: WaivedRun, where?: string) =>
  orNothing(() => findMetric(metric, undefined)?.read(run, where));

function mutantsOf(run: WaivedRun): Overview["mutants"] {
  if (run.facts.mutation?.state !== "read") return undefined;
  const checks = run.facts.mutation.value.runs.flatMap(({ check }) => check ?? []);
  // A `mutate` check keeps to the change by itself.
  const where = run.change && checks.length === 0 ? "mutant.on_changed_line" : undefined;
  const count = (status: string) => Number(read(`mutants.${status}`, run, where)?.value ?? 0);
  const survived = read("mutants.survived", run, where)?.offenders?.("high");
  return survived && { killed: count("killed"), untried: count("untried"), survived, checks };
}

const FAILURES = new Map<string | undefined, (test: Test, run: WaivedRun) => boolean>([
  ["totals.failed", ({ status }) => status === "failed"],
  ["totals.broken", ({ status }) => status === "broken"],
  ["pass_rate", isFailing],
  ["changes.new_failures", (test, { baseline }) => isNewFailure(test, baseline?.tests)],
]);

/** Undefined unless they are the `total` that the gate blames. */
function failuresOf({ id, metric, where }: GateVerdict, total: number, waived: Set<string>, paired: () => WaivedRun) {
  const isBlamed = FAILURES.get(metric);
  if (!isBlamed) return undefined;
  const run = paired();
  const ownComponent = run.components?.names.filter((name) => id.endsWith(`.${name}`)) ?? [];
  return [undefined, ...ownComponent]
    .map((component) => selectTests({ ...run, component }, where ?? undefined))
    .map((tests) => tests.filter((test) => isBlamed(test, run) && !waived.has(test.id)))
    .find(({ length }) => length === total)
    ?.slice(0, MOST_FAILURES)
    .map((test) => failingTest(test, run));
}
