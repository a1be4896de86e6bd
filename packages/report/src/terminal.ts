import type { Judgement } from "@evidence/core/internal";
import picocolors from "picocolors";
import { MAX_TERMINAL_OFFENDERS } from "./limits";
import type { Output, RenderContext } from "./output";
import type { Block, Detail, Line, Mark, Span } from "./story/blocks";
import { storyOf } from "./story/story";
import { table } from "./table";
import { spotText } from "./wording/spots";
import { RESULT_WORDS } from "./wording/summary";
import { indented, inert, present } from "./wording/text";

const MARKS = {
  pass: ["✓", "green"],
  fail: ["✗", "red"],
  review: ["»", "cyan"],
  approved: ["✓", "green"],
  warn: ["!", "yellow"],
  errored: ["?", "magenta"],
  tolerated: ["~", "yellow"],
  stopped: ["-", "dim"],
  note: ["·", "bold"],
} as const satisfies Record<Mark, [symbol: string, style: string]>;

const DETAIL: Detail = {
  shown: MAX_TERMINAL_OFFENDERS,
  folded: 0,
  lines: 6,
  gates: Number.POSITIVE_INFINITY,
  rows: 50,
};

type Colors = ReturnType<typeof picocolors.createColors>;

/** The comment's story. The result comes last, where the reader is when a command ends. */
export const terminal = { name: "terminal", render } as const satisfies Output;

function render(judgements: readonly Judgement[], context: RenderContext): string {
  const { color = false, preamble = [] } = context;
  const colors = picocolors.createColors(color);
  const { result, outcomes, asks, problems, rest } = storyOf(judgements, context, DETAIL);
  const word = colors.bold(colors[MARKS[result][1]](RESULT_WORDS[result]));
  const paragraphs = [
    preamble.map((line) => colors.dim(inert(line))),
    ...[...problems, ...rest, asks].map(printer(colors)),
    [`${word}  ${outcomes.map(({ policy, parts }) => `${policy}: ${parts.join(", ")}`).join("; ")}`],
  ];
  return `${present(paragraphs.map((lines) => lines.join("\n"))).join("\n\n")}\n`;
}

function textOf(part: Span): string {
  if (typeof part === "string") return part;
  if ("code" in part) return part.code;
  if ("label" in part) return part.label;
  return "spot" in part ? spotText(part.spot) : part.url;
}

function printer(colors: Colors) {
  const marked = (mark: Mark, text?: string) => colors[MARKS[mark][1]](present([MARKS[mark][0], text]).join(" "));

  const line = (parts: Line) =>
    parts
      .map((part, index) => {
        const [text, isLast] = [textOf(part), index === parts.length - 1];
        if (typeof part === "string") return isLast ? text : `${text} · `;
        if ("label" in part) return colors.bold(text) + (isLast ? "" : " ");
        return ("spot" in part && index > 0 ? colors.dim(text) : text) + (isLast ? "" : "  ");
      })
      .join("");

  function block(one: Block): string[] {
    switch (one.kind) {
      case "heading":
        return [`${marked(one.mark, one.name)}${one.name ? ":" : ""} ${line(one.line)}`];
      case "lines":
        return one.lines.map(line);
      case "quote":
        return one.lines.map((text) => (one.language === "command" ? `  ${text}` : `│ ${quoted(text, one.language)}`));
      case "list":
        return one.items.flatMap((item) => [`• ${line(item.line)}`, ...indented(blocks(item.blocks ?? []))]);
      case "table":
        return table([
          one.header.map((text) => ({ text, paint: colors.dim })),
          ...one.rows.map((row) => row.map(textOf)),
        ]);
      case "fold":
        return [present([one.mark ? marked(one.mark, one.summary) : one.summary, one.gist]).join(": ")];
    }
  }

  const quoted = (text: string, language?: string) =>
    language === "diff" ? colors[text.startsWith("-") ? "red" : "green"](text) : colors.dim(text);

  function blocks(some: readonly Block[]): string[] {
    const [first, ...others] = some;
    return first?.kind === "heading" ? [...block(first), ...indented(others.flatMap(block))] : some.flatMap(block);
  }
  return blocks;
}
