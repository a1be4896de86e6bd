// One run as one file.
import { hash } from "node:crypto";
import {
  findingsIn,
  isRunError,
  KEY_VERSION,
  KeyTranslator,
  legOf,
  messageOf,
  once,
  type PackFacts,
  type PastRun,
  type Results,
  type Run,
  resultsOf,
  shapeProblems,
  summaryOfRun,
  tryJson,
  UsageError,
  whyUnfinished,
} from "@evidence/core/internal";
import { packColumns, unpackColumns } from "./columns";
import { packFacts, unpackFacts } from "./facts";
import { isRecordedRun, type RecordedRun } from "./generated/recorded-run";
import type { RunFile } from "./store";

/** The format changes when the keys do. */
const VERSION = KEY_VERSION;
const OPENING = /^\{"evidence_history":(\d+),(?:"sha256":"([0-9a-f]{64})",)?/;

/** A recorded run, but for its facts. */
export interface StoredRun
  extends PastRun,
    Pick<RecordedRun, "job" | "labels" | "recorded_at" | "run_id" | "unfinished" | "made" | "checks"> {
  file: RunFile;
  /** 0.2.0 recorded it. */
  isOld: boolean;
  /** For the few runs that serve as a baseline, as it keeps what it read. */
  facts(): PackFacts;
}

/** Where a run belongs. */
export type Place = Pick<RecordedRun, "job" | "commit" | "machine" | "attempt" | "made" | "checks">;

const sha256Of = (content: string | Uint8Array) => hash("sha256", content);

/** Each set of labels that the run's tests have. */
export function labelsOfRun({ tests }: PackFacts): string[] {
  const legs = tests.filter((test) => !isRunError(test)).map(legOf);
  return [...new Set(legs)].filter((leg) => leg !== "").sort();
}

/** It leaves out times and the like, so that reports have one id however often they are read, and so has their pack. */
function idOf(facts: PackFacts, { job, commit, machine, made }: Place, tests = packColumns(resultsOf(facts))): string {
  const { keys, results, durations } = tests;
  const { runId, coverage, run } = facts;
  const sources = coverage.state === "read" ? coverage.value.map(({ path, lines }) => [path, lines]) : [];
  const findings = findingsIn(facts).map(({ rule, path, line }) => [rule, path, line]);
  const parts = [job, commit, runId, keys, results, durations, sources, findings, run?.metrics];
  return sha256Of(JSON.stringify([...parts, machine, whyUnfinished(facts), ...(made ? [made] : [])])).slice(0, 16);
}

/** The record of this very run, if there is one. An id that was made from earlier keys is made again. */
export function ownRecord(runs: readonly StoredRun[], facts: PackFacts, place: Place): StoredRun | undefined {
  const alike = runs.filter(({ commit, run_id }) => commit === place.commit && run_id === facts.runId);
  const id = alike.length > 0 && idOf(facts, place);
  return alike.find((run) => (run.isOld ? idOf(factsOfRun(run), place) : run.id) === id);
}

export function encodeRun(facts: PackFacts, manifest: Run, place: Place, time: Date): { id: string; text: string } {
  const tests = packColumns(resultsOf(facts));
  const fields: Omit<RecordedRun, "evidence_history" | "sha256"> = {
    id: idOf(facts, place, tests),
    job: place.job,
    labels: labelsOfRun(facts),
    commit: place.commit,
    machine: place.machine,
    attempt: place.attempt,
    made: place.made,
    checks: place.checks,
    unfinished: whyUnfinished(facts),
    recorded_at: time.toISOString(),
    run_id: manifest.run_id,
    summary: summaryOfRun(facts),
    tests,
    facts: packFacts(facts, manifest),
  };
  const rest = JSON.stringify(fields).slice(1);
  return { id: fields.id, text: `{"evidence_history":${VERSION},"sha256":"${sha256Of(rest)}",${rest}\n` };
}

/** The `tests` of an old run have its own keys, until it has been through `withCurrentKeys`. */
export function decodeRun(file: RunFile): StoredRun {
  const { evidence_history: version, facts, tests, ...head } = parse(file);
  const isOld = version < VERSION;
  const columns = unpackColumns(tests, isOld);
  if (!columns) throw damaged(file, "its columns differ in length");
  const run: StoredRun = { ...head, file, isOld, tests: () => columns, facts: once(() => factsOfRun(run)) };
  return run;
}

/** @param runs the oldest first. */
export function withCurrentKeys(runs: readonly StoredRun[]): StoredRun[] {
  const translated = once(() => {
    const translator = new KeyTranslator(sha256Of);
    const translate = (run: StoredRun) =>
      translator.translate(run.tests(), () => (isKept(run) ? factsOfRun(run) : undefined));
    return runs.toReversed().map((run) => (run.isOld ? translate(run) : run.tests()));
  });
  return runs.map((run, index) => (run.isOld ? { ...run, tests: () => translated().at(-1 - index) as Results } : run));
}

export const isKept = ({ file }: StoredRun): boolean => file.isKept();

/** Reads the file again, as holding every run's facts would cost far more. */
export function factsOfRun({ file, sha256 }: StoredRun): PackFacts {
  const { facts, sha256: now } = parse(file);
  if (now !== sha256)
    throw new UsageError(`the recorded run ${file.path} was replaced while it was in use`, "Try again.");
  try {
    return unpackFacts(facts);
  } catch (error) {
    throw damaged(file, messageOf(error));
  }
}

const damaged = ({ path, remedy }: RunFile, why: string) =>
  new UsageError(`the recorded run ${path} is damaged: ${why}`, remedy);

function parse(file: RunFile): RecordedRun {
  const bytes = file.read();
  const [opening, version, sha256] = OPENING.exec(bytes.toString("latin1", 0, 128)) ?? [];
  if (opening === undefined) throw damaged(file, bytes.length === 0 ? "it is empty" : "it does not start as one does");
  if (Number(version) > VERSION)
    throw new UsageError(
      `the recorded run ${file.path} is in version ${version} of the format, and this release reads up to version ${VERSION}`,
      "Upgrade evidence, or use another history.",
    );
  // Git may give the line a CR, and an editor may take its end away.
  const end = bytes.lastIndexOf("}") + 1;
  if (sha256Of(bytes.subarray(opening.length, end)) !== sha256) throw damaged(file, "it does not match its hash");
  const value = tryJson(bytes.toString());
  if (isRecordedRun(value)) return value;
  throw damaged(file, value === undefined ? "it is not JSON" : `${shapeProblems(isRecordedRun, value)[0]?.message}`);
}
