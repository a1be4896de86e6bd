// Runs on their way between the repository's history and another's, or a folder.
import { UsageError } from "@evidence/core/internal";
import { type Entries, fetchTip, pushTip, type Repository, untilSettled } from "@evidence/host";
import { filesAmong, gitStore, historyRef, withoutDropped } from "./git-store";
import { decodeRun } from "./run-file";
import { allRuns, tooOld } from "./runs";
import { isRunFile, RUN_FILE, type RunFile, type Store } from "./store";

/** Resolves to how many runs were new here. */
export function pullRuns(repository: Repository, remote: string): Promise<number> {
  const ref = historyRef(repository);
  const before = ref.entries();
  return untilSettled(async () => {
    await uniteWith(ref.entriesAt(fetchTip(ref, remote)), repository);
    return countNew(ref.entries(), before);
  });
}

/** Pulls first, so the remote loses no run. Resolves to how many were new there. */
export function pushRuns(repository: Repository, remote: string): Promise<number> {
  const ref = historyRef(repository);
  return untilSettled(async (saw) => {
    const tip = saw(fetchTip(ref, remote));
    const theirs = ref.entriesAt(tip);
    await uniteWith(theirs, repository);
    const united = ref.entries();
    const made = filesAmong(united, (name) => !theirs.has(name), repository).filter((file) => decodeRun(file).made);
    const shared = new Map([...united].filter(([name]) => !made.some((file) => file.name === name)));
    if ([...shared.keys()].some((name) => !theirs.has(name))) pushTip(ref, remote, ref.commitOf(shared), tip);
    return countNew(shared, theirs);
  });
}

/** Resolves to how many runs were new here. The baselines that `run` made for itself stay behind. */
export async function importRuns(repository: Repository, from: Store): Promise<number> {
  const ref = historyRef(repository);
  const before = ref.entries();
  const all = allRuns(from);
  if (all.length === 0)
    throw new UsageError(`${from.name} holds no recorded run`, "Name the folder that --history was given.");
  const added = contentsOf(all.flatMap(({ made, file }) => (made || before.has(file.name) ? [] : file)));
  await gitStore(repository).write(added, []);
  await pruneJobsOf([...added.keys()], repository);
  return countNew(ref.entries(), before);
}

/** The runs of the commit that is checked out, for a job that may push them. Resolves to how many there are. */
export async function exportRuns(repository: Repository, to: Store): Promise<number> {
  const head = repository.requireCommit("the commit", "HEAD");
  const files = gitStore(repository)
    .files((name) => name.includes(`.${head.slice(0, 12)}.`))
    .filter((file) => !decodeRun(file).made);
  await to.write(contentsOf(files), []);
  return files.length;
}

const contentsOf = (files: readonly RunFile[]) => new Map(files.map((file) => [file.name, file.read()]));

/** Of two records of one run the remote's stays, as that is the one which others have judged with. */
async function uniteWith(theirs: Entries, repository: Repository): Promise<void> {
  const ref = historyRef(repository);
  ref.update((ours) => withoutDropped([...ours, ...theirs]));
  // The remote has pruned its own. It lacks those that are new, and those that it has pruned since the last pull.
  const onlyHere = [...ref.entries().keys()].filter((name) => !theirs.has(name));
  await pruneJobsOf(onlyHere, repository);
}

const slugIn = (name: string) => RUN_FILE.exec(name)?.[1];

async function pruneJobsOf(names: readonly string[], repository: Repository): Promise<void> {
  const [store, slugs] = [gitStore(repository), new Set(names.map(slugIn))];
  await store.write(new Map(), tooOld(store.files((name) => slugs.has(slugIn(name))).map(decodeRun)));
}

const countNew = (now: Entries, before: Entries): number =>
  [...now.keys()].filter((name) => isRunFile(name) && !before.has(name)).length;
