// What the outputs show that no verdict depends on. Each part is worked out only for an output that shows it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type AllFailures,
  type Change,
  type Context,
  changeFor,
  digestOfChange,
  type Judgement,
  once,
  overviewOf,
  type PackFacts,
  unlessRefused,
} from "@evidence/core/internal";
import { changeSince, ciCommits, ciOf, forgeLinks, pathFrom, proposedHead, pullRequestHead } from "@evidence/host";
import type { RenderContext } from "@evidence/report";
import type { Plan } from "../plan";
import type { Resolved } from "../resolve";
import { otherCommitOf, shownTexts, withLines } from "./shown-change";
import { blamesTestEdits, testEditsOf } from "./test-edits";

export interface Surroundings {
  /** The figures and the sources of the story that the terminal and the comment tell. */
  story(judgements: readonly Judgement[]): Promise<RenderContext>;
  /** Where the files and the page are on the forge. */
  forge(): Promise<RenderContext>;
}

/** @param baselineOrigin says where the baseline is from. */
export function surroundingsOf(
  plan: Plan,
  resolved: Resolved,
  {
    facts,
    context,
    allFailures,
  }: { facts: PackFacts; context: Context; allFailures: ReadonlyMap<Judgement, AllFailures> },
  baselineOrigin: string | undefined,
): Surroundings {
  const named = resolved.baseline;
  // Reports that someone judges by hand may have nothing to do with the checkout that they lie in.
  const isOfCheckout = plan.command === "run" || resolved.patch || plan.options.base !== undefined || ciOf(plan.env);
  const texts = once(async () => (isOfCheckout ? shownTexts(plan, resolved) : undefined));
  const change = once(async (): Promise<Change | undefined> => {
    const judged = changeFor(facts, context);
    const hasLines = [facts.coverage, facts.mutation].some((evidence) => evidence?.state === "read");
    const read = hasLines && !judged?.syntax?.lines && (await texts());
    if (!read) return judged;
    const isOfRun = judged
      ? digestOfChange(judged) === digestOfChange(read.change)
      : !otherCommitOf(facts, read.change, plan);
    return (isOfRun && (await withLines(read, resolved))) || judged;
  });
  return {
    async story(judgements) {
      const gates = judgements.flatMap(({ gates }) => gates);
      const edited = judgements.some(blamesTestEdits) ? await texts() : undefined;
      return {
        overview: overviewOf(facts, { baseline: context.baseline, change: await change() }),
        failures: judgements.map((judgement) => allFailures.get(judgement)?.map((all) => all?.()) ?? []),
        testEdits: edited && testEditsOf(judgements, edited, resolved, plan.cwd),
        baselineOrigin: named ? `Baseline: ${named.name}` : baselineOrigin,
        missingBase: gates.some(({ remedy }) => remedy === "evidence") ? missingBase(resolved) : undefined,
      };
    },
    forge: once(async () => ({ checkout: await checkoutOf(plan, resolved), links: linksOf(plan, resolved) })),
  };
}

function missingBase({ base, checks, patch }: Resolved): RenderContext["missingBase"] {
  const found = base();
  // Without checks, a base gives no baseline, and a patch serves as well as a base.
  if (found.commit !== null || !(checks || (found.fetch && !patch))) return undefined;
  return {
    why: found.why,
    remedy: found.fetch ? `Run \`${found.fetch}\`, and try again.` : "Name it with --base.",
    codes: ["verdict.change_missing", ...(checks ? ["verdict.baseline_missing"] : [])],
  };
}

async function checkoutOf({ cwd }: Plan, { project }: Resolved): Promise<RenderContext["checkout"]> {
  const top = project.top();
  if (top === undefined) return undefined;
  const head = proposedHead(project);
  // A clone of depth 1 lacks that commit. A mark some lines off is better than none.
  const sinceHead = head ? await unlessRefused(() => changeSince(project.atTop(), head, () => true)) : undefined;
  return { root: pathFrom(top, project.cwd), cwd: pathFrom(top, cwd), sinceHead };
}

function linksOf({ env, options }: Plan, { project }: Resolved): RenderContext["links"] {
  const forge = forgeLinks(env);
  const commit = forge && (pullRequestHead(env) ?? project.head() ?? ciCommits(env).head);
  const top = project.top();
  return {
    page: options.pageUrl,
    run: forge?.run,
    file(path, first, last) {
      const isThere = !/^(\/|\w+:|\.\.\/)/.test(path) && (top === undefined || existsSync(join(top, path)));
      return commit && isThere ? forge.file(commit, path, first, last) : undefined;
    },
  };
}
