// Reads the files of a run that the page shows: the most useful first, until there is no more room.
import {
  CHECKS,
  type CheckRecord,
  type Container,
  checksOf,
  decodeLossy,
  inReadingOrder,
  isFailing,
  lengthCutFrom,
  MAX_NOTE_LENGTH,
  pathsOfCopies,
  readCopy,
  type TestFacts,
} from "@evidence/core/internal";
import {
  MAX_ATTACHMENT_BYTES,
  MAX_DETAIL_LENGTH,
  MAX_EMBEDDED_BYTES,
  MAX_FILES_READ,
  MAX_LOG_BYTES,
  MAX_PASSAGE_LENGTH,
} from "../limits";
import type { Facts } from "../output";
import { type Content, contentOf, shortened, textOf } from "./content";

/** About what a test's name, id and place take in the page. */
const ROW_LENGTH = 160;

/** The paths of a test's files, from the pack's root. */
export interface TestPaths {
  details?: string;
  logs: string[];
  /** Each step's step.json, by its ordinal. */
  steps: Map<number, string>;
  /** The failure records that say more than their notes, by ordinal. */
  records: Map<number, string>;
  attachments: string[];
}

/** A file that did not fit or could not be read is not among the `texts` or `contents`. */
export interface RunFiles {
  /** By test id, for the tests that have any. */
  paths: Map<string, TestPaths>;
  /** The logs of the checks that did not pass. */
  checkLogs: Map<CheckRecord, string>;
  texts: Map<string, string>;
  contents: Map<string, Content>;
}

/** A flaky test's failed attempts need explaining too. */
const wentWrong = (test: TestFacts) => isFailing(test) || test.flaky === true;

export async function readFiles(facts: Facts, pack: Container | undefined): Promise<RunFiles> {
  const files: RunFiles = { paths: new Map(), checkLogs: new Map(), texts: new Map(), contents: new Map() };
  if (!pack) return files;
  files.checkLogs = await checkLogsIn(facts, pack);
  for (const test of facts.tests) {
    const paths = pathsOf(test, facts, pack);
    if (paths) files.paths.set(test.id, paths);
  }
  const tests = facts.tests.filter(({ id }) => files.paths.has(id));
  const [failing, others] = [tests.filter(wentWrong), tests.filter((test) => !wentWrong(test))];
  const sizeOf = (path: string) => pack.index.sizeOf(path) ?? Infinity;

  const logs = new Set([...files.checkLogs.values(), ...[...files.paths.values()].flatMap(({ logs }) => logs)]);
  const lengthOf = (path: string) => (logs.has(path) ? Math.min(sizeOf(path), MAX_PASSAGE_LENGTH) : sizeOf(path));
  const textsOf = ({ id }: TestFacts) => textPaths(files.paths.get(id));
  const fitting = (room: number, paths: string[]) =>
    within(
      room,
      paths.filter((path) => sizeOf(path) <= MAX_LOG_BYTES),
      lengthOf,
    );
  const urgent = fitting(MAX_DETAIL_LENGTH, [...files.checkLogs.values(), ...failing.flatMap(textsOf)]);
  // The output of passing tests must not make the page of a large run slow to open.
  const rest = fitting(urgent.room - facts.tests.length * ROW_LENGTH, others.flatMap(textsOf));
  for await (const [path, bytes] of read(pack, [...urgent.paths, ...rest.paths]))
    files.texts.set(path, logs.has(path) ? shortened(decodeLossy(bytes)) : (textOf(bytes) ?? ""));

  const media = [failing, others].flatMap((some) => mostUsefulFirst(some, facts, files));
  const embedded = within(
    MAX_EMBEDDED_BYTES,
    media.filter((path) => sizeOf(path) <= MAX_ATTACHMENT_BYTES),
    sizeOf,
  );
  for await (const [path, bytes] of read(pack, embedded.paths)) files.contents.set(path, contentOf(bytes));
  return files;
}

