// What there is to say of the gates: a section for each that does not hold, and one line for the rest.
import { firstFew, groupedBy, type Judgement } from "@evidence/core/internal";
import type { RenderContext } from "../output";
import {
  actualOf,
  comparisonOf,
  errorLines,
  expectedOf,
  type Gate,
  gatesOf,
  isCheck,
  notesOf,
  statusWordOf,
  subjectOf,
} from "../wording/gates";
import { counted } from "../wording/numbers";
import type { Offender } from "../wording/offenders";
import { pathRootOf } from "../wording/spots";
import { oneLine, present } from "../wording/text";
import { type Block, type Detail, type Line, lines, type Section, type Span } from "./blocks";
import { commandOutput, editList, failureList, type Listed, offenderList } from "./offenders";

export interface NamedGate extends Gate {
  /** Its id, after its policy's if there are several. */
  name: string;
}

export function namedGates(judgements: readonly Judgement[], { failures }: RenderContext): NamedGate[] {
  return judgements.flatMap((judgement, policy) =>
    gatesOf(judgement).map((gate, index) => {
      const { total, listed } = gate.offenders;
      // Only those that the judgement lists have their owners and their history.
      const known = new Map(listed.map((offender) => [offender.id, offender]));
      const all = failures?.[policy]?.[index]?.map((test) => known.get(test.id) ?? test);
      const name = oneLine(judgements.length > 1 ? `${judgement.verdict.policy.id}: ${gate.id}` : gate.id);
      return { ...gate, name, offenders: { total, listed: all ?? listed } };
    }),
  );
}

/** `a`, `b` and 3 more. */
export const namesOf = (gates: readonly { name: string }[], most?: number): string =>
  firstFew([...new Set(gates.map(({ name }) => `\`${name}\``))], most);

/** What a count is of, for the metrics that a change is most often held to. */
const NOUNS = new Map<string | undefined, [one: string, many?: string]>([
  ["totals.failed", ["test failed", "tests failed"]],
  ["totals.broken", ["test broke", "tests broke"]],
  ["totals.flaky", ["flaky test"]],
  ["changes.new_failures", ["new failure"]],
  ["changes.lost", ["test is gone", "tests are gone"]],
  ["changes.removed", ["test was removed", "tests were removed"]],
  ["changes.newly_skipped", ["test is now skipped", "tests are now skipped"]],
  ["changes.weakened", ["test checks less", "tests check less"]],
  ["findings.new", ["new finding"]],
  ["findings.count", ["finding"]],
  ["diff.uncovered_lines", ["changed line is not covered", "changed lines are not covered"]],
  ["diff.no_longer_covered", ["line is no longer covered", "lines are no longer covered"]],
  ["mutants.survived", ["mutant survived", "mutants survived"]],
  ["mutants.unchecked_functions", ["changed function is not checked", "changed functions are not checked"]],
]);

export const countOf = (metric: string, count: number): string => counted(count, ...(NOUNS.get(metric) ?? [metric]));

function findingOf(gate: Gate): Line {
  const { metric = "", op, expected, actual, where, offenders } = gate;
  const [first] = offenders.listed;
  if (isCheck(gate)) {
    if (first?.kind === "test")
      return [`${counted(offenders.total, "test fails in its", "tests fail in their")} old form`];
    if (first?.kind === "file") return [`${counted(offenders.total, "place")} to look at`];
    return [offenders.total === 1 && first?.message ? oneLine(first.message) : "it failed"];
  }
  const isLimit = (op === "max" || (op === "equals" && expected === 0)) && gate.baseline === undefined;
  if (!isLimit || !NOUNS.has(metric) || typeof actual !== "number" || actual <= Number(expected))
    return [comparisonOf(gate), { code: subjectOf(gate) }];
  const limit = expected === 0 ? "" : `, expected ${expectedOf(gate)}`;
  return present<Span>([countOf(metric, actual) + limit, where && { code: oneLine(`where ${where}`) }]);
}

/** The metrics whose offenders are tests with their failures. So are those of `each` and `expr`. */
const OF_FAILURES = /^(totals\.|pass_rate$|changes\.new_failures$|check\.|$)/;

const keyOf = ({ kind, id, line, ranges, message, pointer, movement }: Offender) =>
  JSON.stringify([kind, id, line, ranges, message, pointer, movement]);

/** Several gates often have the same offenders, and each is listed once. */
export class AlreadyListed {
  private readonly seen = new Set<string>();

  rest({ total, listed }: Listed): Listed {
    const fresh = listed.filter((offender) => !this.seen.has(keyOf(offender)));
    for (const offender of fresh) this.seen.add(keyOf(offender));
    return { listed: fresh, total: fresh.length === 0 ? 0 : total - (listed.length - fresh.length) };
  }
}

