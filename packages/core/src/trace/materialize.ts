import { isTraceEvent, type TraceEvent } from "../base/generated/trace-event";
import type { GateVerdict, Verdict, WaiverVerdict } from "../base/generated/verdict";
import type { Path } from "../base/shape";
import type { Traced } from "../base/traced";
import { isRecord } from "../base/values";
import { assembleVerdict } from "../judge/verdict";
import { differenceText, firstDifference } from "./difference";
import { VerifyError } from "./error";
import { linkHash, traceOf } from "./events";

/**
 * The verdict that a trace's events, each parsed from its line, add up to. Throws a `VerifyError` if they are cut,
 * reordered or edited. That shows accidents, not authorship: anyone can compute the hashes again.
 */
export const materialize = (events: Iterable<unknown>): Verdict => openTrace([...events]).verdict;

export function openTrace(lines: readonly unknown[]): Traced & { events: TraceEvent[] } {
  const events = wholeChain(lines);
  const traced = gathered(events);
  // Only the one trace of that judgement will do: nothing out of place, repeated or left over.
  requireSameEvents(events, traceOf(traced), "the other events imply");
  return { ...traced, events };
}

export function requireSameEvents(
  recorded: readonly TraceEvent[],
  derived: readonly TraceEvent[],
  source: string,
  isIgnored?: (path: Path) => boolean,
): void {
  for (let seq = 0; seq < Math.max(recorded.length, derived.length); seq++) {
    const difference = firstDifference(recorded[seq] ?? {}, derived[seq] ?? {}, isIgnored);
    if (difference)
      throw new VerifyError("verify.verdict_mismatch", `at seq ${seq}, ${differenceText(difference, source)}`, { seq });
  }
}

function gathered(events: readonly TraceEvent[]): Traced {
  const [first, last] = [events[0], events.at(-1)];
  if (first?.event !== "inputs" || last?.event !== "result") throw outOfPlace(0);
  const { format: _, ...inputs } = first.data;
  const waivers = events.flatMap((event): WaiverVerdict[] =>
    event.event === "waiver" ? [{ ...event.data, state: event.outcome }] : [],
  );
  const gates = events.flatMap(({ event, seq }) => (event === "scope" ? [gateFrom(seq, events)] : []));
  const head = { ...inputs, error: last.data.error, waivers: waivers.length > 0 ? waivers : undefined };
  const verdicts = gates.map(({ verdict }) => verdict);
  return { verdict: assembleVerdict(head, verdicts), gates };
}

function gateFrom(seq: number, events: readonly TraceEvent[]) {
  const [opening, ...following] = events.slice(seq, seq + 4);
  const offenders = following[0]?.event === "offenders" ? following[0].data.offenders : undefined;
  const [measurement, decision] = following.slice(offenders ? 1 : 0);
  if (opening?.event !== "scope" || measurement?.event !== "measurement" || decision?.event !== "decision")
    throw outOfPlace(seq);
  const { gate: _, ...fields } = { ...measurement.data, ...decision.data };
  const verdict: GateVerdict = { id: opening.data.gate, ...fields, status: decision.outcome };
  return { verdict, scope: opening.data.scope, offenders: offenders ?? { total: 0, listed: [] } };
}

const outOfPlace = (seq: number) =>
  new VerifyError("verify.verdict_mismatch", `from seq ${seq}, the events are not in the order of a judging`, { seq });

/** The events, if each follows the one before and the last is a result. Anyone can write such a chain. */
function wholeChain(lines: readonly unknown[]): TraceEvent[] {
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
