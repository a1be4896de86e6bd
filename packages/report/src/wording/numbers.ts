import type { GateExplanation } from "@evidence/core/internal";

type Measure = Pick<GateExplanation, "type" | "unit">;

/** `value` × 10^`shift` with thousands separators. Done on the digits, as 0.07 * 100 is not 7. */
export function decimal(value: number, shift = 0): string {
  if (value === 0) return "0";
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const point = Number(exponent) + shift + 1;
  const sign = value < 0 ? "-" : "";
  if (Math.abs(point) > 21) return `${sign}${mantissa}e${point - 1}`;
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  const fraction = point > 0 ? digits.slice(point) : "0".repeat(-point) + digits;
  return `${sign}${whole.replace(/\B(?=(\d{3})+$)/g, ",")}${fraction && `.${fraction}`}`;
}

export const counted = (count: number, noun: string, many = `${noun}s`): string =>
  `${decimal(count)} ${count === 1 ? noun : many}`;

/** To `places` decimals, or to as many more as keep it on its own side of every bound. */
function roundedWithin(value: number, places: number, bounds: readonly number[]): number {
  for (let tried = Math.max(places, 0); tried <= 20; tried++) {
    const rounded = Number(value.toFixed(tried));
    if (bounds.every((bound) => Math.sign(rounded - bound) === Math.sign(value - bound))) return rounded;
  }
  return value;
}

function scaleOf(value: number, { type, unit }: Measure, isDifference: boolean): { shift: number; suffix: string } {
  const percent = isDifference ? " pp" : "%";
  if (type === "ratio") return { shift: 2, suffix: percent };
  if (type === "percentage") return { shift: 0, suffix: percent };
  if (type === "ms") return Math.abs(value) < 1000 ? { shift: 0, suffix: " ms" } : { shift: -3, suffix: " s" };
  if (type === "bytes") return { shift: 0, suffix: " B" };
  return { shift: 0, suffix: unit ? ` ${unit}` : "" };
}

/** What 100% is, or 0 for a value that is not a share. */
export function wholeOf({ type }: Measure): number {
  if (type === "ratio") return 1;
  return type === "percentage" ? 100 : 0;
}

/** A value with its unit. One that is among `bounds` is exact, and no other is rounded onto or past them. */
export function quantity(value: number, measure: Measure, bounds: readonly number[], isDifference = false): string {
  const { shift, suffix } = scaleOf(value, measure, isDifference);
  // Only 0 is shown as 0, and only all as 100%.
  const ends = [0, wholeOf(measure)];
  const rounded = roundedWithin(value, 2 + shift, [...bounds, ...ends]);
  return `${isDifference && rounded > 0 ? "+" : ""}${decimal(rounded, shift)}${suffix}`;
}

/** Rounded for reading, so never for a value that a gate compares. */
export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ""}`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

const RATIO = { type: "ratio", unit: null } as const;

export const share = (value: number): string => quantity(value, RATIO, []);

/** As in `-7.41 pp`. */
export const shareMoved = (now: number, before: number): string => quantity(now - before, RATIO, [], true);