export function gateSection(
  gate: NamedGate,
  alreadyListed: AlreadyListed,
  context: RenderContext,
  detail: Detail,
): Section {
  const heading = (line: Line): Block => ({ kind: "heading", mark: gate.standing, name: gate.name, line });
  if (detail.isBare) return [heading([])];
  const rest = alreadyListed.rest(gate.offenders);
  const above = gate.offenders.total - rest.total;
  const repeated = above > 0 && (rest.total > 0 ? `${counted(above, "is", "are")} listed above` : "listed above");
  const [first] = rest.listed;
  const isFailures = first?.kind === "test" && OF_FAILURES.test(gate.metric ?? "");
  const isCommand = first?.kind === "check" && gate.offenders.total === 1;
  return [
    heading([...findingOf(gate), ...present([repeated])]),
    ...lines(...notesOf(gate).map((note) => [note])),
    ...(isCommand
      ? commandOutput(first, detail)
      : (isFailures ? failureList : offenderList)(rest, pathRootOf(gate), detail)),
    ...editList(context.testEdits?.get(gate.id) ?? [], detail),
  ];
}

/** Gates that could not be checked, a section for each reason. */
export function errorSections(gates: readonly NamedGate[], { missingBase }: RenderContext, detail: Detail): Section[] {
  const reasonOf = ({ error }: Gate): string[] =>
    missingBase && (missingBase.codes.includes(error?.code ?? "") || error?.message.includes(missingBase.why))
      ? [`There is no base to compare with: ${missingBase.why}.`, missingBase.remedy].map((text) => oneLine(text, 1000))
      : errorLines(error);
  const groups = [...groupedBy(gates, (gate) => reasonOf(gate).join())].sort((a, b) => b.length - a.length);
  return groups.map((group) => {
    const [gate] = group;
    const isOne = group.length === 1;
    const name = isOne ? gate.name : undefined;
    const notes = isOne ? notesOf({ ...gate, error: null }) : [`Gates: ${namesOf(group, detail.shown || 1)}`];
    const [first] = gate.offenders.listed;
    const what = `${isOne ? "" : `${counted(group.length, "gate")} `}could not be checked`;
    return [
      {
        kind: "heading",
        mark: gate.standing,
        name,
        line: isOne && !isCheck(gate) ? [what, { code: subjectOf(gate) }] : [what],
      },
      ...lines(...[...reasonOf(gate), ...notes].map((text) => [text])),
      ...(first?.kind === "check"
        ? isOne
          ? commandOutput(first, detail)
          : []
        : offenderList(gate.offenders, pathRootOf(gate), detail)),
    ];
  });
}

/** What a failed check kept from running, or from having anything to judge. */
export function stoppedSections(gates: readonly NamedGate[], detail: Detail): Section[] {
  return [...groupedBy(gates, ({ stopped_by }) => stopped_by?.join())].map((group) => {
    const stoppers = namesOf((group[0].stopped_by ?? []).map((id) => ({ name: oneLine(id) })));
    const [checks, others] = [group.filter(isCheck), group.filter((gate) => !isCheck(gate))];
    const most = detail.shown || 1;
    return [
      {
        kind: "heading",
        mark: "stopped",
        line: [`${counted(group.length, "gate")} not checked, as ${stoppers} did not pass`],
      },
      ...lines(
        checks.length > 0 && [`Did not run: ${namesOf(checks, most)}`],
        others.length > 0 && [`Had no reports: ${namesOf(others, most)}`],
      ),
    ];
  });
}

const NAMED_IN_GIST = 6;

export function holdingSection(gates: readonly NamedGate[], detail: Detail): Section {
  if (gates.length === 0) return [];
  const hasNotes = gates.some((gate) => notesOf(gate).length > 0);
  const rows = gates.map((gate) => [
    { code: gate.name },
    isCheck(gate) ? "" : { code: subjectOf(gate) },
    expectedOf(gate),
    isCheck(gate) ? statusWordOf(gate) : actualOf(gate),
    ...(hasNotes ? [notesOf(gate).join(" ")] : []),
  ]);
  const header = ["Gate", "Measure", "Expected", "Actual", ...(hasNotes ? ["Note"] : [])];
  const summary = counted(gates.length, "gate holds", "gates hold");
  const gist = firstFew(
    gates.map(({ name, standing }) => (standing === "tolerated" ? `${name} (tolerated)` : name)),
    NAMED_IN_GIST,
  );
  return [
    { kind: "fold", mark: "pass", summary, gist, blocks: detail.lines > 0 ? [{ kind: "table", header, rows }] : [] },
  ];
}
