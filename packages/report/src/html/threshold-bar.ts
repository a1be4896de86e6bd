import { boundsOf, type Gate } from "../wording/gates";
import { h, type Markup, percent } from "./markup";

/** The allowed stretch, a tick at each bound and a dot at the actual value. The row says the same in words. */
export function thresholdBar(gate: Gate): Markup | undefined {
  const { actual } = gate;
  const bounds = boundsOf(gate);
  if (typeof actual !== "number" || bounds.length === 0) return undefined;
  const [low, high] = extentOf(gate, [actual, ...bounds]);
  const at = (value: number) => Math.min(1, Math.max(0, (value - low) / (high - low)));
  const [from, to] = allowedOf(gate, bounds);
  return h`<svg aria-hidden="true">
<rect class="track" y="7" width="100%" height="6" rx="3"/>
<rect class="allowed" y="7" x="${percent(at(from))}" width="${percent(at(to) - at(from))}" height="6"/>
${bounds.map((bound) => h`<line x1="${percent(at(bound))}" x2="${percent(at(bound))}" y1="1" y2="19"/>`)}
<circle cx="${percent(at(actual))}" cy="10" r="6"/>
</svg>`;
}

function allowedOf({ op }: Gate, [first = 0, second = first]: number[]): [number, number] {
  if (op === "min") return [first, Infinity];
  if (op === "max") return [-Infinity, first];
  return [first, op === "range" ? second : first];
}

function extentOf({ type, baseline }: Gate, values: number[]): [number, number] {
  const reach = 1.25 * values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  if (baseline !== undefined || values.some((value) => value < 0)) return [-reach, reach];
  const whole = type === "ratio" ? 1 : type === "percentage" ? 100 : 0;
  return [0, whole && values.every((value) => value <= whole) ? whole : reach];
}
