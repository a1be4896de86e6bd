import { orNothing } from "../base/gate-error";
import type { Catalog } from "../base/generated/catalog";
import type { Change } from "../base/generated/change";
import type { Approval, Verdict } from "../base/generated/verdict";
import { type Owners, ownerFinder } from "../base/owners";
import type { TestFacts } from "../base/pack";
import type { Policy } from "../base/policy";
import { once } from "../base/values";
import type { ContextInput } from "../cel/scopes";
import { hasUnresolvedPaths, withPairsById } from "../earlier-releases/packs";
import { withTodaysPaths } from "../facts/baseline-paths";
import { ChangeIndex } from "../facts/change";
import type { PackFacts } from "../facts/facts";
import { findingsIn } from "../facts/findings";
import type { History } from "../facts/history";
import { HistoryAnswers, type KeptAnswers } from "../facts/history-answers";
import { HistoryIndex } from "../facts/history-index";
import type { Components } from "../facts/in-components";
import { pairFindings } from "../facts/pair-findings";
import { isNewFailure, noPairs, pairTests } from "../facts/pair-tests";
import { gateNeeds } from "../gates/kinds";
import { type ChangedLines, changedLines } from "../metrics/changed-lines";
import type { WaivedRun } from "../metrics/waived-run";
import type { Rules } from "./rules";
import { requireFinalized, requireUsable } from "./usable";
import { waiverNeeds } from "./waivers";

/** All that judging knows besides the run and the policy. */
export interface Context {
  /** When the judging happens. Waivers expire against it. */
  evaluatedAt: string | Date;
  /** An earlier run, for `changes.*`, `versus: baseline` and `test.baseline`. */
  baseline?: PackFacts;
  /** If the baseline is from a history: which run it is there. */
  baselineRecord?: NonNullable<Verdict["baseline"]>["record"];
  /** In place of a baseline: the base that the checks could not run on. What cannot be new then needs none. */
  unusableBase?: Verdict["unusable_base"];
  /** Earlier runs of the same job, for `test.history` and `history.*`. */
  history?: History;
  /** In its place, for a replay: what the verdict says of it, and the answers in that. */
  keptHistory?: { record: NonNullable<Verdict["history"]>; answers: KeptAnswers };
  /** For `diff.*` and the fields that speak of the change. By default, the one that the run was recorded with. */
  change?: Change;
  /** For `*.owners`. */
  owners?: Owners;
  /** If the rules are held to a commit's. It adds the check `rules-unchanged`. */
  rules?: Rules;
  /** Each accepts the review gates that do not hold, and the blocking gates that it overrides. */
  approvals?: readonly Approval[];
}

/** With its time in UTC, as the verdict records it. */
export type TimedContext = Context & { evaluatedAt: string };

/** What a policy takes from the context. */
export const contextNeeds = ({ gates, waivers = [] }: Policy, catalog?: Catalog): Set<ContextInput> =>
  new Set([...gates.flatMap((gate) => gateNeeds(gate, catalog)), ...waivers.flatMap(waiverNeeds)]);

export const changeFor = ({ change: stored }: PackFacts, { change }: Pick<Context, "change">): Change | undefined =>
  change ?? (stored?.state === "read" ? stored.value : undefined);

/** The run, with the context that its gates see. */
export function inContext(own: WaivedRun, context: Omit<Context, "evaluatedAt">, components?: Components): WaivedRun {
  const places = { components, owners: context.owners && ownerFinder(context.owners) };
  const run = { ...own, ...places };
  const recorded = changeFor(run.facts, context);
  const change = recorded && new ChangeIndex(recorded);
  const history = answersAbout(run.facts, context, 0, change);
  if (!context.baseline) return { ...run, change, history, unusableBase: context.unusableBase };

  const earlier = withTodaysPaths(context.baseline, run.facts, recorded, hasUnresolvedPaths(context.baseline));
  const plain = {
    ...requireUsable(earlier, "the baseline"),
    ...places,
    change: change?.reversed(),
    history: answersAbout(earlier, context, 1),
    isBaseline: true,
  };
  const baseline = {
    // `test.baseline` is null in the baseline itself.
    run: { ...plain, baseline: { run: plain, tests: noPairs(), findings: () => new Map() } },
    tests: withPairsById(pairTests(run.facts, earlier, change), run.facts),
    findings: once(() => pairFindings(findingsIn(run.facts), findingsIn(earlier), change)),
  };
  return { ...run, change, history, baseline };
}

function answersAbout(facts: PackFacts, context: Omit<Context, "evaluatedAt">, side: 0 | 1, change?: ChangeIndex) {
  const { history, keptHistory: kept } = context;
  if (kept) return new HistoryAnswers(facts, kept.record.runs.length, undefined, kept.answers[side]);
  return history && new HistoryAnswers(facts, history.runs.length, new HistoryIndex(history, facts, change));
}

/** The tests that fail or break now and did not in the baseline, before any waiver. */
export function newFailuresOf(facts: PackFacts, context: Pick<Context, "baseline" | "change">): TestFacts[] {
  const pairs = inContext(requireUsable(facts, "the run"), context).baseline?.tests;
  return facts.tests.filter((test) => isNewFailure(test, pairs));
}

/** Each changed file's uncovered lines, as `diff.coverage` counts them. Undefined where that could not be had. */
export const changedLinesOf = (facts: PackFacts, change: Change): ChangedLines[] | undefined =>
  orNothing(() => changedLines(inContext(requireFinalized(facts), { change }), undefined).files);
