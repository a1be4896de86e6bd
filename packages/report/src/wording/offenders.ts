import { type Offender as JudgedOffender, type Judgement, type Offenders, shortId } from "@evidence/core/internal";
import { MAX_RANGES } from "../limits";
import { counted, decimal } from "./numbers";
import { type Spot, spotText } from "./spots";
import { excerpt, indented, isCutMark, oneLine, present, valuesOf } from "./text";

export interface Offender extends JudgedOffender {
  /** Its `before` and `after` in the gate's unit, as in `80% → 79%`. */
  movement?: string;
}

export const rangesOf = ({ line, ranges }: Offender): Spot["ranges"] =>
  ranges?.length || !line ? (ranges ?? []) : [{ first: line, last: line }];

const withLines = (file: string, offender: Offender, limit: number) =>
  spotText({ file, ranges: rangesOf(offender), more: offender.more_lines }, limit);

/** A file is named with its lines: `src/cart.ts:12-15, 40`. */
export const nameOf = (offender: Offender, ranges = MAX_RANGES): string =>
  offender.file === offender.name ? withLines(offender.name, offender, ranges) : shortName(offender.name);

/** A long name keeps the labels at its end, which may be all that tells it from the next. */
export function shortName(name: string): string {
  const labels = /^ \[[^=]+=.*\]$/.exec(name.slice(name.lastIndexOf(" [")))?.[0];
  return labels ? `${oneLine(name.slice(0, -labels.length))} ${oneLine(labels)}` : oneLine(name);
}

/** `file:line` and the place in the data, unless the name says it. */
export function locationOf(offender: Offender): string {
  const { name, file, pointer } = offender;
  const place = file && file !== name && withLines(file, offender, MAX_RANGES);
  return present([place, pointer && `at ${oneLine(pointer)}`]).join(" ");
}

/** What the history knows of a failing test. */
export function flakinessOf(offender: Pick<Offender, "known_flaky" | "failing_since">): string | undefined {
  const { known_flaky: flaky, failing_since: since } = offender;
  if (since) return `failing since ${oneLine(shortId(since.commit))} (${counted(since.commits, "commit")})`;
  return flaky && `known to be flaky: ${decimal(flaky.flaky_commits)} of ${counted(flaky.commits, "commit")}`;
}

/** A finding's level, how its value moved against the baseline, and whether it is a flake. */
export const asidesOf = (offender: Offender): string[] =>
  present([offender.level, offender.movement, flakinessOf(offender)]);

export const flakyIn = (judgements: readonly Judgement[]): Offender[] =>
  (judgements[0]?.verdict.flaky ?? []).map((test) => ({ kind: "test", ...test }));

export const headingOf = (offender: Offender): string =>
  present([nameOf(offender), locationOf(offender), ...asidesOf(offender)]).join("  ");

/** Why it offends: at most `lines` of its message, and the values that it compared. */
export const reasonOf = (offender: Offender, lines: number): string[] =>
  present([
    ...excerpt(offender.message ?? "", lines),
    ...valuesOf(offender, oneLine),
    offender.command && `command: ${oneLine(offender.command)}`,
  ]);

const WHOLE_LOG = "(The pack has the log, under checks/. `--report html=<file>` shows it.)";

/** A stack trace is read from its start, and a command's output from its end. */
export function detailOf({ kind, detail = "" }: Offender, lines: number): string[] {
  if (kind !== "check") return excerpt(detail, lines);
  const log = excerpt(detail, -lines);
  return log.some(isCutMark) ? [...log, WHOLE_LOG] : log;
}

/** An offender in plain text, with at most `lines` of its message and of its detail. */
export const offenderLines = (offender: Offender, lines: number): string[] => [
  headingOf(offender),
  ...indented([...reasonOf(offender, lines), ...detailOf(offender, lines)]),
];

/** `and 12 more`, if there are more than `shown`. */
export function remainder(total: number, shown: number): string[] {
  if (total <= shown) return [];
  return [shown > 0 ? `and ${decimal(total - shown)} more` : `${decimal(total)} not listed`];
}

export interface ShortList {
  listed: Offender[];
  /** Stands for those that are not listed. */
  rest: string[];
}

export function firstOf({ total, listed }: Offenders, limit: number): ShortList {
  return { listed: listed.slice(0, limit), rest: remainder(total, Math.min(limit, listed.length)) };
}

/** Several gates often fail on the same tests. Gives each gate its offenders, or the gate that listed just those. */
export function withShortLists<Gate extends { id: string; offenders: Offenders }>(
  gates: readonly Gate[],
  limit: number,
): (Gate & ShortList)[] {
  const listedBy = new Map<string, string>();
  return gates.map((gate) => {
    const key = JSON.stringify(gate.offenders);
    const earlier = listedBy.get(key);
    const { total, listed } = gate.offenders;
    if (earlier) {
      const kind = listed[0]?.kind ?? "offender";
      return { ...gate, listed: [], rest: [`the same ${total === 1 ? kind : counted(total, kind)} as ${earlier}`] };
    }
    if (total > 0 && limit > 0) listedBy.set(key, oneLine(gate.id));
    return { ...gate, ...firstOf(gate.offenders, limit) };
  });
}
