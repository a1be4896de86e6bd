import type { Judgement, Offenders } from "@evidence/core/internal";
import { MAX_ANNOTATION_LENGTH, MAX_ANNOTATIONS, MAX_TERMINAL_OFFENDERS } from "./limits";
import type { Output, RenderContext } from "./output";
import { approvalLines, howToApproveLines } from "./wording/approval";
import {
  comparisonOf,
  errorLines,
  type Gate,
  gatesOf,
  notesOf,
  noteworthy,
  type Standing,
  subjectOf,
  unmet,
} from "./wording/gates";
import { counted } from "./wording/numbers";
import { asidesOf, detailOf, firstOf, headingOf, reasonOf } from "./wording/offenders";
import { onForge, type PlacedOffender, placesOf } from "./wording/places";
import { changeOf, outcomesOf, overallResult, RESULT_WORDS } from "./wording/summary";
import { oneLine, present } from "./wording/text";
import { coveredBy, waiverLineOf, waiversOf } from "./wording/waivers";

const MESSAGE_LINES = 10;
const MAX_PATH_LENGTH = 4096;

const LEVELS = {
  errored: "error",
  fail: "error",
  review: "error",
  approved: "notice",
  warn: "warning",
  tolerated: "warning",
  pass: "notice",
} as const;

const TITLE_ENDINGS: Partial<Record<Standing, string>> = {
  tolerated: " tolerated",
  review: " needs review",
  approved: " approved",
};

interface Annotation {
  level: "error" | "warning" | "notice";
  title: string;
  lines: string[];
  file?: string;
  first?: number;
  last?: number;
}

/** Workflow commands. GitHub shows only a step's first few, so the gates come before their offenders. */
export const github = { name: "github", render } as const satisfies Output;

function render(judgements: readonly Judgement[], context: RenderContext = {}): string {
  const how = howToApproveLines(judgements, context);
  const annotations = judgements.flatMap(policyAnnotations);
  const { flaky } = context.overview ?? {};
  if (flaky?.total)
    annotations.push({ level: "warning", title: counted(flaky.total, "flaky test"), lines: bullets(flaky) });
  if (how.length > 0) annotations.unshift({ level: "notice", title: "Needs review", lines: how });
  let leftOut = 0;
  for (const place of onForge(placesOf(unmet(judgements.flatMap(gatesOf)).filter(isChecked)), context.checkout)) {
    const taken = annotations.filter(({ level }) => level === LEVELS[place.gate.standing]).length;
    if (taken < MAX_ANNOTATIONS) annotations.push(placeAnnotation(place));
    else leftOut++;
  }
  const lines = present([
    ...annotations.map(command),
    leftOut &&
      `${counted(leftOut, "more place")} not annotated: GitHub shows ${MAX_ANNOTATIONS} errors and ${MAX_ANNOTATIONS} warnings of a step.`,
    ...new Set(judgements.map(({ verdict }) => changeOf(verdict))),
    `${RESULT_WORDS[overallResult(judgements)]}  ${outcomesOf(judgements)}`,
  ]);
  return `${lines.join("\n")}\n`;
}

function policyAnnotations(judgement: Judgement): Annotation[] {
  const { policy, error } = judgement.verdict;
  const unjudged: Annotation = { level: "error", title: `${policy.id}: not judged`, lines: errorLines(error) };
  const approvals = approvalLines(judgement.verdict);
  const approved: Annotation = { level: "notice", title: `${policy.id}: approval`, lines: approvals };
  const gates = noteworthy(gatesOf(judgement));
  const stopped = gates.flatMap(({ id, stopped_by }) =>
    stopped_by ? oneLine(`${id}: ${stopped_by.join(", ")} did not pass`) : [],
  );
  const unchecked: Annotation = { level: "notice", title: `${policy.id}: not checked`, lines: stopped };
  return [
    ...(error ? [unjudged] : []),
    ...(approvals.length > 0 ? [approved] : []),
    ...gates.filter(isChecked).map((gate) => gateAnnotation(gate, policy.id)),
    ...(stopped.length > 0 ? [unchecked] : []),
    ...waiversOf(judgement).map(
      (waiver): Annotation => ({
        level: waiver.state === "expired" ? "warning" : "notice",
        title: `${policy.id}: waiver ${waiver.state}`,
        lines: [waiverLineOf(waiver), ...coveredBy(waiver, MAX_TERMINAL_OFFENDERS)],
      }),
    ),
  ];
}

const isChecked = ({ stopped_by }: Gate) => !stopped_by;

function bullets(offenders: Offenders): string[] {
  const { listed, rest } = firstOf(offenders, MAX_TERMINAL_OFFENDERS);
  return [...listed.map(headingOf), ...rest].map((line) => `• ${line}`);
}

function gateAnnotation(gate: Gate, policy: string): Annotation {
  const lines = [`${subjectOf(gate)}: ${comparisonOf(gate)}`, ...notesOf(gate), ...bullets(gate.offenders)];
  return {
    level: LEVELS[gate.standing],
    title: `${policy}: ${gate.id}${TITLE_ENDINGS[gate.standing] ?? ""}`,
    lines,
  };
}

function placeAnnotation({ offender, gate, file, first, last }: PlacedOffender): Annotation {
  const lines = present([
    offender.pointer && `at ${oneLine(offender.pointer)}`,
    ...reasonOf(offender, MESSAGE_LINES),
    ...detailOf(offender, MESSAGE_LINES),
    asidesOf(offender).join(", "),
    `Gate: ${oneLine(gate.id)}`,
  ]);
  return { level: LEVELS[gate.standing], title: offender.name, lines, file, first, last };
}

function command({ level, title, lines, file, first, last }: Annotation): string {
  const properties = present([
    file && `file=${encoded(oneLine(file, MAX_PATH_LENGTH), /[%:,]/g)}`,
    first && `line=${first}`,
    last !== first && `endLine=${last}`,
    `title=${encoded(oneLine(title), /[%:,]/g)}`,
  ]);
  return `::${level} ${properties.join(",")}::${messageOf(lines)}`;
}

const cutMark = (count: number) => `… ${counted(count, "line")} cut here, at GitHub's limit. The job summary has more.`;

/** Whole lines, which are within the limit even as they are written. */
function messageOf(lines: readonly string[]): string {
  const text = (some: readonly string[]) => encoded(some.join("\n"), /[%\n]/g);
  if (text(lines).length <= MAX_ANNOTATION_LENGTH) return text(lines);
  const over = lines.findIndex(
    (_, index) => text([...lines.slice(0, index + 1), cutMark(lines.length)]).length > MAX_ANNOTATION_LENGTH,
  );
  return text([...lines.slice(0, over), cutMark(lines.length - over)]);
}

const encoded = (text: string, special: RegExp) => text.replace(special, encodeURIComponent);
