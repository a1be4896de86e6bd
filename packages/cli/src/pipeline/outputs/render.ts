// The text of one output.
import { type Container, containerOf, maskStrings } from "@evidence/core/internal";
import { maskBytes, withPack } from "@evidence/core/node/internal";
import { type OutputFormat, type RenderContext, render } from "@evidence/report";
import type { Judged } from "../examine";
import { maskFacts } from "./secrets";

/** The judgements, and what the page shows besides them. */
export type Shown = Pick<Judged, "judgements"> &
  Partial<
    Pick<
      Judged,
      "facts" | "pack" | "files" | "context" | "components" | "source" | "mask" | "pullRequestHead" | "surroundings"
    >
  >;

const WITH_STORY = ["terminal", "markdown", "github", "badge"];
const ON_FORGE = ["markdown", "github", "gitlab"];

/** Judgements are masked as they are made, and the rest is masked here. */
export async function renderRun(
  {
    judgements,
    facts,
    pack,
    files,
    context,
    components,
    source,
    pullRequestHead,
    surroundings,
    mask = (text) => text,
  }: Shown,
  format: OutputFormat | "terminal",
  options: RenderContext = {},
): Promise<string> {
  if (format !== "html") {
    const story = WITH_STORY.includes(format) ? await surroundings?.story(judgements) : undefined;
    const forge = ON_FORGE.includes(format) ? await surroundings?.forge() : undefined;
    return render(judgements, format, { ...maskStrings({ ...story, ...forge, ...options }, mask), pullRequestHead });
  }
  const { history, baseline, change } = context ?? {};
  const page = async (files?: Container) =>
    render(judgements, format, {
      pullRequestHead,
      history,
      change,
      components,
      source: await source?.(),
      facts: facts && maskFacts(facts, mask),
      baseline: baseline && maskFacts(baseline, mask),
      files: files && {
        ...containerOf(files.index, async (path) => maskBytes(await files.read(path), mask)),
        plan: files.plan?.bind(files),
      },
    });
  // Only the page needs the run's files, so only for it are they opened.
  const open = files ?? facts?.testFiles?.();
  return open || pack === undefined ? page(open) : withPack(pack, page);
}
