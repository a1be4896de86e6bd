import { isFailing, sum } from "@evidence/core/internal";
import { MAX_CAUSES } from "../limits";
import type { Facts } from "../output";
import { byCause, type Cause } from "../wording/causes";
import { counted, decimal } from "../wording/numbers";
import { excerpt, inert } from "../wording/text";
import { plain } from "./content";
import { testLink } from "./links";
import { foldedList, foldedText } from "./lists";
import { h, type Markup, type Section } from "./markup";
import { addressOfList, labelledTitle, type Row } from "./row";

const TESTS_NAMED = 3;
const LINES_SHOWN = 4;

/** The failures that no waiver covers. Each row whose cause is listed is told so, for the list's filter. */
export function groupByCause(rows: readonly Row[], { failureNotes }: Facts): Cause<Row>[] {
  const notes = new Map([...failureNotes].map(([id, [first]]) => [inert(id), first]));
  const causes = byCause(rows.filter(isFailing), ({ id }) => {
    const { message = "", stack = "", ...others } = notes.get(id) ?? {};
    return { ...others, message: plain(message), stack: plain(stack) };
  });
  for (const [index, { members }] of causes.slice(0, MAX_CAUSES).entries())
    for (const row of members) row.cause = index;
  return causes;
}

export const NO_MESSAGE = "The report gives no message.";

export function causesSection(causes: readonly Cause<Row>[]): Section | undefined {
  if (causes.length === 0) return undefined;
  const testsOf = (some: readonly Cause<Row>[]) => sum(some.map(({ members }) => members.length));
  const others = causes.slice(MAX_CAUSES);
  const rest =
    others.length > 0 &&
    h`${counted(others.length, "more cause")}, of ${counted(testsOf(others), "test")}, are not listed here. <a href="#tests">The list of tests</a> has every failure.`;
  return {
    id: "failures",
    title: "Failures",
    count: testsOf(causes),
    aside: `${counted(testsOf(causes), "test")}, ${counted(causes.length, "cause")}`,
    body: h`<div class="card causes">${foldedList(causes.slice(0, MAX_CAUSES).map(causeItem), rest)}</div>`,
  };
}

function causeItem({ text, members }: Cause<Row>, index: number): Markup {
  const named = members
    .slice(0, TESTS_NAMED)
    .map(
      (row) =>
        h`<li>${testLink(row.id, labelledTitle(row))}${row.isNewFailure && h`<span class="badge">new</span>`}</li>`,
    );
  const all = h`<li><a href="${addressOfList({ cause: `${index + 1}` })}">All ${decimal(members.length)} tests</a></li>`;
  return h`<span class="chip failed">${counted(members.length, "test")}</span>
<div>${foldedText(text || NO_MESSAGE, excerpt(text, LINES_SHOWN).join("\n"))}<ul class="members">${named}${members.length > TESTS_NAMED && all}</ul></div>`;
}
