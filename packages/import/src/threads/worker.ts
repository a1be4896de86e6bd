// A thread that reads reports. The build makes it the file that `read-ahead.ts` starts.
import { maskerOf } from "@evidence/host";
import { worker, workerEmit } from "workerpool";
import type { ReadOptions } from "../tests/describe";
import { bytesOf, type Job, readNextBatch } from "./batches";

export type PlainOptions = Omit<ReadOptions, "room" | "mask"> & { secrets: readonly string[] | undefined };

export interface SentBatch {
  index: number;
  bytes: Uint8Array;
}

worker({
  async read(job: Job, { secrets, ...plain }: PlainOptions) {
    const options = { ...plain, mask: secrets && maskerOf(secrets) };
    const first = readNextBatch(job, options);
    // It has started, and taken its first batch.
    workerEmit(undefined);
    for (let batch = await first; batch; batch = await readNextBatch(job, options))
      workerEmit({ index: batch.index, bytes: bytesOf(batch.reads) } satisfies SentBatch);
  },
});
