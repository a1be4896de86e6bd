// The mutants of a change: on its lines that the tests run, in the order in which they are tried.
import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import {
  addsAnyOf,
  byCodeUnit,
  type Change,
  type ChangedFile,
  getOrAdd,
  type SourceCoverage,
} from "@evidence/core/internal";
import { CommitFiles, markedApart, onDisk, pathFrom, rootOf, textAt } from "@evidence/host";
import { fileOf, importReports } from "@evidence/import";
import {
  calledOn,
  isTestFile,
  isTooling,
  languageOf,
  MAX_PARSED_LENGTH,
  mockedIn,
  mutantsOf,
  type SourceMutant,
  shapesOf,
  toolingAmong,
  withSyntax,
} from "@evidence/source";
import type { Check, CheckContext, FinishedCheck } from "../check";
import { extensionsTestedBy } from "./commands";

export interface SourceFile {
  /** From the working directory, spelled as on the disk. */
  path: string;
  text: string;
  /** One that gives the same bytes back. */
  encoding: "utf8" | "latin1";
}

export type Candidate = SourceMutant & { file: SourceFile };

export const isSource = (path: string): boolean =>
  languageOf(path) !== undefined && !isTestFile(path) && !isTooling(path);

export async function findMutants(change: Change, tests: Check, ran: FinishedCheck, context: CheckContext) {
  const changed = change.files.filter(({ path }) => languageOf(path) && !isTestFile(path));
  // Another component's code is for its own tests to check, and these may never load it.
  const isOwn = ({ path }: ChangedFile) => !tests.component || context.isInComponent?.(tests.component, path) !== false;
  const written = await ownCode(changed.filter(isOwn), change, context);
  const found = {
    candidates: [] as Candidate[],
    unparsed: [] as { path: string; line: number }[],
    generated: [] as string[],
  };
  if (written.length === 0) return { ...found, isMeasured: false };

  const coverage = await coverageOf(ran, context);
  const extensions = coverage ? undefined : await extensionsTestedBy(tests, context);
  const oldShapes = shapeReader(changed, context);
  const called = coverage ? await calledByTests(change, context.cwd) : new Set<string>();
  let isMeasured = coverage !== undefined;
  for (const { path, edits } of written.toSorted((a, b) => byCodeUnit(a.path, b.path))) {
    const isTested = coverage?.has(path) ?? extensions?.includes(posix.extname(path).slice(1)) ?? true;
    const hasRun = coverage?.get(path)?.lines.covered !== 0;
    if (!isTested || (!hasRun && called.size === 0)) continue;
    const place = String(onDisk(resolve(context.cwd, path)));
    const stats = lstatSync(place, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    if (stats.size > MAX_PARSED_LENGTH) {
      found.generated.push(path);
      continue;
    }
    const file = readSource(place, context.cwd);
    const wanted = {
      isChanged: (first: number, last: number) => addsAnyOf(edits, first, last),
      ran: linesRun(coverage?.get(path)),
      oldShapes: await oldShapes(path),
    };
    const read = await withSyntax(path, file.text, (syntax) => ({
      ...(hasRun ? mutantsOf(syntax, wanted) : { mutants: [], unparsed: [] }),
      mocked: mockedIn(syntax, called, wanted),
    }));
    for (const mutant of read ? [...read.mocked, ...read.mutants] : []) found.candidates.push({ ...mutant, file });
    if (!hasRun && read?.mocked.length) isMeasured = false;
    for (const line of new Set(read?.unparsed ?? [edits[0]?.new_line ?? 1])) found.unparsed.push({ path, line });
  }
  found.candidates.sort((a, b) => Number(!a.empties) - Number(!b.empties));
  return { ...found, isMeasured };
}

/** The functions that the change's new lines of tests call. */
async function calledByTests({ files }: Change, cwd: string): Promise<Set<string>> {
  const called = new Set<string>();
  for (const { path, edits } of files.filter(({ path }) => isTestFile(path) && languageOf(path))) {
    const isChanged = (first: number, last: number) => addsAnyOf(edits, first, last);
    const names = await withSyntax(path, textAt(cwd, path) ?? "", (syntax) => calledOn(syntax, isChanged));
    for (const name of names ?? []) called.add(name);
  }
  return called;
}

/** Those with new lines, less the tooling that changed-line coverage leaves out too. */
async function ownCode(files: readonly ChangedFile[], change: Change, { cwd, repository }: CheckContext) {
  const written = files.filter(({ edits }) => edits.some(({ added }) => added > 0));
  const tooling = await toolingAmong(written, {
    marked: (paths) => markedApart(repository, change, paths),
    versionsOf: ({ path }) => ({ before: () => "", after: () => textAt(cwd, path) ?? "" }),
  });
  return written.filter((file) => !tooling.includes(file));
}

function readSource(place: string, cwd: string): SourceFile {
  const bytes = readFileSync(place);
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { path: pathFrom(cwd, place), text: bytes.toString(encoding), encoding };
}

/** The files that the check measured, by their paths from the working directory. Undefined if it measures none. */
async function coverageOf({ written }: FinishedCheck, { sourceOptions, cwd, env }: CheckContext) {
  const reports = new Set(written?.reports.filter(({ format }) => format.kind === "coverage").map(fileOf));
  if (reports.size === 0) return undefined;
  const imported = await importReports([...reports], { ...sourceOptions, env, mayBeOneShard: true });
  const { coverage } = await imported.facts();
  const placed = coverage.state === "read" ? coverage.value.filter(({ not_found }) => !not_found) : [];
  const root = rootOf(sourceOptions);
  const entries = placed.map((source) => [pathFrom(cwd, resolve(root, source.path)), source] as const);
  return placed.length > 0 ? new Map(entries) : undefined;
}

/** Where no report tells the lines apart, any may have run. */
function linesRun({ covered_lines = [], missed_lines = [] }: Partial<SourceCoverage> = {}) {
  const [covered, missed] = [new Set(covered_lines), new Set(missed_lines)];
  return (line: number) =>
    covered.size + missed.size === 0 || covered.has(line) ? true : missed.has(line) ? false : undefined;
}

/** Gives the shapes that the changed files of a file's language had at the base. */
function shapeReader(changed: readonly ChangedFile[], context: CheckContext) {
  const oldPaths = changed.flatMap(({ path, old_path = path, status }) => (status === "added" ? [] : old_path));
  const read = new CommitFiles(context.repository, context.base()).reader(oldPaths);
  const known = new Map<string | undefined, Promise<Set<string>>>();
  const familyOf = (path: string) => languageOf(path)?.family;
  return (own: string) =>
    getOrAdd(known, familyOf(own), async () => {
      const shapes = new Set<string>();
      for (const path of oldPaths.filter((path) => familyOf(path) === familyOf(own)))
        for (const shape of (await withSyntax(path, String(read(path) ?? ""), shapesOf)) ?? []) shapes.add(shape);
      return shapes;
    });
}
