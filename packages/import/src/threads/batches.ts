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
export type Reading = PlainReport | string | undefined;

/** Undefined once every batch has been taken. */
export async function readNextBatch({ batches, taken }: Job, options: ReadOptions) {
  const index = Atomics.add(taken, 0, 1);
  const files = batches[index];
  if (!files) return undefined;
  const readings: Reading[] = [];
  for (const file of files) readings.push(await readPlain(file, options));
  return { index, readings };
}

async function readPlain(file: FileToRead, options: ReadOptions): Promise<Reading> {
  const room = new Room();
  // The main thread reads it again when its turn comes, and throws then.
  const read = await readFile(file, { ...options, room }).catch(() => undefined);
  if (typeof read !== "object") return read;
  const { format, sha256, kept, report } = read;
  return { formatId: format.id, sha256, kept, report: report.found(), room: room.usedSoFar() };
}

/** What `readFile` would give now. Undefined if it must be asked, as the run has less room left than the reading took. */
export function restored(reading: Reading, options: ReadOptions): FileContents | string | undefined {
  if (typeof reading !== "object") return reading;
  const { sha256, kept, room } = reading;
  const format = FORMATS.find(({ id }) => id === reading.formatId);
  if (!format || (room && options.room?.takeAll(room) === false)) return undefined;
  const report = Object.assign(new Report(options), reading.report);
  // Only data passes between threads.
  Object.setPrototypeOf(report.span, Span.prototype);
  for (const { hits } of report.sources) Object.setPrototypeOf(hits, Hits.prototype);
  return { format, sha256, kept, report };
}

const testsIn = (reading: Reading) => (typeof reading === "object" && reading.report.tests) || [];

/** For the way between threads, where a message would turn each Buffer into a Uint8Array. It uses the readings up. */
export function bytesOf(readings: Reading[]): Uint8Array {
  const changes = readings.map((reading) => changesOf(testsIn(reading).splice(0)));
  return serialize({ readings, changes });
}

export function readingsOf(bytes: Uint8Array): Reading[] {
  const { readings, changes }: { readings: Reading[]; changes: Changes[] } = deserialize(bytes);
  for (const [index, reading] of readings.entries()) addTests(changes[index] ?? [], testsIn(reading));
  return readings;
}
