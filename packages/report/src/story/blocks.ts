// What the story is made of. The comment and the terminal each print these, and decide nothing else.
import { sum } from "@evidence/core/internal";
import type { Standing } from "../wording/gates";
import { decimal } from "../wording/numbers";
import type { Spot } from "../wording/spots";
import { type Optional, present } from "../wording/text";

/** A string is prose, in which code is in backticks. Every text is one inert line, and only a `label` is surely ours. */
export type Span = string | { code: string } | { label: string } | { spot: Spot } | { url: string; text: string };

export type Line = Span[];

export type Mark = Standing | "stopped" | "note";

export interface Item {
  line: Line;
  blocks?: Block[];
}

export type Block =
  | { kind: "heading"; mark: Mark; name?: string; line: Line }
  | { kind: "lines"; lines: Line[] }
  /** Output or source, shown as it is. A `command` is for the reader to copy. */
  | { kind: "quote"; lines: string[]; language?: "diff" | "command" }
  | { kind: "list"; items: Item[] }
  | { kind: "table"; header: string[]; rows: Span[][] }
  /** `summary` is ours. Where nothing can be folded, `gist` stands for the blocks. */
  | { kind: "fold"; mark?: Mark; summary: string; gist?: string; blocks: Block[] };

export type Section = Block[];

/** How much is told. */
export interface Detail {
  /** Of each list, the entries that are shown, and how many more are folded away. */
  shown: number;
  folded: number;
  /** Of each message. With none, nothing is quoted. */
  lines: number;
  /** Of the gates that do not hold: how many are shown before the rest are folded. */
  gates: number;
  /** The rows of one screen. A taller story shows fewer entries of each list. */
  rows?: number;
  /** Only what it takes to name each such gate. */
  isBare?: boolean;
}

/** About how many rows they take, with every fold closed. */
export const heightOf = (blocks: readonly Block[] = []): number =>
  sum(
    blocks.map((block) => {
      if (block.kind === "list") return sum(block.items.map((item) => 1 + heightOf(item.blocks)));
      if (block.kind === "table") return 1 + block.rows.length;
      return "lines" in block ? block.lines.length : 1;
    }),
  );

export const lines = (...some: Optional<Line>[]): Block[] => {
  const kept = present(some).filter((line) => line.length > 0);
  return kept.length > 0 ? [{ kind: "lines", lines: kept }] : [];
};

export const quote = (text: string[], language?: "diff"): Block[] =>
  text.length > 0 ? [{ kind: "quote", lines: text, language }] : [];

export const list = (items: Item[]): Block[] => (items.length > 0 ? [{ kind: "list", items }] : []);

/**
 * The first entries, a fold with the next, and the number of all that are not shown.
 * @param total with those that `entries` lacks. @param weigh how many of the total an entry stands for.
 */
export function firstAndFolded<T>(
  entries: readonly T[],
  { shown, folded }: Pick<Detail, "shown" | "folded">,
  blocksOf: (some: T[]) => Block[],
  total = entries.length,
  weigh: (entry: T) => number = () => 1,
): Block[] {
  const left = (count: number) => entries.slice(0, count).reduce((rest, entry) => rest - weigh(entry), total);
  const more = (count: number) => (count > 0 ? `and ${decimal(left(count))} more` : `${decimal(total)} not listed`);
  const first = shown > 0 && entries.length > 0 ? blocksOf(entries.slice(0, shown)) : [];
  if (left(shown) <= 0) return first;
  const next = entries.slice(shown, shown + folded);
  if (next.length === 0) return [...first, ...lines([more(Math.min(shown, entries.length))])];
  const blocks = [...blocksOf(next), ...lines(left(shown + folded) > 0 && [more(shown + folded)])];
  return [...first, { kind: "fold", summary: more(shown), blocks }];
}
