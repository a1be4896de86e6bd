// Offenders as lists. Tests that fail for one cause are listed together.
import type { TestEdit } from "../output";
import { byCause, type Cause } from "../wording/causes";
import { counted } from "../wording/numbers";
import { asidesOf, detailOf, type Offender, rangesOf, shortName } from "../wording/offenders";
import type { PathRoot } from "../wording/spots";
import { excerpt, isCutMark, oneLine, present, valuesOf } from "../wording/text";
import { type Block, type Detail, firstAndFolded, type Item, type Line, lines, list, quote, type Span } from "./blocks";

const TESTS_OF_A_CAUSE = 3;
const EDITS = 3;

export interface Listed {
  total: number;
  listed: readonly Offender[];
}

/** Its name, its place, and what else is known of it. */
export function lineOf(offender: Offender, root: PathRoot): Line {
  const { name, file, pointer } = offender;
  return present<Span>([
    file !== name && { code: shortName(name) },
    file && { spot: { file, ranges: rangesOf(offender), more: offender.more_lines, root } },
    pointer && { code: `at ${oneLine(pointer)}` },
    ...asidesOf(offender),
    // As code, which notifies nobody.
    offender.owners?.length && { code: oneLine(offender.owners.join(" ")) },
  ]);
}

function itemOf(offender: Offender, root: PathRoot, detail: Detail): Item {
  const line = lineOf(offender, root);
  if (detail.lines === 0 || root === "baseline") return { line };
  const said = excerpt(offender.message ?? "", detail.lines);
  const isShort = said.length === 1;
  return {
    line: [...line, ...(isShort ? said.map((text) => oneLine(text)) : [])],
    blocks: quote([...(isShort ? [] : said), ...valuesOf(offender, oneLine)]),
  };
}

export const offenderList = ({ total, listed }: Listed, root: PathRoot, detail: Detail): Block[] =>
  firstAndFolded(listed, detail, (some) => list(some.map((offender) => itemOf(offender, root, detail))), total);

/** Why a command failed, and the end of what it printed. */
export const commandOutput = (offender: Offender, detail: Detail): Block[] =>
  detail.lines === 0
    ? []
    : quote(present([offender.command && `$ ${oneLine(offender.command)}`, ...detailOf(offender, 2 * detail.lines)]));

export function failureList({ total, listed }: Listed, root: PathRoot, detail: Detail): Block[] {
  const causes = byCause(listed, (offender) => ({ ...offender, stack: offender.detail })).flatMap((cause) =>
    cause.text === "" ? cause.members.map((member) => ({ text: "", members: [member] })) : cause,
  );
  causes.sort((a, b) => b.members.length - a.members.length);
  const items = (some: Cause<Offender>[]) => list(some.map((cause) => causeItem(cause, root, detail)));
  return firstAndFolded(causes, detail, items, total, ({ members }) => members.length);
}

function causeItem({ text, members }: Cause<Offender>, root: PathRoot, detail: Detail): Item {
  const cause = detail.lines > 0 ? excerpt(text, detail.lines) : [];
  const [only] = members;
  if (only && members.length === 1) {
    const [said] = excerpt(only.message ?? "", 1);
    const isDeeper = said && cause.length > 0 && !said.includes(cause[0]?.replace(/….*/, "").trim() ?? "");
    return { line: lineOf(only, root), blocks: quote(isDeeper ? [said, `Caused by: ${cause.join(" ")}`] : cause) };
  }
  const room = { shown: Math.min(TESTS_OF_A_CAUSE, detail.shown), folded: detail.folded };
  const tests = firstAndFolded(members, room, (some) => list(some.map((test) => ({ line: lineOf(test, root) }))));
  return { line: [{ label: `${counted(members.length, "test")}, one cause` }], blocks: [...quote(cause), ...tests] };
}

/** Each as a diff, under its place. */
export function editList(edits: readonly TestEdit[], detail: Detail): Block[] {
  const blocksOf = ({ file, line, before, after }: TestEdit): Block[] => {
    const sides = [before, after].map((text) => excerpt(text, detail.lines));
    const indents = sides.flat().flatMap((text) => (isCutMark(text) ? [] : text.search(/\S/)));
    const marked = (sign: string, side: string[] = []) =>
      side.map((text) => `${sign} ${text.replace(/^\s*/, (space) => space.slice(Math.min(...indents)))}`);
    return [
      ...lines([
        { label: "Old and new form:" },
        { spot: { file, ranges: [{ first: line, last: line }], root: "run" } },
      ]),
      ...quote([...marked("-", sides[0]), ...marked("+", sides[1])], "diff"),
    ];
  };
  const room = { shown: Math.min(EDITS, detail.shown), folded: detail.folded };
  return detail.lines === 0 ? [] : firstAndFolded(edits, room, (some) => some.flatMap(blocksOf));
}
