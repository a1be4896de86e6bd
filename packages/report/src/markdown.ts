import { type Judgement, UsageError } from "@evidence/core/internal";
import { MARKDOWN_BYTES, MIN_MARKDOWN_LENGTH } from "./limits";
import type { Output, RenderContext } from "./output";
import type { Block, Detail, Line, Mark, Span } from "./story/blocks";
import { type Story, storyOf } from "./story/story";
import { code, fenced, fitted, linked, prose } from "./wording/markdown-text";
import { linesOf, onHead, type Spot, spotText } from "./wording/spots";
import { RESULT_WORDS } from "./wording/summary";
import { oneLine, present } from "./wording/text";

const ICONS: Record<Mark, string> = {
  pass: "✅",
  fail: "❌",
  review: "👀",
  approved: "☑️",
  warn: "⚠️",
  errored: "🚫",
  tolerated: "🟡",
  stopped: "⏸️",
  note: "🔎",
};

const ALL = Number.POSITIVE_INFINITY;

/** From the most detail to the least. */
const DETAILS: Detail[] = [
  { shown: 5, folded: 25, lines: 6, gates: 5, rows: 36 },
  { shown: 5, folded: 5, lines: 3, gates: 5, rows: 36 },
  { shown: 2, folded: 0, lines: 1, gates: 5 },
  { shown: 1, folded: 0, lines: 1, gates: 5 },
  { shown: 0, folded: 0, lines: 0, gates: ALL },
  { shown: 0, folded: 0, lines: 0, gates: ALL, isBare: true },
];

/** A pull request comment. Detail is cut before gates are. */
export const markdown = { name: "markdown", render } as const satisfies Output;

function render(judgements: readonly Judgement[], context: RenderContext = {}): string {
  const { maxLength = MARKDOWN_BYTES } = context;
  if (!(maxLength >= MIN_MARKDOWN_LENGTH))
    throw new UsageError(`a \`maxLength\` of ${maxLength} is too small`, `Give ${MIN_MARKDOWN_LENGTH} or more.`);
  const print = printer(context);
  const comment = (detail: Detail) => {
    const story = storyOf(judgements, context, detail);
    const leftOut = "_Detail was left out to fit a comment. The `html` and `details` reports have more._";
    const parts = [
      title(story),
      ...[story.asks, ...story.problems].map(print),
      story.problems.length > 0 && story.rest.length > 0 && "---",
      ...story.rest.map(print),
      detail !== DETAILS[0] && leftOut,
    ];
    return `${present(parts).join("\n\n")}\n`;
  };
  // Hosts count characters in different ways, and none counts more than bytes.
  return fitted(DETAILS, comment, {
    bytes: maxLength,
    cutNotice: "_The rest of the gates do not fit in a comment. The verdict file has them all._",
  });
}

/** A pass names all that it let through. Any other result is left to the sections. */
function title({ result, outcomes }: Story): string {
  const told = outcomes.map(
    ({ policy, parts }) => `${code(policy)}: ${result === "pass" ? parts.join(", ") : parts[0]}`,
  );
  return `## ${ICONS[result]} ${RESULT_WORDS[result]} ${told.join("; ")}`;
}

/** GitLab runs a line that starts with a slash as a command. */
const withoutQuickAction = (line: string) => (/^\s*\//.test(line) ? `│ ${line}` : line);

function printer({ links, checkout }: RenderContext) {
  const locate = onHead(checkout);

  function spot(judged: Spot): string {
    const { file, ranges } = locate(judged);
    const url = (index: number) => links?.file(file, ranges[index]?.first, ranges[index]?.last);
    if (judged.root === "baseline" || !url(0)) return code(spotText(judged));
    const [first, ...others] = linesOf({ ranges, more: judged.more });
    const texts = [present([oneLine(judged.file), first]).join(":"), ...others];
    return texts
      .map((text, index) => (index > 0 && text.startsWith("and ") ? text : linked(code(text), url(index) ?? "")))
      .join(", ");
  }

  function span(part: Span): string {
    if (typeof part === "string") return prose(part);
    if ("code" in part) return code(part.code);
    if ("label" in part) return `**${part.label}**`;
    return "spot" in part ? spot(part.spot) : linked(prose(part.text), part.url);
  }

  const line = (parts: Line) =>
    parts.map((part, index) => (index === 0 ? "" : isLabel(parts[index - 1]) ? " " : " · ") + span(part)).join("");

  function block(one: Block): string {
    switch (one.kind) {
      case "heading":
        return `#### ${ICONS[one.mark]} ${present([one.name && code(one.name), line(one.line)]).join(": ")}`;
      case "lines":
        return one.lines.map(line).join("<br>");
      case "quote":
        if (one.language === "command") return fenced(one.lines);
        return fenced(one.lines.map(withoutQuickAction), one.language);
      case "list":
        return one.items.map(({ line: first, blocks: rest = [] }) => item(line(first), rest)).join("\n");
      case "table":
        return [one.header, one.header.map(() => "---"), ...one.rows.map((row) => row.map(span))]
          .map((row) => `| ${row.join(" | ")} |`)
          .join("\n");
      case "fold": {
        const summary = present([one.mark && ICONS[one.mark], one.summary]).join(" ");
        if (one.blocks.length === 0) return summary;
        return `<details><summary>${summary}</summary>\n\n${blocks(one.blocks)}\n\n</details>`;
      }
    }
  }

  /** One line of a message takes less room as a span than as a block. */
  function item(first: string, rest: Block[]): string {
    const [next, ...others] = rest;
    const short = next?.kind === "quote" && next.lines.length === 1 && `<br>${code(oneLine(next.lines.join()))}`;
    const below = blocks(short ? others : rest);
    return `- ${first}${short || ""}${below && `\n${below.replace(/^(?=.)/gm, "  ")}\n`}`;
  }

  const blocks = (some: readonly Block[]): string => some.map((one) => block(one).trimEnd()).join("\n\n");
  return blocks;
}

const isLabel = (part: Span | undefined) => typeof part === "object" && "label" in part;
