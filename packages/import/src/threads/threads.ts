import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { debuglog } from "node:util";
import { messageOf } from "@evidence/core/internal";
import { pool } from "workerpool";
import type { Candidate } from "../inputs/search";
import type { ReadOptions } from "../tests/describe";
import { type EarlyRead, type Job, readNextBatch, readsOf } from "./batches";
import type { PlainOptions, SentBatch } from "./worker";

const debug = debuglog("evidence");

/** A library caller's own flags, such as a loader, are not for it. It keeps little, so a small heap for new objects will do. */
const THREAD = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 16 } };

export interface Batch {
  files: Candidate[];
  bytes: number;
}

/** Shares batches of files between the main thread and `count` others. If it `waits`, one of those reads first. */
export class Threads {
  private readonly pool;
  private readonly job: Job;
  /** Those that have been read, by their index. Another thread's stay bytes until their turn, which saves memory. */
  private readonly ready = new Map<number, () => EarlyRead[]>();
  private current: EarlyRead[] | undefined;
  private readonly news = new EventEmitter();
  private readonly started: Promise<unknown> | undefined;
  /** The batch and the file that are next to be taken. */
  private index = 0;
  private position = 0;
  private isStopped = false;

  constructor(
    private readonly batches: readonly Batch[],
    private readonly options: ReadOptions,
    { count, waits }: { count: number; waits: boolean },
  ) {
    this.job = {
      batches: batches.map(({ files }) =>
        files.map(({ absolute, path, isNamed, isMatch }) => ({ absolute, path, isNamed, isMatch })),
      ),
      taken: new Int32Array(new SharedArrayBuffer(4)),
    };
    const { cwd, keepsOutput, mergesRetries, mask } = options;
    const plain: PlainOptions = { cwd, keepsOutput, mergesRetries, secrets: mask?.secrets };
    this.pool = pool(join(import.meta.dirname, "reader.cjs"), { maxWorkers: count, workerThreadOpts: THREAD });
    if (waits) this.started = once(this.news, "news");
    for (let thread = 0; thread < count; thread++)
      this.pool.exec("read", [this.job, plain], { on: (batch) => this.receive(batch) }).catch((error) => {
        // The main thread reads what is left.
        if (!this.isStopped) debug("a thread failed: %s", messageOf(error));
        return this.stop();
      });
  }

  /** To be asked for every file, in order. */
  async take(file: Candidate): Promise<EarlyRead> {
    if (this.batches[this.index]?.files[this.position] !== file) return undefined;
    if (this.position === 0) this.current = await this.nextBatch();
    const early = this.current?.[this.position];
    if (++this.position === this.batches[this.index]?.files.length) {
      this.ready.delete(this.index++);
      this.position = 0;
    }
    return early;
  }

  async stop(): Promise<void> {
    // Ending the pool fails its tasks, and each of those calls this again.
    if (this.isStopped) return;
    this.isStopped = true;
    this.news.emit("news");
    await this.pool.terminate(true);
  }

  /** While another thread reads it, this one reads further on. */
  private async nextBatch(): Promise<EarlyRead[] | undefined> {
    await this.started;
    await setImmediate();
    while (!this.ready.has(this.index) && !this.isStopped) {
      const batch = await readNextBatch(this.job, this.options);
      if (batch) this.ready.set(batch.index, () => batch.reads);
      if (!this.ready.has(this.index) && !this.isStopped) await (batch ? setImmediate() : once(this.news, "news"));
    }
    return this.ready.get(this.index)?.();
  }

  private receive(batch: SentBatch | undefined): void {
    if (batch) {
      debug("a thread read batch %d", batch.index);
      this.ready.set(batch.index, () => readsOf(batch.bytes));
    }
    this.news.emit("news");
  }
}
