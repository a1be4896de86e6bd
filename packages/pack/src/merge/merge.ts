import { posix, sep } from "node:path";
import {
  CHANGE,
  type Change,
  type Container,
  canonicalHash,
  type Mask,
  refuseUnknownOptions,
  UsageError,
} from "@evidence/core/internal";
import { isUrl, named, naming, openPack, printableLocation, realPath } from "@evidence/core/node/internal";
import { Assembly } from "../assembly";
import { entriesOf, pathsIn } from "../copy";
import { withoutTrailingSlash } from "../names";
import { type Observer, withDefaults } from "../observer";
import { refuseExisting, refuseOverwriting, writeLive } from "../output";
import { recoverAt, restoreInterrupted } from "../recover";
import { remembering } from "../remembering";
import { derive } from "../seal/derive";
import { millisOf } from "../time";
import { sealedSha256, writeSealed } from "../zip";
import { type Collision, planTests } from "./collisions";
import { markComponent } from "./components";
import { withoutRepeatedReports } from "./repeats";
import { placeRoot } from "./root";
import { loadRules, type Rules, rulesFrom } from "./rules";
import { maskFiles } from "./secrets";
import { type Skipped, selectSources } from "./sources";
import { placeTests, withResults } from "./tests";

export interface MergeOptions extends Observer {
  runId: string;
  /** Must not exist. */
  out: string;
  rulesPath?: string;
  /** By default that of the first pack. */
  title?: string;
  /** Seals the output, with the latest time of the eligible packs. */
  finalize?: boolean;
  /** Gives a text with its secrets hidden. `@evidence/cli` has one by default. */
  mask?: Mask;
}

export interface MergeReport {
  packs: { eligible: string[]; skipped: Skipped[] };
  tests: { merged: number; collisions: Collision[]; discarded: string[] };
  output: { path: string; runId: string; finalized: boolean; endedAt: string };
}

interface VerdictMergeOptions extends Observer, Pick<MergeOptions, "mask"> {
  runId?: string;
  title?: string;
  /** Gives the change to keep with the merge. It is told whether the sources have one of their own. */
  change?(hasOwn: boolean): Promise<Change | undefined>;
  componentOf?(path: string): string | undefined;
  /** Gives more JSON files for the pack, by path, once the sources are in it. */
  more?(merged: Container): Promise<Map<string, unknown>>;
}

type Job = VerdictMergeOptions & {
  out: string;
  rules: Rules;
  finalize?: boolean;
  replaces?: boolean;
  countsReportsOnce?: boolean;
};

/** Writes one pack from several, which are only read. Throws `MergeStopped` if a rule forbids it. */
export async function merge(paths: readonly string[], options: MergeOptions): Promise<MergeReport> {
  refuseUnknownOptions(options, ["runId", "out", "rulesPath", "title", "finalize", "mask", "onProgress", "onWarning"]);
  const { runId, out, title, rulesPath } = options;
  if (!runId) throw new UsageError("the merged pack needs a run id", "Give one, as in `--run-id nightly-42`.");
  if (!out) throw new UsageError("the merged pack needs a path", "Give one, as in `-o all.evidence`.");
  if (title === "") throw new UsageError("the title must not be empty", "Leave it out to keep the first pack's.");
  return run(paths, { ...options, rules: rulesPath === undefined ? rulesFrom({}) : await loadRules(rulesPath) });
}

const forVerdict = (): Omit<Job, "out"> => ({
  rules: { ...rulesFrom({}), identity: { on_same: "error", on_different: "split" } },
  finalize: true,
  countsReportsOnce: true,
});

/**
 * For judging several packs as one: all must be finalized and valid, and every test of a distinct report is kept, a colliding
 * one as a split sibling. The sealed result replaces any sealed pack at `out`. Its bytes, and by default its run id, follow from the packs.
 */
export function mergeForVerdict(
  paths: readonly string[],
  options: VerdictMergeOptions & { out: string },
): Promise<MergeReport> {
  return run(paths, { ...options, ...forVerdict(), replaces: true });
}

/**
 * The pack that `mergeForVerdict` would write, read from the sources with nothing written. A verdict records the hash
 * of the sealed file, so its bytes are still made. The caller closes it.
 */
export async function openMerged(paths: readonly string[], options: VerdictMergeOptions): Promise<Container> {
  const job: Job = { ...options, out: "the merged pack", ...forVerdict() };
  const merged = new Assembly(job.out);
  try {
    await prepareSources(paths);
    const { endedAt } = await assemble(merged, paths, job);
    const sha256 = await sealedSha256(job.out, entriesIn(merged, job), millisOf(endedAt));
    return Object.assign(merged, { sealedSha256: async () => sha256 });
  } catch (error) {
    await merged.close();
    throw named("cannot merge the packs", error);
  }
}

function run(paths: readonly string[], given: Job): Promise<MergeReport> {
  const job = { ...given, out: withoutTrailingSlash(given.out) };
  const { out, finalize = false } = job;
  const merged = new Assembly(out);
  return naming(`cannot merge into ${out}`, async () => {
    await prepareSources(paths);
    refuseOverlap(paths, out);
    await recoverAt(out);
    if (job.replaces) await refuseOverwriting(out);
    else refuseExisting(out);
    const { runId, endedAt, packs, tests } = await assemble(merged, paths, job);
    if (finalize) await seal(merged, endedAt, job);
    else await writeLive(out, entriesIn(merged, job));
    return { packs, tests, output: { path: out, runId, finalized: finalize, endedAt } };
  }).finally(() => merged.close());
}

async function prepareSources(paths: readonly string[]): Promise<void> {
  const url = paths.find(isUrl);
  if (url) throw new UsageError(`${printableLocation(url)}: a pack at a URL cannot be merged`, "Download it first.");
  for (const path of paths) await restoreInterrupted(path);
}

/** Fills the merged pack, finalized if the job says so. Nothing is written. */
async function assemble(merged: Assembly, paths: readonly string[], job: Job) {
  const { out, rules, title } = job;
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
  await placeTests(merged, sources, groups, observer);
  for (const source of sources) await markComponent(merged, source);
  for (const [path, value] of (await job.more?.(merged)) ?? []) merged.put(path, `${JSON.stringify(value)}\n`);
  const change = await job.change?.(merged.index.hasFolder(posix.dirname(CHANGE.path)));
  if (change) merged.put(CHANGE.path, `${JSON.stringify(change)}\n`);
  if (job.mask) await maskFiles(merged, job.mask);
  if (job.finalize) {
    const { files } = await derive(merged, out, endedAt, observer);
    for (const [path, text] of files) merged.replace(path, text);
  }
  const tests = { merged: groups.length, collisions, discarded };
  return { runId, endedAt, packs: { eligible, skipped }, tests };
}

const entriesIn = (merged: Assembly, job: Job) => entriesOf(merged, pathsIn(merged.index), withDefaults(job));

function seal(merged: Assembly, ended: string, job: Job): Promise<void> {
  return writeSealed(job.out, entriesIn(merged, job), {
    time: millisOf(ended),
    async publish(file) {
      if (!job.replaces) refuseExisting(job.out);
      await file.publish();
    },
  });
}

function refuseOverlap(paths: readonly string[], out: string): void {
  const target = realPath(out) + sep;
  const source = paths.find((path) => target.startsWith(realPath(path) + sep));
  if (source === undefined) return;
  throw new UsageError(`${out} is, or is inside, the source ${source}`, "Write the merged pack somewhere else.");
}
