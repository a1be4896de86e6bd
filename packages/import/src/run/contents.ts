import { statSync } from "node:fs";
import { posix } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import {
  buildFacts,
  CATALOG_SNAPSHOT_PATH,
  CHANGE,
  CHECKS,
  type Change,
  type CheckRecord,
  type CheckRecords,
  COMPONENTS,
  COVERAGE,
  type Container,
  containerOf,
  distinctFindings,
  EVERY_TEST,
  type FailureIndex,
  type FailureNote,
  FINDINGS,
  FileTree,
  MAX_NOTE_LENGTH,
  type Mask,
  MUTANTS,
  type MutationRun,
  maskStrings,
  memoryContainer,
  namedFiles,
  type PackFacts,
  type Policy,
  REPORTS,
  type Run,
  reportOf,
  type StoredComponents,
  type StoredCoverage,
  type StoredFindings,
  type StoredMutants,
  type TestFacts,
  textsOfFailure,
  wentWrong,
} from "@evidence/core/internal";
import { maskBlocks } from "@evidence/core/node/internal";
import {
  blocksOf,
  type Content,
  type Entry,
  explainingEntries,
  failureRecordOf,
  hasDetails,
  resultOf,
  type StepDescription,
  testEntries,
  yamlEntry,
} from "@evidence/pack/internal";
import type { Kind } from "../formats";
import type { ReadReport } from "../read-file";
import type { ImportedTest } from "../tests/describe";
import type { Snapshot } from "./catalog";
import { originalEntries, originalsOf, reportIndexOf } from "./originals";

const NAME = "the imported run";

/** All that an imported run holds. Its facts and its pack are both made from this, which keeps the two equal. */
export interface Contents {
  run: Run;
  /** In order of id. */
  tests: readonly ImportedTest[];
  failureIndex: FailureIndex;
  reports: readonly ReadReport[];
  /** Those that an exit code covers. */
  confirmed: ReadonlySet<ReadReport>;
  coverage: StoredCoverage;
  checks: CheckRecord[];
  /** Of the `mutate` checks. */
  mutation: MutationRun[];
  change: Change | undefined;
  components?: StoredComponents;
  snapshot: Snapshot | undefined;
  /** Attachments, and whatever else the caller adds. */
  extras: readonly Entry[];
  /** The tests and the manifest are masked already. */
  mask: Mask;
}

/** The files of the pack that hold its evidence besides the tests, by path. */
function evidenceFiles(contents: Contents, originals = originalsOf(contents.reports, contents.mask)) {
  const { reports, confirmed, coverage, checks, mutation, change, components, mask } = contents;
  const ofKind = (kind: Kind) => reports.filter(({ format }) => format.kind === kind);
  const scans = ofKind("findings");
  const files = new Map<string, unknown>();
  if (ofKind("coverage").length > 0) files.set(COVERAGE.path, coverage);
  if (scans.length > 0) {
    const analyses = scans.map(({ sha256, component, report: { incomplete, tools, findings } }) => ({
      sha256,
      ...(component && { component }),
      ...(incomplete && { incomplete }),
      tools,
      findings: distinctFindings(findings),
    }));
    files.set(FINDINGS.path, { evidence_findings: 1, reports: analyses } satisfies StoredFindings);
  }
  const runs = [
    ...mutation,
    ...ofKind("mutants").map(({ component, report: { incomplete, mutants } }) => ({
      ...(component && { component }),
      ...(incomplete && { incomplete }),
      mutants,
    })),
  ];
  if (runs.length > 0) files.set(MUTANTS.path, { evidence_mutants: 1, runs } satisfies StoredMutants);
  if (checks.length > 0) files.set(CHECKS.path, { evidence_checks: 1, checks } satisfies CheckRecords);
  if (change) files.set(CHANGE.path, change);
  const masked = maskStrings(files, mask, /^(id|components?)$/);
  // Its names and labels are masked already.
  masked.set(REPORTS.path, reportIndexOf(reports, confirmed, originals));
  // What is carried was masked when it was read.
  if (components)
    masked.set(COMPONENTS.path, { ...components, missing: maskStrings(components.missing, mask, /^name$/) });
  return masked;
}

