// What every thread does, the main one too: take the next batch of files, and read each to plain data.
import { deserialize, serialize } from "node:v8";
import { Hits } from "@evidence/core/internal";
import { FORMATS } from "../formats";
import { type FileContents, type FileToRead, readFile } from "../read-file";
import { Report } from "../report";
import type { ReadOptions } from "../tests/describe";
import { Room, type RoomUsed } from "../tests/room";
import { Span } from "../tests/span";
import { addTests, type Changes, changesOf } from "./changes";

export interface Job {
  batches: FileToRead[][];
  /** How many batches have been taken, in memory that the threads share. */
  taken: Int32Array;
}

interface PlainReport {
  formatId: string;
  sha256: string;
  kept: Uint8Array[] | undefined;
  report: Partial<Report>;
  room: RoomUsed | undefined;
}

/** A report, what the file is instead, or nothing if it could not be read. */
export type EarlyRead = PlainReport | string | undefined;

/** Undefined once every batch has been taken. */
export async function readNextBatch({ batches, taken }: Job, options: ReadOptions) {
  const index = Atomics.add(taken, 0, 1);
  const files = batches[index];
  if (!files) return undefined;
  const reads: EarlyRead[] = [];
  for (const file of files) reads.push(await readPlain(file, options));
  return { index, reads };
}

async function readPlain(file: FileToRead, options: ReadOptions): Promise<EarlyRead> {
  const room = new Room();
  // The main thread reads it again when its turn comes, and throws then.
  const read = await readFile(file, { ...options, room }).catch(() => undefined);
  if (typeof read !== "object") return read;
  const { format, sha256, kept, report } = read;
  return { formatId: format.id, sha256, kept, report: report.found(), room: room.usedSoFar() };
}

/** What `readFile` would give now. Undefined if it must be asked, as the run has less room left than the reading took. */
export function restored(early: EarlyRead, options: ReadOptions): FileContents | string | undefined {
  if (typeof early !== "object") return early;
  const { sha256, kept, room } = early;
  const format = FORMATS.find(({ id }) => id === early.formatId);
  if (!format || (room && options.room?.takeAll(room) === false)) return undefined;
  const report = Object.assign(new Report(options), early.report);
  // Only data passes between threads.
  Object.setPrototypeOf(report.span, Span.prototype);
  for (const { hits } of report.sources) Object.setPrototypeOf(hits, Hits.prototype);
  return { format, sha256, kept, report };
}

const testsIn = (early: EarlyRead) => (typeof early === "object" && early.report.tests) || [];

/** For the way between threads, where a message would turn each Buffer into a Uint8Array. It uses the reads up. */
export function bytesOf(reads: EarlyRead[]): Uint8Array {
  const changes = reads.map((early) => changesOf(testsIn(early).splice(0)));
  return serialize({ reads, changes });
}

export function readsOf(bytes: Uint8Array): EarlyRead[] {
  const { reads, changes }: { reads: EarlyRead[]; changes: Changes[] } = deserialize(bytes);
  for (const [index, early] of reads.entries()) addTests(changes[index] ?? [], testsIn(early));
  return reads;
}
