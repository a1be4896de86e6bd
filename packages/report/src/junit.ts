import type { Judgement } from "@evidence/core/internal";
import type { Output, RenderContext } from "./output";
import { approvalLines, howToApproveLines } from "./wording/approval";
import { comparisonOf, errorLines, type Gate, gatesOf, notesOf, type Standing, subjectOf } from "./wording/gates";
import { firstOf, flakyIn, headingOf, offenderLines } from "./wording/offenders";
import { changeOf } from "./wording/summary";
import { oneLine, present } from "./wording/text";
import { waiverLines, waiversOf } from "./wording/waivers";
import { type JunitCase, type JunitSuite, junitText } from "./wording/xml";

const MESSAGE_LINES = 10;
const LISTED = 100;

/** A warning or an approved gate does not block, so it is a case that passes and has output. A tolerated check neither passed nor blocks. */
const OUTCOMES = {
  pass: "system-out",
  warn: "system-out",
  approved: "system-out",
  review: "failure",
  tolerated: "skipped",
  fail: "failure",
  errored: "error",
} as const;

const PREFIXES: Partial<Record<Standing, string>> = {
  review: "needs review: ",
  approved: "approved: ",
  warn: "warning: ",
  tolerated: "tolerated: ",
};

/** One suite for each policy, and one case for each gate. */
export const junit = {
  name: "junit",
  render(judgements: readonly Judgement[], context: RenderContext = {}) {
    const howToApprove = howToApproveLines(judgements, context);
    return junitText(
      "evidence",
      judgements.map((judgement) => suiteOf(judgement, howToApprove)),
    );
  },
} as const satisfies Output;

function casesOf(judgement: Judgement, howToApprove: string[]): JunitCase[] {
  const { error } = judgement.verdict;
  const cases = gatesOf(judgement).map((gate) => gateCase(gate, howToApprove));
  if (!error) return cases;
  // With no case that went wrong, a CI server would show the run as green.
  return [
    { name: "verdict", outcome: "error", type: error.code, message: error.message, lines: errorLines(error) },
    ...cases,
  ];
}

function gateCase(gate: Gate, howToApprove: string[]): JunitCase {
  const { listed, rest } = firstOf(gate.offenders, LISTED);
  const comparison = `${PREFIXES[gate.standing] ?? ""}${subjectOf(gate)}: ${comparisonOf(gate)}`;
  const offenders = [...listed.flatMap((offender) => offenderLines(offender, MESSAGE_LINES)), ...rest];
  const stopped = gate.stopped_by && oneLine(`not checked, as ${gate.stopped_by.join(", ")} did not pass`);
  return {
    name: gate.id,
    outcome: OUTCOMES[gate.standing],
    type: gate.error?.code ?? gate.op,
    message: stopped ?? gate.error?.message ?? comparison,
    lines: [stopped ?? comparison, ...notesOf(gate), ...offenders, ...(gate.status === "review" ? howToApprove : [])],
  };
}

function suiteOf(judgement: Judgement, howToApprove: string[]): JunitSuite {
  const { policy, result, evaluated_at } = judgement.verdict;
  const waivers = waiversOf(judgement).flatMap((waiver) => waiverLines(waiver, LISTED));
  const flakyLines = flakyIn([judgement]).map((test) => `Flaky: ${headingOf(test)}`);
  return {
    name: policy.id,
    cases: casesOf(judgement, howToApprove),
    // The JUnit schema's timestamp has no fraction and no zone.
    timestamp: evaluated_at.slice(0, 19),
    properties: { "evidence.policy": policy.id, "evidence.result": result },
    output: present([changeOf(judgement.verdict), ...flakyLines, ...waivers, ...approvalLines(judgement.verdict)]),
  };
}
