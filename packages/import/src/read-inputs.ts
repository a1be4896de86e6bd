import { basename, dirname, join } from "node:path";
import { byCodeUnit, plural, UsageError } from "@evidence/core/internal";
import { Files } from "./inputs/archives";
import { ExitCodes } from "./inputs/exit-codes";
import { refuseLostShards, refuseMissingShards } from "./inputs/lost-shards";
import { isAllureName } from "./inputs/names";
import { A_PACK, ATTACHMENT } from "./inputs/ours";
import { FORMATS_HINT, notAReport, unreadable } from "./inputs/refusals";
import { type Candidate, type SearchOptions, search } from "./inputs/search";
import { EXCLUDED, isExitCodeFile } from "./inputs/walk";
import { type ReportFile, readFile } from "./read-file";
import type { ReadOptions } from "./tests/describe";
import { restored } from "./threads/batches";
import { readAhead } from "./threads/read-ahead";

export interface PassedOver {
  path: string;
  /** What it is, as in "another kind of file"; or "excluded". */
  reason: string;
}

export interface InputOptions extends SearchOptions {
  /** Covers every report. */
  exitCode?: number;
  /**
   * Set by a caller that ran the runner itself, and so has no use for exit-code files. If it failed, a shard with no
   * tests may be a lost one.
   */
  runnerFailed?: boolean;
  /** The caller does not judge the whole run, or ran only this part of it, so `junit-2-of-4.xml` may come alone. */
  mayBeOneShard?: boolean;
  /** How many threads read beside the main one. By default as many as would pay. */
  threads?: number;
  /** Told of each report as soon as it has been read. */
  onReport?(file: ReportFile): void;
}

/** Reads every report that the inputs lead to, in order of path. Whatever cannot be read is a `UsageError`. */
export async function readInputs(inputs: readonly string[], options: InputOptions, reading: ReadOptions) {
  const disk = new Files(options);
  try {
    const all: Candidate[] = [];
    for (const found of await search(inputs, options)) for (const file of await disk.open(found)) all.push(file);
    return await readAll(inputs, all, disk, options, reading);
  } finally {
    await disk.close();
  }
}

async function readAll(
  inputs: readonly string[],
  all: Candidate[],
  disk: Files,
  options: InputOptions,
  reading: ReadOptions,
) {
  const isExitCode = ({ absolute, passedOver }: Candidate) => !passedOver && isExitCodeFile(absolute);
  const candidates = all.filter((candidate) => !isExitCode(candidate));
  const { files, others } = await readEach(candidates, options, reading);
  const byPath = (a: Candidate, b: Candidate) => byCodeUnit(a.path, b.path);
  files.sort(byPath);
  const exitCodeFiles = options.runnerFailed === undefined ? all.filter(isExitCode) : undefined;
  const exitCodes = exitCodeFiles && new ExitCodes(exitCodeFiles, files, options.exitCode, disk, options);
  refuseEmptyInput(inputs, [...files, ...(exitCodeFiles ?? [])], others);
  if (exitCodes || options.runnerFailed)
    refuseLostShards(
      files,
      [...others, ...(exitCodeFiles ?? []).map((file) => ({ ...file, reason: "an exit code" }))],
      exitCodes,
      disk,
      options,
    );
  refuseMissingShards(files, disk, options, options.mayBeOneShard);
  return {
    files,
    exitCodes: exitCodes?.all() ?? [],
    passedOver: others.sort(byPath).map(({ path, reason }): PassedOver => ({ path, reason })),
  };
}

async function readEach(candidates: readonly Candidate[], { threads, onReport }: InputOptions, reading: ReadOptions) {
  const files: ReportFile[] = [];
  const others: (Candidate & PassedOver)[] = [];
  const attachments = new Attachments();
  // Allure's results come first, because they say which other files are their attachments.
  const inOrder = [true, false].flatMap((first) => candidates.filter(({ path }) => isAllureName(path) === first));
  const ahead = await readAhead(inOrder, reading, threads);
  try {
    for (const candidate of inOrder) {
      const early = ahead && (await ahead.take(candidate));
      const found =
        candidate.passedOver ??
        (attachments.has(candidate) ? ATTACHMENT : restored(early, reading)) ??
        (await readFile(candidate, reading).catch((error) => {
          throw unreadable(candidate.path, error);
        }));
      if (typeof found !== "string") {
        const file = Object.assign(candidate, found, { allure: found.report.allure });
        files.push(attachments.noting(file));
        onReport?.(file);
      } else if (candidate.isNamed && found !== EXCLUDED && found !== ATTACHMENT) throw refusal(candidate.path, found);
      else others.push({ ...candidate, reason: found });
    }
  } finally {
    await ahead?.stop();
  }
  return { files, others };
}

class Attachments {
  private readonly claimed = new Set<string>();
  private readonly folders = new Set<string>();

  noting(file: ReportFile): ReportFile {
    if (file.allure) this.folders.add(dirname(file.absolute));
    for (const name of file.allure?.attachments ?? []) this.claimed.add(join(dirname(file.absolute), name));
    return file;
  }

  has({ absolute, path }: Candidate): boolean {
    if (isAllureName(path)) return false;
    const isNamedSo = this.folders.has(dirname(absolute)) && /-attachment(\.|$)/.test(basename(absolute));
    return isNamedSo || this.claimed.has(absolute);
  }
}

const PACK_HINT =
  "Name a pack itself, with no reports beside it: `evidence verdict <pack>`. To join it with reports, import those first and name both packs.";

const refusal = (path: string, what: string): UsageError =>
  what === A_PACK ? new UsageError(`${path} is a pack, not a report`, PACK_HINT) : notAReport(path, what);

/** An input with no report in it may be a shard that was lost, whatever the other inputs hold. */
function refuseEmptyInput(
  inputs: readonly string[],
  files: readonly Candidate[],
  others: readonly (Candidate & PassedOver)[],
): void {
  const excused = files.length > 0 ? others.filter(({ reason }) => reason === EXCLUDED || reason === ATTACHMENT) : [];
  const withReports = new Set([...files, ...excused].flatMap((file) => [...file.inputs]));
  const empty = inputs.find((input) => !withReports.has(input));
  if (empty === undefined) return;
  const held = others.filter((other) => other.inputs.has(empty));
  const listed = held
    .slice(0, 3)
    .map(({ path, reason }) => `${path} (${reason})`)
    .join(", ");
  const more = held.length > 3 ? ` and ${plural(held.length - 3, "other file")}` : "";
  throw new UsageError(
    `${empty}: no report was found, only ${listed}${more}`,
    held.some(({ reason }) => reason === A_PACK) ? PACK_HINT : FORMATS_HINT,
  );
}
