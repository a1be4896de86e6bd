// Reading the runs of a history, adding one, and pruning the old.
import { byCodeUnit, groupedBy, type PackFacts, requireUsable } from "@evidence/core/internal";
import { decodeRun, encodeRun, ownRecord, type Place, type StoredRun, withCurrentKeys } from "./run-file";
import { RUN_FILE, type RunFile, type Store } from "./store";

const KEPT_RUNS = 200;
const KEPT_COMMITS = 20;

/** Two jobs may share one, so it only says which files need not be opened. */
const slugOf = (job: string) => (job.toLowerCase().match(/[a-z0-9]+/g) ?? ["default"]).join("-").slice(0, 60);

function readRun(file: RunFile): StoredRun | [] {
  try {
    return decodeRun(file);
  } catch (error) {
    if (file.isKept()) throw error;
    return [];
  }
}

const oldestFirst = (a: StoredRun, b: StoredRun) => byCodeUnit(a.recorded_at, b.recorded_at) || byCodeUnit(a.id, b.id);

function readRuns(store: Store, isWanted: (slug: string, id: string) => boolean): StoredRun[] {
  const files = store.files((name) => {
    const [, slug = "", id = ""] = RUN_FILE.exec(name) ?? [];
    return isWanted(slug, id);
  });
  return withCurrentKeys(files.flatMap(readRun).sort(oldestFirst));
}

export const allRuns = (store: Store): StoredRun[] => readRuns(store, () => true);

export const runsOfJob = (store: Store, job: string): StoredRun[] =>
  readRuns(store, (slug) => slug === slugOf(job)).filter((run) => run.job === job);

/** Those that are still kept. */
export const runsWithIds = (store: Store, ids: readonly string[]): StoredRun[] =>
  readRuns(store, (_, id) => ids.includes(id));

/** The runs of each job, set of labels and machine. */
export const seriesOf = (runs: readonly StoredRun[]) => [
  ...groupedBy(runs, ({ job, labels, machine }) => JSON.stringify([job, labels, machine])),
];

/** The results of a pack that is unfinished or invalid cannot be trusted. */
export const canBeRecorded = ({ validation, checks }: PackFacts): boolean =>
  validation.valid && validation.status === "finalized" && checks.state !== "unreadable";

/** Adds the run unless it is there, and prunes those that are too old. Resolves to the runs that the job then has. */
export async function recordRun(store: Store, facts: PackFacts, place: Place, now = new Date()) {
  const { manifest } = requireUsable(facts, "the run to record");
  const earlier = runsOfJob(store, place.job);
  if (ownRecord(earlier, facts, place)) return { runs: earlier, isNew: false };
  // It must come last even if another machine's clock is ahead.
  const time = new Date(Math.max(now.getTime(), Date.parse(earlier.at(-1)?.recorded_at ?? "1970") + 1));
  const { id, text } = encodeRun(facts, manifest, place, time);

  const name = `${slugOf(place.job)}.${place.commit.slice(0, 12)}.${id}.run`;
  await store.write(new Map([[name, Buffer.from(text)]]), []);
  const runs = [...earlier, ...store.files((one) => one === name).flatMap(readRun)];
  const pruned = tooOld(runs);
  await store.write(new Map(), pruned);
  return { runs: runs.filter(({ file }) => !pruned.includes(file.name)), isNew: true };
}

/** Their file names. The baselines that `run` made stay on one machine, so they push out no run that is shared. */
export function tooOld(runs: readonly StoredRun[]): string[] {
  const series = [...groupedBy(runs.toSorted(oldestFirst), ({ made }) => `${made}`)].flatMap(seriesOf);
  const kept = new Set(series.flatMap(worthKeeping));
  return runs.filter((run) => !kept.has(run)).map(({ file }) => file.name);
}

/** Many reruns of one commit must not push out the baselines of the commits before it. */
function worthKeeping(series: readonly StoredRun[]): StoredRun[] {
  const latestOfCommits = [...groupedBy(series.toReversed(), ({ commit }) => commit)].map(
    (runs) => runs.find(({ unfinished }) => !unfinished) ?? runs[0],
  );
  return [...series.slice(-KEPT_RUNS), ...latestOfCommits.slice(0, KEPT_COMMITS)];
}
