import { posix } from "node:path";
import { CHANGE, type Change, type Container, canonicalHash, UsageError } from "@evidence/core/internal";
import { isUrl, openPack, printableLocation } from "@evidence/core/node/internal";
import type { Assembly } from "../assembly";
import { type Observer, withDefaults } from "../observer";
import { restoreInterrupted } from "../recover";
import { remembering } from "../remembering";
import { planTests } from "./collisions";
import { markComponent } from "./components";
import { withoutRepeatedReports } from "./repeats";
import { placeRoot } from "./root";
import { type Rules, rulesFrom } from "./rules";
import { selectSources } from "./sources";
import { placeTests, withResults } from "./tests";

export interface VerdictMergeOptions extends Observer {
  runId?: string;
  title?: string;
  /** Gives the change to keep with the merge. It is told whether the sources have one of their own. */
  change?(hasOwn: boolean): Promise<Change | undefined>;
  componentOf?(path: string): string | undefined;
  /** Gives more JSON files for the pack, by path, once the sources are in it. */
  more?(merged: Container): Promise<Map<string, unknown>>;
}

export interface Job extends VerdictMergeOptions {
  rules: Rules;
  finalize?: boolean;
  countsReportsOnce?: boolean;
  /** No result's text is edited, only its value, so the merge can be judged but not written. */
  isOnlyJudged?: boolean;
}

/** All packs must be finalized and valid. Every test of a distinct report is kept, a colliding one as a split sibling. */
export const forVerdict = (): Job => ({
  rules: { ...rulesFrom({}), identity: { on_same: "error", on_different: "split" } },
  finalize: true,
  countsReportsOnce: true,
});

export async function prepareSources(paths: readonly string[]): Promise<void> {
  const url = paths.find(isUrl);
  if (url) throw new UsageError(`${printableLocation(url)}: a pack at a URL cannot be merged`, "Download it first.");
  for (const path of paths) await restoreInterrupted(path);
}

/** Fills the merged pack, as a live one. Nothing is written. */
export async function assemble(merged: Assembly, paths: readonly string[], job: Job) {
  const { rules, title } = job;
  const observer = withDefaults(job);
  async function open(path: string): Promise<Container> {
    const container = await openPack(path);
    merged.sources.push(container);
    return job.finalize ? remembering(container) : container;
  }
  const { sources, skipped } = await selectSources(paths, open, rules, observer);
  for (const source of sources) source.component = job.componentOf?.(source.path);
  const results = await withResults(sources);
  const counted = job.countsReportsOnce ? await withoutRepeatedReports(results, observer.onWarning) : results;
  const { groups, collisions, discarded } = planTests(counted, rules);
  const eligible = sources.map((source) => source.runId);
  const runId = job.runId ?? `merged-${canonicalHash(eligible).slice(0, 12)}`;
  const endedAt = sources.reduce((latest, source) => (source.time > latest.time ? source : latest)).lastSeen;

  await placeRoot(merged, sources, { runId, title }, observer);
  await placeTests(merged, sources, groups, { ...observer, isOnlyJudged: job.isOnlyJudged });
  for (const source of sources) await markComponent(merged, source);
  for (const [path, value] of (await job.more?.(merged)) ?? []) merged.put(path, `${JSON.stringify(value)}\n`);
  const change = await job.change?.(merged.index.hasFolder(posix.dirname(CHANGE.path)));
  if (change) merged.put(CHANGE.path, `${JSON.stringify(change)}\n`);
  return { runId, endedAt, packs: { eligible, skipped }, tests: { merged: groups.length, collisions, discarded } };
}
