import { didYouMean, type Judgement, quotedList, UsageError } from "@evidence/core/internal";
import { badge } from "./badge";
import { correction } from "./correction";
import { details } from "./details";
import { github } from "./github";
import { gitlab } from "./gitlab";
import { html } from "./html";
import { junit } from "./junit";
import { markdown } from "./markdown";
import type { RenderContext } from "./output";
import { terminal } from "./terminal";

const REPORTS = [markdown, github, junit, html, details, correction, gitlab, badge];
const OUTPUTS = [terminal, ...REPORTS];

export type OutputFormat = (typeof REPORTS)[number]["name"];

/** The reports that can be asked for. The terminal output is what is shown when none is. */
export const OUTPUT_FORMATS: readonly OutputFormat[] = REPORTS.map(({ name }) => name);

export async function render(
  judgements: readonly Judgement[],
  format: OutputFormat | "terminal",
  context: RenderContext = {},
): Promise<string> {
  const output = OUTPUTS.find(({ name }) => name === format);
  if (output) return output.render(judgements, context);
  const names = OUTPUTS.map(({ name }) => name);
  const hint = didYouMean(String(format), names) ?? `The formats are ${quotedList(names)}.`;
  throw new UsageError(`unknown report format \`${format}\``, hint);
}
