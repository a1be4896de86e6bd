import type { LineRange, Offender, Offenders } from "../base/generated/judgement";
import { withoutMiddle } from "../base/shorten";
import { isFailing, labelledTitleOf, placeOf } from "../base/tests";
import { clip } from "../base/text";
import type { Blamed, Part } from "./metric";
import type { Test, WaivedRun } from "./waived-run";

const MOST_LISTED = 100;
const MOST_FAILURES = 10_000;
const LONGEST_TEXT = 1000;
const LONGEST_DETAIL = 4000;

const shortened = (key: string, text: string) =>
  key === "detail" ? withoutMiddle(text, LONGEST_DETAIL) : clip(text, LONGEST_TEXT);

/** Describes only those that are listed, and bounds their text, so that a judgement does not grow with the run. */
export function offendersOf<T>(items: readonly T[], describe: (item: T) => Offender, total = items.length): Offenders {
  const bounded = (offender: Offender) =>
    Object.fromEntries(
      Object.entries(offender)
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => [key, typeof value === "string" ? shortened(key, value) : value]),
    ) as unknown as Offender;
  return { total, listed: items.slice(0, MOST_LISTED).map((item) => bounded(describe(item))) };
}

export const namedTest = (test: Test, message?: string): Offender => ({
  kind: "test",
  id: test.id,
  name: labelledTitleOf(test),
  message,
  ...placeOf(test),
});

const textOrNothing = (value: unknown) => (typeof value === "string" ? value : undefined);

/** A report may give as the message only the line that leads in to the values, as Mocha's XML does. */
function wholeMessage(message: string | undefined, stack = ""): string | undefined {
  if (!message?.endsWith(":") || !stack.startsWith(message)) return message;
  return stack.split(/\n(?:[ \t]+at |[\w.]*Error\b)/, 1)[0]?.trim();
}

/** The test with what went wrong in it: from its first failure record, else from its first failing step. */
function failingTest(test: Test, { facts }: WaivedRun): Offender {
  const [note] = facts.failureNotes.get(test.id) ?? [];
  const step = test.steps.find(isFailing);
  return {
    ...namedTest(
      test,
      wholeMessage(note?.message, note?.stack) ?? note?.type ?? (step && `step \`${step.id}\`: ${step.status}`),
    ),
    expected: note?.expected ?? textOrNothing(step?.expected),
    actual: note?.actual ?? textOrNothing(step?.actual),
    detail: note?.stack,
  };
}

export function testOffenders(tests: readonly Test[], run: WaivedRun): Blamed {
  const describe = (test: Test) => failingTest(test, run);
  const hasMore = tests.length > MOST_LISTED && tests.some(isFailing);
  return {
    ...offendersOf(tests, describe),
    allFailures: hasMore ? () => tests.slice(0, MOST_FAILURES).map(describe) : undefined,
  };
}

/** What a judgement keeps of them. */
export const listedOf = ({ total, listed }: Blamed = { total: 0, listed: [] }): Offenders => ({ total, listed });

export const testPart = (test: Test, value: number, run: WaivedRun): Part => ({
  key: run.isBaseline ? test.id : run.baseline?.tests.before.get(test.id)?.id,
  value,
  describe: () => failingTest(test, run),
});

/** Ascending line numbers as ranges, with the first as the offender's line. */
export function placeOfLines(lines: readonly number[]): Pick<Offender, "line" | "ranges" | "more_lines"> {
  const ranges: LineRange[] = [];
  let more = 0;
  for (const line of lines) {
    const previous = ranges.at(-1);
    if (previous?.last === line - 1) previous.last = line;
    else if (ranges.length < MOST_LISTED) ranges.push({ first: line, last: line });
    else more++;
  }
  return lines.length > 0 ? { line: lines[0], ranges, ...(more > 0 && { more_lines: more }) } : {};
}
