// Why a test failed, at the bottom of its chain of errors, and which tests failed for one reason.
import { type FailureNote, groupedBy } from "@evidence/core/internal";
import { inert, present, valuesOf } from "./text";

/** What a failure record says. */
type Failure = Omit<FailureNote, "step" | "ordinal">;

export interface Cause<Member> {
  /** As the first member has it. It may have several lines, and is empty if the report says nothing. */
  text: string;
  members: Member[];
}

/**
 * How an error names the one behind it: the JVM, Playwright and Vitest; Node; .NET, xUnit and NUnit. An indented
 * `Caused by` belongs to a suppressed exception.
 */
const INNER_ERROR = /^Caused by: +(\S.*)|^ *\[cause\]: +(\w.*)|^(?:.* --->| *-{4,}>?) +([\w.]+ ?:.*)/gm;
/** Rust lists them under a heading, the deepest last. */
const RUST_CHAIN = /^Caused by:\n(?: +\d+: .*\n)* +(?:\d+: )?(\S.*)/m;
/** Python prints the deepest first. */
const PYTHON_CHAIN = /^(?:The above exception was the direct cause|During handling of the above exception)/m;
const PYTHON_ERROR = /^(?:E {3,})?([A-Za-z_][\w.]*(?:: .*)?)$/gm;
const FRAME = /^[ \t]+at \S/m;

/** What differs between two occurrences of one error: addresses, ids, times and ports that were picked at random. */
const INCIDENTAL =
  /0x[\da-f]{6,}|@[\da-f]{6,}|[\da-f]{8}-[\da-f-]{27}|\d\d:\d\d:\d\d[.\d]*|:\d{5}\b|\b\d[\d.]{0,12} ?ms\b/gi;

const lastCapture = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].at(-1)?.slice(1).find(Boolean);

function innermost(text: string): string | undefined {
  const chain = text.search(PYTHON_CHAIN);
  if (chain >= 0) return lastCapture(text.slice(0, chain), PYTHON_ERROR);
  return RUST_CHAIN.exec(text)?.[1] ?? lastCapture(text, INNER_ERROR);
}

/** The deepest error of a chain. An error that stands alone is its own cause, with the values that it compared. */
export function causeOf(failure: Failure): string {
  const { message = "", type = "", stack = "" } = failure;
  const [said, trace] = [inert(message).trim(), inert(stack)];
  const inner = innermost(trace) ?? innermost(said);
  if (inner) return inner.trim();
  const [own = ""] = (said || trace.trim() || inert(type)).split(FRAME);
  return present([own.trim(), ...valuesOf(failure, inert)]).join("\n");
}

/** The largest group first. Groups of one size, and their members, keep their order. */
export function byCause<Member>(members: readonly Member[], failureOf: (member: Member) => Failure): Cause<Member>[] {
  const causes = members.map((member) => ({ member, text: causeOf(failureOf(member)) }));
  return [...groupedBy(causes, ({ text }) => text.replace(INCIDENTAL, "…"))]
    .map((group) => ({ text: group[0].text, members: group.map(({ member }) => member) }))
    .sort((a, b) => b.members.length - a.members.length);
}
