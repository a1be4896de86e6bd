import type { Judgement, VerdictResult } from "@evidence/core/internal";
import type { Output, RenderContext } from "./output";
import { overallResult } from "./wording/summary";

/** Each is dark enough for white text. */
const COLORS: Record<VerdictResult, string> = {
  pass: "#1a7f37",
  review: "#0969da",
  fail: "#cf222e",
  errored: "#8250df",
};
const GREY = "#57606a";

const CHARACTER_WIDTH = 6.4;
const PADDING = 7;

/** An SVG with the result, and the coverage of lines if the run has it. It holds no text from a report or a policy. */
export const badge = { name: "badge", render } as const satisfies Output;

function render(judgements: readonly Judgement[], { overview }: RenderContext = {}): string {
  const result = overallResult(judgements);
  const lines = overview?.coverage.now;
  const parts = [
    { text: "evidence", color: GREY },
    { text: result, color: COLORS[result] },
    // Rounded down, so that only all is 100%.
    ...(lines ? [{ text: `${Math.floor((100 * lines.covered) / lines.total)}% covered`, color: GREY }] : []),
  ];
  let end = 0;
  const shapes = parts.map(({ text, color }) => {
    // A set length fits whichever font the reader has.
    const [start, length] = [end, Math.round(text.length * CHARACTER_WIDTH)];
    end += length + 2 * PADDING;
    return `<rect x="${start}" width="${end - start}" height="20" fill="${color}"/>
<text x="${start + PADDING}" y="14" textLength="${length}" lengthAdjust="spacingAndGlyphs">${text}</text>`;
  });
  const title = `evidence: ${parts
    .slice(1)
    .map(({ text }) => text)
    .join(", ")}`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${end}" height="20" role="img" aria-label="${title}">
<title>${title}</title>
<clipPath id="round"><rect width="${end}" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)" fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
${shapes.join("\n")}
</g>
</svg>
`;
}
