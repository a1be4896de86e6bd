import { type Judgement, mustHold } from "@evidence/core/internal";
import {
  actualOf,
  boundsOf,
  errorLines,
  expectedOf,
  type Gate,
  gatesOf,
  movementOf,
  notesOf,
  scopeOf,
  statusWordOf,
  subjectOf,
  uncheckedOf,
  worstFirst,
} from "../wording/gates";
import { counted, wholeOf } from "../wording/numbers";
import { type ShortList, withShortLists } from "../wording/offenders";
import { changeOf, outcomeOf } from "../wording/summary";
import { inert, oneLine, present } from "../wording/text";
import type { Ending } from "./checks";
import { h, type Markup, note, percent, type Section } from "./markup";
import type { OffenderLists } from "./offenders";

const TRUST_WORDS = {
  recomputed: "Recomputed from the evidence",
  file: "Read from a file in the pack",
  stored: "Stored by the producer, and taken on trust",
};

/** What there is to show inside a gate. */
interface Contents {
  lists: OffenderLists;
  /** By the id of its gate, how a check ended. */
  endings: ReadonlyMap<string, Ending>;
}

const MOST_NOTED_PASSES = 3;

const COLUMNS = h`<div class="columns" aria-hidden="true"><span>Gate</span><span>Expected</span><span>Actual</span></div>`;

export function gatesSection(judgements: readonly Judgement[], contents: Contents): Section {
  const [only] = judgements.length === 1 ? judgements : [];
  return {
    id: "gates",
    title: "Gates",
    aside: only && changeOf(only.verdict),
    body: judgements.map((judgement) => {
      const { verdict } = judgement;
      const aside = present([outcomeOf(judgement), changeOf(verdict)]).join(" · ");
      return h`${!only && h`<h3>${verdict.policy.id} <span class="muted">${aside}</span></h3>`}
${verdict.error && h`<div class="card padded errored">${note(errorLines(verdict.error))}</div>`}
${gateTable(judgement, contents)}`;
    }),
  };
}

/** The gates that hold, and have nothing to say, are one folded line. */
function gateTable(judgement: Judgement, contents: Contents): Markup | undefined {
  const gates = withShortLists(worstFirst(gatesOf(judgement)), Infinity);
  if (gates.length === 0) return undefined;
  const passed = gates.filter(({ standing }) => standing === "pass");
  const silent = passed.filter((gate) => notesOf(gate).length === 0);
  // In a monorepo, each of hundreds of checks may say that it was carried.
  const quiet = passed.length - silent.length > MOST_NOTED_PASSES ? passed : silent;
  const isQuiet = new Set(quiet);
  // What there is to fix comes before what it stopped.
  const others = gates
    .filter((gate) => !isQuiet.has(gate))
    .sort((a, b) => Number(!!a.stopped_by) - Number(!!b.stopped_by));
  const rows = (some: typeof gates) => some.map((gate) => gateRow(gate, judgement.verdict.policy.id, contents));
  const folded = h`<details class="group pass"><summary><b>${counted(quiet.length, "gate")} passed</b> <span class="muted">${quiet.map(({ id }) => id).join(", ")}</span></summary>
${others.length === 0 && COLUMNS}${rows(quiet)}</details>`;
  return h`<div class="card gates">${others.length > 0 && COLUMNS}${rows(others)}${quiet.length > 0 && folded}</div>`;
}

function gateRow(gate: Gate & ShortList, policy: string, { lists, endings }: Contents): Markup {
  const address = ["gate", policy, gate.id].map((part) => encodeURIComponent(inert(part))).join("/");
  const { standing, stored, trust, stopped_by } = gate;
  const scope = scopeOf(gate);
  const basis = present([
    scope && `Scope: ${scope}`,
    ...uncheckedOf(gate),
    trust && TRUST_WORDS[trust],
    stored !== null && `The pack stores ${oneLine(String(stored))}`,
    !mustHold(gate) && "Does not block",
  ]);
  const ending = endings.get(gate.id);
  const isListedAbove = gate.listed.length === 0 && gate.offenders.total > 0;
  const offenders = isListedAbove ? h`<p class="muted small">${gate.rest}</p>` : lists.list(gate.offenders);
  const notes = notesOf(gate);
  // The failures have a section of their own.
  const isToldElsewhere = notes.length === 0 && lists.areFailures(gate.offenders);
  const isOpen =
    standing === "pass"
      ? notes.length > 0
      : !isToldElsewhere && !stopped_by && standing !== "warn" && standing !== "tolerated";
  return h`<details id="${address}" class="row gate ${stopped_by ? "none" : standing}" ${isOpen && "open"}>
<summary>
<span class="chip">${stopped_by ? "stopped" : statusWordOf(gate)}</span>
<span class="name"><b>${gate.id}</b>${subjectOf(gate) !== gate.id && h`<code class="muted">${subjectOf(gate)}</code>`}</span>
${thresholdBar(gate)}
<span class="value"><span class="label">Expected </span>${expectedOf(gate)}</span>
<span class="value"><span class="label">Actual </span><b>${actualOf(gate)}</b><small>${stopped_by ? `stopped by ${oneLine(stopped_by.join(", "))}` : movementOf(gate)}</small></span>
</summary>
<div class="body">${note(notes)}${(!ending || ending.namesOffenders) && offenders}${ending?.markup}
<p class="muted small">${basis.map((fact) => `${fact} · `)}<a href="#${address}">Link to this gate</a></p></div>
</details>`;
}

/** The allowed stretch, a tick at each bound and a dot at the actual value. The row says the same in words. */
function thresholdBar(gate: Gate): Markup | undefined {
  const { actual } = gate;
  const bounds = boundsOf(gate);
  if (typeof actual !== "number" || bounds.length === 0) return undefined;
  // Against a bound of 0 there is no scale, and 1 would look like 1,000.
  if (bounds.every((bound) => bound === 0)) return undefined;
  const [low, high] = extentOf(gate, [actual, ...bounds]);
  const at = (value: number) => Math.min(1, Math.max(0, (value - low) / (high - low)));
  const [from, to] = allowedOf(gate, bounds);
  return h`<span class="bar"><svg aria-hidden="true">
<rect class="track" y="7" width="100%" height="6" rx="3"/>
<rect class="allowed" y="7" x="${percent(at(from))}" width="${percent(at(to) - at(from))}" height="6"/>
${bounds.map((bound) => h`<line x1="${percent(at(bound))}" x2="${percent(at(bound))}" y1="1" y2="19"/>`)}
<circle cx="${percent(at(actual))}" cy="10" r="6"/>
</svg></span>`;
}

function allowedOf({ op }: Gate, [first = 0, second = first]: number[]): [number, number] {
  if (op === "min") return [first, Infinity];
  if (op === "max") return [-Infinity, first];
  return [first, op === "range" ? second : first];
}

function extentOf(gate: Gate, values: number[]): [number, number] {
  const reach = 1.25 * values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  if (gate.baseline !== undefined || values.some((value) => value < 0)) return [-reach, reach];
  const whole = wholeOf(gate);
  return [0, whole && values.every((value) => value <= whole) ? whole : reach];
}