/** The files of the pack, made one at a time. */
export function* entriesOf(contents: Contents): Iterable<Entry> {
  const { run, tests, failureIndex, reports, snapshot, extras, mask } = contents;
  const masked = ({ path, content = "" }: Entry) => ({ path, content: maskBlocks(blocksOf(content), mask) });
  yield yamlEntry("run.yaml", run);
  yield yamlEntry("failure.yaml", failureIndex);
  if (snapshot) yield { path: CATALOG_SNAPSHOT_PATH, content: snapshot.bytes };
  for (const test of tests)
    for (const entry of testEntries(test)) yield entry.path.includes("/attachments/") ? masked(entry) : entry;
  const originals = originalsOf(reports, mask);
  for (const [path, value] of evidenceFiles(contents, originals)) yield { path, content: `${JSON.stringify(value)}\n` };
  for (const entry of originalEntries(originals)) yield masked(entry);
  yield* extras.map(masked);
}

/** What reading the written pack would give, without writing it. */
export async function factsOf(contents: Contents, policies: readonly Policy[]): Promise<PackFacts> {
  const { run, tests, failureIndex, snapshot } = contents;
  const explained = tests.filter(hasMoreThanFacts);
  const parts = {
    sha256: null,
    validation: reportOf("L0", run.status, []),
    runId: run.run_id,
    run,
    tests: tests.map((test): TestFacts => Object.assign(resultOf(test), { id: test.id })),
    failureIndex: { state: "read", value: failureIndex } as const,
    failureNotes: failureNotesOf(tests),
    screenshots: new Map(),
    ...(explained.length > 0 && { testFiles: filesOf(explained) }),
    catalog: snapshot ? { catalog: snapshot.catalog, sha256: snapshot.sha256, source: snapshot.source } : null,
  };
  const pack = await packWith(namedFiles(snapshot?.catalog, policies), contents);
  return buildFacts(parts, pack, policies, evidenceFiles(contents));
}

const hasMoreThanFacts = (test: ImportedTest): boolean =>
  test.logs !== undefined ||
  hasDetails(test) ||
  test.steps?.some(({ failure }) => (failure?.stack?.length ?? 0) > MAX_NOTE_LENGTH) === true;

const bytesOf = async (content: Content): Promise<Uint8Array> =>
  content instanceof Uint8Array ? content : buffer(Readable.from(blocksOf(content)));

function sizeOf(content: Content): number {
  if (typeof content === "string" || content instanceof Uint8Array) return content.length;
  // A file that has gone since is found out when it is read.
  return ("file" in content && statSync(content.file, { throwIfNoEntry: false })?.size) || 1;
}

/** The tests' files as their pack would hold them. An attachment stays on the disk until it is read. */
const filesOf = (tests: readonly ImportedTest[]) => (): Container => {
  const index = new FileTree<{ size: number; content: Content }>(NAME);
  for (const test of tests)
    for (const { path, content = "" } of explainingEntries(test))
      index.addFile(path, { size: sizeOf(content), content });
  return containerOf(index, async (path) => bytesOf(index.fileAt(path).content));
};

/** A pack in memory that has only the named files. */
async function packWith(names: readonly string[], contents: Contents): Promise<Container> {
  // As a container finds them: in any Unicode form, and with any `./`.
  const plain = (path: string) => posix.normalize(path).normalize("NFC");
  const wanted = new Set(names.map(plain));
  const isWanted = (path: string) => wanted.has(plain(path)) || wanted.has(path.replace(/^tests\/[^/]+\//, EVERY_TEST));
  const tests = [...wanted].some((name) => name.startsWith("tests/")) ? contents.tests : [];

  const files: [string, Uint8Array][] = [];
  for (const { path, content } of names.length > 0 ? entriesOf({ ...contents, tests }) : []) {
    if (content !== undefined && isWanted(path)) files.push([path, await bytesOf(content)]);
  }
  return memoryContainer(NAME, files);
}

function failureNotesOf(tests: readonly ImportedTest[]): Map<string, FailureNote[]> {
  const noteOf = (step: StepDescription, index: number): FailureNote | [] => {
    const record = failureRecordOf(step);
    return record ? { step: step.id, ordinal: index + 1, ...textsOfFailure(record) } : [];
  };
  const notes = new Map<string, FailureNote[]>();
  for (const { id, status, steps } of tests) if (steps && wentWrong(status)) notes.set(id, steps.flatMap(noteOf));
  return notes;
}