/** A record names its log from its own folder, which a merge moves. The facts have the records in the same order. */
async function checkLogsIn(facts: Facts, pack: Container): Promise<RunFiles["checkLogs"]> {
  const folders: string[] = [];
  for (const path of checksOf(facts).length > 0 ? pathsOfCopies(CHECKS, pack) : []) {
    const copy = await readCopy(CHECKS, pack, path);
    if (copy.state === "read") folders.push(...copy.value.checks.map(() => path.replace(/[^/]+$/, "")));
  }
  const logs: RunFiles["checkLogs"] = new Map();
  for (const [index, record] of checksOf(facts).entries())
    if (record.outcome !== "pass" && record.log && folders[index]) logs.set(record, folders[index] + record.log);
  return logs;
}

export const textPaths = (paths: TestPaths | undefined): string[] =>
  paths ? [...[paths.details ?? []].flat(), ...paths.records.values(), ...paths.logs, ...paths.steps.values()] : [];

/** Undefined if the test has nothing but its result. */
function pathsOf({ id }: TestFacts, { failureNotes, screenshots }: Facts, { index }: Container): TestPaths | undefined {
  const folder = `tests/${id}`;
  if (!index.hasFolder(folder)) return undefined;
  const all = index.filesUnder(folder).filter((path) => !path.endsWith("/result.yaml") && index.sizeOf(path) !== 0);
  if (all.length === 0) return undefined;
  const shots = new Set(screenshots.get(id)?.map(({ path }) => path));
  const wasCut = (ordinal: number) =>
    failureNotes
      .get(id)
      ?.some(
        (note) =>
          note.ordinal === ordinal &&
          Object.values(note).some((text) => `${text}`.length >= MAX_NOTE_LENGTH - 1 || lengthCutFrom(`${text}`) > 0),
      );

  const paths: TestPaths = { logs: [], steps: new Map(), records: new Map(), attachments: [] };
  for (const path of all.sort()) {
    const name = path.slice(folder.length + 1);
    const [, digits, inStep] = /^steps\/(\d+)-[^/]+\/(step\.json|failure\.yaml)$/.exec(name) ?? [];
    if (name === "details.json") paths.details = path;
    else if (inStep === "step.json") paths.steps.set(Number(digits), path);
    else if (inStep && wasCut(Number(digits))) paths.records.set(Number(digits), path);
    else if (inStep || name === "logs/meta.yaml" || shots.has(path)) continue;
    else if (name.startsWith("logs/")) paths.logs.push(path);
    else paths.attachments.push(path);
  }
  return paths;
}

/** One picture of each test, where it failed or else where it stopped; then their other pictures; then the rest. */
function mostUsefulFirst(tests: readonly TestFacts[], { screenshots }: Facts, { paths }: RunFiles): string[] {
  const ranked = tests.flatMap(({ id, steps }) => {
    const shots = screenshots.get(id) ?? [];
    const attached = paths.get(id)?.attachments ?? [];
    const pictures = [...attached.filter((path) => PICTURE_NAME.test(path)), ...shots.map(({ path }) => path)];
    const failed = new Set(steps.filter(isFailing).map(({ ordinal }) => ordinal));
    const best = shots.find(({ ordinal }) => failed.has(ordinal))?.path ?? pictures.at(-1);
    return [
      ...pictures.map((path) => ({ path, rank: path === best ? 0 : 1 })),
      ...attached.filter((path) => !PICTURE_NAME.test(path)).map((path) => ({ path, rank: 2 })),
    ];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ path }) => path);
}

const PICTURE_NAME = /\.(png|jpe?g|gif|webp)$/i;

/** Those of the candidates that fit in `room`, taken in order, and the room that is left. */
function within(room: number, candidates: readonly string[], costOf: (path: string) => number) {
  const paths: string[] = [];
  let left = room;
  for (const path of candidates) {
    if (paths.length === MAX_FILES_READ) break;
    if (costOf(path) > left) continue;
    left -= costOf(path);
    paths.push(path);
  }
  return { paths, room: left };
}

/** A damaged file must not cost the report. Its test says that something is not shown. */
async function* read(pack: Container, paths: readonly string[]): AsyncIterable<[string, Uint8Array]> {
  for (const path of inReadingOrder(pack, [...new Set(paths)])) {
    const bytes = await pack.read(path).catch(() => undefined);
    if (bytes) yield [path, bytes];
  }
}
