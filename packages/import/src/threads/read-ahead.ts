// Large inputs are read ahead on other threads, and taken in order, so no result depends on how many there are.
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { sum } from "@evidence/core/internal";
import { isFile } from "@evidence/host";
import { isAllureName } from "../inputs/names";
import type { Candidate } from "../inputs/search";
import type { ReadOptions } from "../tests/describe";
import type { Batch, Threads } from "./threads";

/** Opening a file costs about as much as reading this many bytes of it. */
const OPENING_BYTES = 4096;
const BATCH_BYTES = 2 ** 20;
const LARGE_BATCH_BYTES = 4 * BATCH_BYTES;
/** With less, a thread costs more to start, warm up and copy from than it saves. */
const BYTES_FOR_A_THREAD = 24 * 2 ** 20;
/** With more, the main thread cannot keep up with what they read. */
const MOST_THREADS = 3;

/** Undefined if threads would not pay. @param threads how many to start, in place of as many as would pay. */
export async function readAhead(
  files: readonly Candidate[],
  options: ReadOptions,
  threads?: number,
): Promise<Threads | undefined> {
  // A thread makes its own mask, which takes the secrets.
  if (options.mask && !options.mask.secrets) return undefined;
  const batches = inBatches(files, threads === undefined ? BATCH_BYTES : 0);
  const worthwhile = Math.floor(sum(batches.map(({ bytes }) => bytes)) / BYTES_FOR_A_THREAD);
  const count = Math.min(threads ?? Math.min(worthwhile, availableParallelism() - 1, MOST_THREADS), batches.length - 1);
  // The pool hands a thread its task only while the main one is between batches.
  const waits = threads !== undefined || (batches[0]?.bytes ?? 0) > LARGE_BATCH_BYTES;
  return count > 0 ? new (await import("./threads")).Threads(batches, options, { count, waits }) : undefined;
}

function inBatches(files: readonly Candidate[], bytesEach: number): Batch[] {
  const batches: Batch[] = [];
  for (const file of files) {
    const size = sizeOf(file);
    if (size === undefined) continue;
    let last = batches.at(-1);
    if (!last || last.bytes >= bytesEach) {
      last = { files: [], bytes: 0 };
      batches.push(last);
    }
    last.files.push(file);
    last.bytes += OPENING_BYTES + size;
  }
  return batches;
}

/** Undefined for a file that another thread cannot open, or that can be read only once. */
function sizeOf({ absolute, path, passedOver, inZip, isNamed }: Candidate): number | undefined {
  if (passedOver || inZip) return undefined;
  // There is a small one for each test.
  if (isAllureName(path) && !isNamed) return 0;
  return isFile(absolute) ? statSync(absolute).size : undefined;
}
