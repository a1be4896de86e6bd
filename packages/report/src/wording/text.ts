import { clip, lengthCutFrom, printable, spelledOut, tellingLines } from "@evidence/core/internal";
import { MAX_LINE_LENGTH } from "../limits";
import { counted } from "./numbers";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const COLOR_CODES = /\u001b\[[\d;]*m/g;

const NOT_CHARACTERS = /[\p{Cs}\ufffe\uffff]/gu;

/** Text that neither a terminal nor a CI runner obeys, and that XML can hold. A runner's colours are dropped. */
export const inert = (text: string): string =>
  printable(text.replace(COLOR_CODES, "").replaceAll("\r\n", "\n")).replace(NOT_CHARACTERS, spelledOut);

/** A judgement keeps 1,000 characters of a message, and does not say how many there were. */
export const wasClipped = (text: string): boolean => text.length > 990 && text.endsWith("…");

const COUNT = /… \((at least )?([\d,]+) more characters\)$/;
const COUNT_LENGTH = 40;

/** At most `limit` characters, with the number of the others. That takes in what an earlier cut counted. */
function cutLine(line: string, limit: number, hasMore = wasClipped(line)): string {
  if (line.length <= limit) return line;
  const [mark = "", atLeast = hasMore ? "at least " : "", earlier = "0"] = COUNT.exec(line) ?? [];
  const kept = clip(line, limit - COUNT_LENGTH);
  const lost = line.length - mark.length - (kept.length - 1) + Number(earlier.replaceAll(",", ""));
  return `${kept} (${atLeast}${counted(lost, "more character")})`;
}

export const oneLine = (text: string, limit = MAX_LINE_LENGTH): string =>
  cutLine(
    inert(text)
      .replace(/\s{2,}|[^\S ]/g, " ")
      .trim(),
    limit,
    wasClipped(text),
  );

export const isCutMark = (line: string): boolean => /^\[(… .* cut …|evidence: .* left out here)\]$/.test(line);

const isEarlierCut = (line: string) => isCutMark(line) && lengthCutFrom(line) > 0;

/** Stands for these lines, and for what any mark among them stood for. */
function cutMark(lines: readonly string[], hasMore: boolean): string[] {
  const [own, earlier] = [lines.filter((line) => !isEarlierCut(line)).length, lengthCutFrom(lines.join("\n"))];
  const amounts = present([own && counted(own, "line"), earlier && counted(earlier, "character")]).join(" and ");
  if (hasMore) return [`[… ${amounts ? `at least ${amounts}` : "all past 1,000 characters"} cut …]`];
  return amounts ? [`[… ${amounts} cut …]`] : [];
}

/**
 * The first `count` lines that are not blank, or the last if it is negative, but for those that give way to a cause or
 * an error. A mark counts each stretch that was cut.
 */
export function excerpt(text: string, count: number): string[] {
  const lines = inert(text)
    .split("\n")
    .filter((line) => line.trim() !== "");
  const hasMore = wasClipped(text);
  const kept: string[] = [];
  let next = 0;
  for (const at of [...tellingLines(lines, count)].sort((a, b) => a - b)) {
    const line = lines[at] ?? "";
    if (isEarlierCut(line)) continue;
    const shown = cutLine(line, MAX_LINE_LENGTH, hasMore && at === lines.length - 1);
    kept.push(...cutMark(lines.slice(next, at), false), shown);
    next = at + 1;
  }
  const isCounted = next === lines.length && COUNT.test(kept.at(-1) ?? "");
  return [...kept, ...cutMark(lines.slice(next), hasMore && !isCounted)];
}

/** For HTML and XML, in content or in a quoted attribute. */
export const escapeMarkup = (text: string): string =>
  inert(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");

export const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export type Optional<T> = T | false | 0 | "" | null | undefined;

/** Drops the parts that a condition left out. */
export const present = <T = string>(parts: readonly Optional<T>[]): T[] => parts.filter(Boolean) as T[];

/** The two values that a test compared, one under the other. */
export const valuesOf = (
  { expected, actual }: { expected?: string; actual?: string },
  show = (text: string) => text,
): string[] =>
  present([
    expected !== undefined && `expected: ${show(expected)}`,
    actual !== undefined && `actual:   ${show(actual)}`,
  ]);
