// The one story that the comment and the terminal tell, in the order in which a reviewer wants it.
import { type Judgement, linesOfAll, type Overview, stopsPass, type VerdictResult } from "@evidence/core/internal";
import type { RenderContext } from "../output";
import { howToApprove } from "../wording/approval";
import { errorLines, unmet } from "../wording/gates";
import { counted, decimal } from "../wording/numbers";
import { outcomeParts, overallResult } from "../wording/summary";
import { oneLine } from "../wording/text";
import { type Detail, heightOf, lines, type Section } from "./blocks";
import { figures } from "./figures";
import {
  AlreadyListed,
  countOf,
  errorSections,
  gateSection,
  holdingSection,
  type NamedGate,
  namedGates,
  namesOf,
  stoppedSections,
} from "./gates";
import { offenderList } from "./offenders";
import { sources } from "./sources";

export interface Story {
  result: VerdictResult;
  /** Each outcome in parts, the first of which decides. */
  outcomes: { policy: string; parts: string[] }[];
  /** What is asked of whom. */
  asks: Section;
  /** What keeps the run from passing. */
  problems: Section[];
  rest: Section[];
}

const LEAST_SHOWN = 2;

export function storyOf(judgements: readonly Judgement[], context: RenderContext, detail: Detail): Story {
  const story = told(judgements, context, detail);
  const { shown, rows = Number.POSITIVE_INFINITY } = detail;
  const fits = heightOf([...story.asks, ...story.problems.flat(), ...story.rest.flat()]) <= rows;
  return fits || shown <= LEAST_SHOWN
    ? story
    : storyOf(judgements, context, { ...detail, shown: Math.ceil(shown / 2) });
}

function told(judgements: readonly Judgement[], context: RenderContext, detail: Detail): Story {
  const all = namedGates(judgements, context);
  const stopped = unmet(all).filter(({ stopped_by }) => stopped_by);
  const open = unmet(all).filter(({ stopped_by }) => !stopped_by);
  const blocking = open.filter(({ status }) => stopsPass(status));
  // A gate that only warns may be unchecked for the same reason as one that blocks.
  const isProblem = ({ status, error }: NamedGate) =>
    stopsPass(status) || (error && blocking.some(({ error }) => error));
  const holding = all.filter(({ status }) => status === "pass");
  const alreadyListed = new AlreadyListed();

  function sectionsOf(gates: NamedGate[]): Section[] {
    const [errored, checked] = [gates.filter(({ error }) => error), gates.filter(({ error }) => !error)];
    const sections = checked.map((gate) => gateSection(gate, alreadyListed, context, detail));
    return folded([...errorSections(errored, context, detail), ...sections], detail);
  }

  const problems = [
    ...judgements.map((judgement) => unjudged(judgement, judgements.length > 1)),
    ...sectionsOf(open.filter(isProblem)),
    ...stoppedSections(stopped, detail),
  ];
  const rest = [
    ...figures(judgements, context.overview, detail),
    ...sectionsOf(open.filter((gate) => !isProblem(gate))),
    ...unasked(context.overview, alreadyListed, detail),
    ...sources(judgements, holding, context, detail),
    holdingSection(holding, detail),
  ];
  return {
    result: overallResult(judgements),
    outcomes: judgements.map((one) => ({ policy: oneLine(one.verdict.policy.id), parts: outcomeParts(one) })),
    asks: asksOf(judgements, blocking, context),
    problems: problems.filter(({ length }) => length > 0),
    rest: rest.filter(({ length }) => length > 0),
  };
}

function folded(sections: Section[], { gates }: Detail): Section[] {
  const others = sections.slice(gates);
  if (others.length < 2) return sections;
  const summary = `and ${decimal(others.length)} more gates that do not hold`;
  return [...sections.slice(0, gates), [{ kind: "fold", summary, blocks: others.flat() }]];
}

function unjudged({ verdict: { policy, error } }: Judgement, isNamed: boolean): Section {
  if (!error) return [];
  const name = isNamed ? oneLine(policy.id) : undefined;
  return [
    { kind: "heading", mark: "errored", name, line: ["The run could not be judged"] },
    ...lines(...errorLines(error).map((text) => [text])),
  ];
}

function asksOf(judgements: readonly Judgement[], blocking: readonly NamedGate[], context: RenderContext): Section {
  const [errored = [], failed = [], toReview = []] = ["errored", "fail", "review"].map((wanted) =>
    blocking.filter(({ status }) => status === wanted),
  );
  const how = howToApprove(judgements, context, (id) => `\`${id}\``);
  const isUnchecked = errored.length > 0 || judgements.some(({ verdict }) => verdict.error);
  const review = how?.lead ?? (toReview.length > 0 && `After that, look at ${namesOf(toReview)}.`);
  return [
    ...lines(
      isUnchecked && [
        { label: "For whoever runs the checks:" },
        "Supply what is missing, as what could not be checked never passes.",
      ],
      failed.length > 0 && [{ label: "For the author:" }, `Fix what ${namesOf(failed)} found.`],
      review && [{ label: "For a reviewer:" }, review],
    ),
    ...(how ? [{ kind: "quote" as const, lines: [how.line], language: "command" as const }] : []),
  ];
}

/** What a reviewer should see, and no gate has listed. */
function unasked(overview: Overview | undefined, alreadyListed: AlreadyListed, detail: Detail): Section[] {
  if (!overview) return [];
  const { changed = [], uncovered, mutants, flaky } = overview;
  const { covered, total } = linesOfAll(changed);
  const topics = [
    { offenders: uncovered, title: countOf("diff.uncovered_lines", total - covered) },
    { offenders: mutants?.survived, title: countOf("mutants.survived", mutants?.survived.total ?? 0) },
    { offenders: flaky, title: counted(flaky.total, "flaky test") },
  ];
  return topics.map(({ offenders, title }) => {
    const rest = offenders && alreadyListed.rest(offenders);
    return rest?.total ? [{ kind: "heading", mark: "note", line: [title] }, ...offenderList(rest, "run", detail)] : [];
  });
}
