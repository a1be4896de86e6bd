// Shortening a stack or a log, without losing what it is read for.

type Span = [start: number, end: number];

/** An error that names the one behind it. Python does so after it, in a sentence. */
const CAUSE = /Caused by:|\[cause\]|---> |^.{1,200}\n\n(?:The above exception|During handling of the above)/gm;

/** By their case and punctuation, so that `✓ handles errors` is none. A colour may come just before a word. */
const ERROR =
  /(?:ERROR|FATAL|FAIL(?:ED|URE)?|Error|Exception|Traceback)\b|(?:error|fatal|panic)\S{0,12}:|error [A-Z]+\d|panicked at|not ok |^E {3}|[✗✕✖]/gm;

export const namesAnError = (text: string): boolean => text.search(ERROR) >= 0;

/** Ours, and the one in the kept output of a check. */
const CUT = /\n?\[(?:… (\d+) characters cut …|evidence: (\d+) bytes of output were left out here)\]\n?/g;
const CUT_LENGTH = 40;

/** As far as a line is followed from a place in it. */
const REACH = 240;

/** How many characters the text says that it has lost. */
export const lengthCutFrom = (text: string): number =>
  [...text.matchAll(CUT)].reduce((sum, [, ours, kept]) => sum + Number(ours ?? kept), 0);

/**
 * At most `limit` characters: both ends, each "Caused by", and as many lines that name an error as fit. A line stands
 * for each stretch that was cut, and counts what an earlier cut took from that stretch too.
 */
export function withoutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const spans = tellingSpans(text, Math.floor(limit / 4), limit / 2);
  const used = spans.reduce((sum, [start, end]) => sum + end - start + CUT_LENGTH, CUT_LENGTH);
  const each = Math.floor((limit - used) / 2);
  const [head, tail] = [text.slice(0, each), text.slice(-each)];
  const [lastBreak, firstBreak] = [head.lastIndexOf("\n"), tail.indexOf("\n")];
  spans.push(
    [0, lastBreak > Math.max(each - REACH, 0) ? lastBreak : each],
    [text.length - each + (firstBreak < REACH ? firstBreak + 1 : 0), text.length],
  );
  return keeping(text, spans);
}

/** Those that are further than `margin` from both ends, the most telling first, until they fill the `room`. */
function tellingSpans(text: string, margin: number, room: number): Span[] {
  const isInMiddle = (at: number) => at > margin - 2 * REACH && at < text.length - margin + 2 * REACH;
  function* matching(pattern: RegExp, moreLines: number): Iterable<Span> {
    let done = 0;
    for (const { index, 0: found } of text.matchAll(pattern)) {
      if (index < done || !isInMiddle(index)) continue;
      const span = linesAround(text, index, index + found.length, moreLines);
      done = moreLines === 0 ? span[1] : linesAround(text, index, index, 0)[1];
      yield span;
    }
  }
  const spans: Span[] = [];
  let left = room;
  // The deepest cause is the last.
  for (const candidates of [[...matching(CAUSE, 0)].reverse(), matching(CAUSE, 2), matching(ERROR, 1)])
    for (const [start, end] of candidates) {
      if (end - start + CUT_LENGTH > left) break;
      left -= end - start + CUT_LENGTH;
      spans.push([start, end]);
    }
  return spans;
}

function linesAround(text: string, from: number, to: number, moreLines: number): Span {
  const before = text.slice(Math.max(from - REACH, 0), from);
  const [after = ""] = text.slice(to, to + REACH).split(CUT, 1);
  return [from - before.length + before.lastIndexOf("\n") + 1, to + after.split("\n", moreLines + 1).join("\n").length];
}

function keeping(text: string, spans: Span[]): string {
  const outsidePair = (at: number) => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);
  let [kept, done] = ["", 0];
  for (const [start = 0, end = 0] of spans.sort(([a], [b]) => a - b).map((span) => span.map(outsidePair))) {
    const gap = text.slice(done, start);
    const lost = gap.replace(CUT, "").length + lengthCutFrom(gap);
    kept += gap.length > CUT_LENGTH ? `\n[… ${lost} characters cut …]\n` : gap;
    kept += text.slice(Math.max(start, done), end);
    done = Math.max(done, end);
  }
  return kept;
}

/**
 * Which of these lines, none blank, to show if there is room for `count`: the first, or the last if it is negative. Up
 * to half of the room goes to the causes, the deepest first, and in a log, which is read from its end, to its errors.
 */
export function tellingLines(lines: readonly string[], count: number): Set<number> {
  const places = [...lines.keys()];
  const isCause = (at: number) => {
    const [before = "", line = "", after = ""] = [lines[at - 1], lines[at], lines[at + 1]];
    const found = `${line}\n\n${after}`.search(CAUSE);
    return (found >= 0 && found < line.length) || before.trim() === "Caused by:";
  };
  const errors = count < 0 ? places.filter((at) => namesAnError(lines[at] ?? "")) : [];
  const telling = new Set([...places.filter(isCause).reverse(), ...errors, ...errors.map((at) => at + 1)]);
  const room = Math.abs(count);
  const first = [...telling].filter((at) => at < lines.length).slice(0, Math.floor(room / 2));
  return new Set([...new Set([...first, ...(count < 0 ? places.reverse() : places)])].slice(0, room));
}
