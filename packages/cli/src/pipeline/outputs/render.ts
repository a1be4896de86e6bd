// The text of one output.
import { type Container, containerOf, type Mask, maskStrings } from "@evidence/core/internal";
import { maskBytes, withPack } from "@evidence/core/node/internal";
import { type OutputFormat, type RenderContext, render } from "@evidence/report";
import type { Judged } from "../examine";
import { withoutWords } from "./quoted-values";
import { maskFacts } from "./secrets";

/** The judgements, and as much of their run as is at hand. */
export type Shown = Pick<Judged, "judgements"> & Partial<Judged>;

const WITH_STORY = ["terminal", "markdown", "github", "badge"];
const ON_FORGE = ["markdown", "github", "gitlab"];

const NO_MASK: Mask = (text) => text;

/** Judgements are masked as they are made, and the rest is masked here. */
export async function renderRun(
  run: Shown,
  format: OutputFormat | "terminal",
  options: RenderContext = {},
): Promise<string> {
  const { judgements, facts, pack, surroundings, pullRequestHead, mask = NO_MASK } = run;
  if (format === "html") {
    // Only the page needs the run's files, so only for it are they opened.
    const open = run.files ?? facts?.testFiles?.();
    return open || pack === undefined ? renderPage(run, open) : withPack(pack, (files) => renderPage(run, files));
  }
  const story = WITH_STORY.includes(format) ? await surroundings?.story(judgements) : undefined;
  const forge = ON_FORGE.includes(format) ? await surroundings?.forge() : undefined;
  return render(judgements, format, { ...maskStrings({ ...story, ...forge, ...options }, mask), pullRequestHead });
}

async function renderPage(run: Shown, files: Container | undefined): Promise<string> {
  const { judgements, facts, context, components, pullRequestHead, mask = NO_MASK } = run;
  const { history, baseline, change } = context ?? {};
  const source = await run.source?.();
  return render(withoutWords(judgements, source?.hiddenWords), "html", {
    pullRequestHead,
    history,
    change,
    components,
    source,
    facts: facts && withoutWords(maskFacts(facts, mask), source?.hiddenWords),
    baseline: baseline && withoutWords(maskFacts(baseline, mask), source?.hiddenWords),
    files: files && {
      ...containerOf(files.index, async (path) => maskBytes(await files.read(path), mask)),
      plan: files.plan?.bind(files),
    },
  });
}
