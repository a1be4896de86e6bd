import { GateError } from "../base/gate-error";
import type { Offender } from "../base/generated/judgement";
import type { Mutant } from "../base/generated/mutants";
import { plural } from "../base/text";
import { whereScope } from "../cel/scopes";
import { type Mutation, sentenceOf } from "../facts/mutants";
import { changeOf } from "./change";
import { type Metric, type Metrics, type Miss, type Reading, required } from "./metric";
import { offendersOf } from "./offenders";
import { unchecked } from "./selection";
import { isOnChangedLine, keptBy, type Viewer } from "./source-files";
import type { WaivedRun } from "./waived-run";

const MUTANT_SCOPE = whereScope("mutant", ["path", "line", "on_changed_line"], {
  "mutant.on_changed_line": ["change"],
});

const viewer =
  (run: WaivedRun): Viewer<Mutant> =>
  (reads) => {
    const change = reads("on_changed_line") && changeOf(run);
    return (mutant) => ({ line: mutant.line, ...(change && { on_changed_line: isOnChangedLine(mutant, change) }) });
  };

const mutationOf = ({ facts: { mutation = { state: "absent" } } }: WaivedRun): Mutation =>
  required(mutation, "mutants", "Add a `mutate` check, or pass a report of Stryker, PIT or cargo-mutants.");

export const describeMutant = (mutant: Mutant): Offender => ({
  kind: "mutant",
  id: mutant.path,
  name: mutant.path,
  file: mutant.path,
  line: mutant.line || undefined,
  message: sentenceOf(mutant),
});

type ByStatus = Record<Mutant["status"], Mutant[]>;

/** Those that `where` keeps. */
export function mutantsByStatus(run: WaivedRun, where: string | undefined): ByStatus {
  const kept = keptBy(where, MUTANT_SCOPE, viewer(run), mutationOf(run).mutants, run);
  const thatAre = (status: Mutant["status"]) => kept.filter((mutant) => mutant.status === status);
  return { killed: thatAre("killed"), survived: thatAre("survived"), untried: thatAre("untried") };
}

interface Measure extends Pick<Reading, "value" | "whyEmpty"> {
  /** What is to blame if the value misses in that way. */
  blamed: Partial<Record<Miss, Mutant[]>>;
}

const metric = (description: string, measure: (mutants: ByStatus, mutation: Mutation) => Measure): Metric => ({
  type: "count",
  description,
  where: MUTANT_SCOPE,
  report: "mutants",
  read(run, where) {
    const mutation = mutationOf(run);
    const mutants = mutantsByStatus(run, where);
    const kept = Object.values(mutants).flat();
    const { value, blamed, whyEmpty } = measure(mutants, mutation);
    const incomplete = mutation.runs.find((one) => one.incomplete);
    const untried = unchecked(mutants.untried.length, "not tried");
    return {
      value,
      trust: "recomputed",
      scope: { of: "mutants", examined: mutation.mutants.length, kept: kept.length, unchecked: untried },
      whyEmpty: incomplete ? `the mutants were not tried, as ${incomplete.incomplete}` : whyEmpty,
      followsFailure: incomplete?.follows_failure,
      offenders: (miss) => blamed[miss] && offendersOf(blamed[miss], describeMutant),
    };
  },
});

const counted = (mutants: Mutant[]): Measure => ({ value: mutants.length, blamed: { high: mutants } });

function score({ killed, survived, untried }: ByStatus): Measure {
  const tried = killed.length + survived.length;
  return {
    value: tried > 0 ? killed.length / tried : 1,
    blamed: { low: survived },
    whyEmpty: tried === 0 && untried.length > 0 ? `none of ${plural(untried.length, "mutant")} was tried` : undefined,
  };
}

function uncheckedFunctions({ survived }: ByStatus, { runs }: Mutation): Measure {
  if (runs.some(({ check }) => check !== undefined)) return counted(survived.filter(({ empties }) => empties));
  throw new GateError("verdict.metric_missing", "the run has no `mutate` check", {
    hint: "Add one. Other tools' reports do not say which changed functions were emptied.",
    lacksReports: true,
  });
}

export const MUTANT_METRICS: Metrics = {
  "mutants.killed": metric("Mutants that a test noticed, or that hung", ({ killed, survived }) => ({
    value: killed.length,
    blamed: { low: survived },
  })),
  "mutants.survived": metric("Mutants that no test noticed", ({ survived }) => counted(survived)),
  "mutants.untried": metric("Mutants that were not tried", ({ untried }) => counted(untried)),
  "mutants.score": { ...metric("Killed mutants over those tried; 1 with none", score), type: "ratio", range: [0, 1] },
  "mutants.unchecked_functions": metric("Changed functions whose body can be emptied unnoticed", uncheckedFunctions),
};
