import { isTraceEvent, type TraceEvent } from "../generated/trace-event";
import { isRecord } from "../values";
import { VerifyError } from "./error";
import { linkHash } from "./events";

/** The events, if each follows the one before and the last is a result. Anyone can write such a chain. */
export function wholeChain(lines: readonly unknown[]): TraceEvent[] {
  if (lines.length === 0) throw new VerifyError("verify.empty_source", "the trace has no events");
  let previous: string | null = null;
  const events = lines.map((line, seq) => {
    previous = linkedHash(line, seq, previous);
    if (isTraceEvent(line)) return line;
    throw new VerifyError("verify.verdict_mismatch", `the event at seq ${seq} is of no known form`, { seq });
  });
  if (events.at(-1)?.event === "result") return events;
  const seq = events.length;
  throw new VerifyError("verify.incomplete_trace", `the trace ends before seq ${seq}, with no result`, { seq });
}

function linkedHash(line: unknown, seq: number, previous: string | null): string {
  const broken = (why: string) =>
    new VerifyError("verify.event_hash_mismatch", `the chain breaks at seq ${seq}: ${why}`, { seq });
  if (!isRecord(line)) throw broken("the line is not an event");
  const { hash, ...covered } = line;
  if (line.seq !== seq) throw broken("another event is in its place");
  if (typeof hash !== "string" || hash !== hashIfAny(previous, covered))
    throw broken("the event does not match its hash");
  return hash;
}

/** A number such as 1e999, or nesting without end, has no canonical form. */
function hashIfAny(previous: string | null, line: object): string | undefined {
  try {
    return linkHash(previous, line);
  } catch {
    return undefined;
  }
}
