import { sep } from "node:path";
import { type Mask, refuseUnknownOptions, UsageError } from "@evidence/core/internal";
import { naming, realPath } from "@evidence/core/node/internal";
import { Assembly } from "../assembly";
import { entriesOf, pathsIn } from "../copy";
import { withoutTrailingSlash } from "../names";
import { type Observer, withDefaults } from "../observer";
import { refuseExisting, refuseOverwriting, writeLive } from "../output";
import { recoverAt } from "../recover";
import { derive } from "../seal/derive";
import { millisOf } from "../time";
import { writeSealed } from "../zip/writer";
import { assemble, forVerdict, type Job, prepareSources, type VerdictMergeOptions } from "./assemble";
import type { Collision } from "./collisions";
import { loadRules, rulesFrom } from "./rules";
import { maskFiles } from "./secrets";
import type { Skipped } from "./sources";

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

type Output = Pick<MergeOptions, "out" | "mask"> & { replaces?: boolean };

/** Writes one pack from several, which are only read. Throws `MergeStopped` if a rule forbids it. */
export async function merge(paths: readonly string[], options: MergeOptions): Promise<MergeReport> {
  refuseUnknownOptions(options, ["runId", "out", "rulesPath", "title", "finalize", "mask", "onProgress", "onWarning"]);
  const { runId, out, title, rulesPath } = options;
  if (!runId) throw new UsageError("the merged pack needs a run id", "Give one, as in `--run-id nightly-42`.");
  if (!out) throw new UsageError("the merged pack needs a path", "Give one, as in `-o all.evidence`.");
  if (title === "") throw new UsageError("the title must not be empty", "Leave it out to keep the first pack's.");
  return run(paths, { ...options, rules: rulesPath === undefined ? rulesFrom({}) : await loadRules(rulesPath) });
}

/** For judging several packs as one. The sealed result replaces any sealed pack at `out`. By default its run id follows from theirs. */
export const mergeForVerdict = (
  paths: readonly string[],
  options: VerdictMergeOptions & Output,
): Promise<MergeReport> => run(paths, { ...options, ...forVerdict(), replaces: true });

function run(paths: readonly string[], job: Job & Output): Promise<MergeReport> {
  const { mask, finalize = false, replaces } = job;
  const out = withoutTrailingSlash(job.out);
  const observer = withDefaults(job);
  const merged = new Assembly(out);
  const entries = () => entriesOf(merged, pathsIn(merged.index), observer);

  async function seal(ended: string): Promise<void> {
    merged.replaceAll((await derive(merged, out, ended, observer)).files);
    await writeSealed(out, entries(), {
      time: millisOf(ended),
      async publish(file) {
        if (!replaces) refuseExisting(out);
        await file.publish();
      },
    });
  }

  return naming(`cannot merge into ${out}`, async () => {
    await prepareSources(paths);
    refuseOverlap(paths, out);
    await recoverAt(out);
    if (replaces) await refuseOverwriting(out);
    else refuseExisting(out);
    const { runId, endedAt, packs, tests } = await assemble(merged, paths, job);
    if (mask) await maskFiles(merged, mask);
    await (finalize ? seal(endedAt) : writeLive(out, entries()));
    return { packs, tests, output: { path: out, runId, finalized: finalize, endedAt } };
  }).finally(() => merged.close());
}

function refuseOverlap(paths: readonly string[], out: string): void {
  const target = realPath(out) + sep;
  const source = paths.find((path) => target.startsWith(realPath(path) + sep));
  if (source === undefined) return;
  throw new UsageError(`${out} is, or is inside, the source ${source}`, "Write the merged pack somewhere else.");
}
