// What a reviewer wants to know of a run, whether or not a gate asks for it. No verdict depends on it.
import { orNothing } from "../base/gate-error";
import type { Offenders } from "../base/generated/judgement";
import { withTodaysPaths } from "../facts/baseline-paths";
import { linesOfAll, sourcesIn } from "../facts/coverage";
import type { PackFacts } from "../facts/facts";
import type { Tally } from "../facts/hits";
import { mutationIn } from "../facts/mutants";
import { changedLines, tallyOfChanged } from "../metrics/changed-lines";
import { uncoveredIn } from "../metrics/diff";
import { describeMutant, mutantsByStatus } from "../metrics/mutants";
import { namedTest, offendersOf } from "../metrics/offenders";
import type { WaivedRun } from "../metrics/waived-run";
import { type Context, inContext } from "./context";
import { requireFinalized } from "./usable";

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
}

/** Undefined for a run that could not be judged. */
export function overviewOf(
  facts: PackFacts,
  { baseline, change }: Pick<Context, "baseline" | "change">,
): Overview | undefined {
  // Without the baseline, as pairing its tests takes long.
  const run = orNothing(() => inContext(requireFinalized(facts), { change }));
  if (!run) return undefined;
  const earlier = baseline ? sourcesIn(withTodaysPaths(baseline, facts, run.change?.recorded, false)) : [];
  const linesBefore = new Map(earlier.map(({ path, lines }) => [path, lines]));
  const files = run.change?.recorded.files.length ? orNothing(() => changedLines(run, undefined).files) : undefined;
  const flaky = run.tests.filter((test) => test.flaky);
  return {
    coverage: { now: unlessEmpty(linesOfAll(sourcesIn(facts))), before: unlessEmpty(linesOfAll(earlier)) },
    changed: files
      ?.filter(({ coverable }) => coverable > 0)
      .sort((a, b) => b.uncovered.length - a.uncovered.length || b.coverable - a.coverable)
      .map((file) => ({
        path: file.path,
        lines: tallyOfChanged([file]),
        now: run.measured().byPath.get(file.path)?.lines,
        before: linesBefore.get(run.change?.pathBefore(file.path) ?? file.path),
      })),
    uncovered: files && uncoveredIn(files),
    mutants: orNothing(() => mutantsOf(run)),
    flaky: offendersOf(flaky, (test) => namedTest(test)),
  };
}

const unlessEmpty = (lines: Tally) => (lines.total > 0 ? lines : undefined);

function mutantsOf(run: WaivedRun): Overview["mutants"] {
  const checks = mutationIn(run.facts)?.runs.flatMap(({ check }) => check ?? []);
  if (!checks) return undefined;
  // A `mutate` check keeps to the change by itself.
  const where = run.change && checks.length === 0 ? "mutant.on_changed_line" : undefined;
  const { killed, survived, untried } = mutantsByStatus(run, where);
  return { killed: killed.length, untried: untried.length, survived: offendersOf(survived, describeMutant), checks };
}
