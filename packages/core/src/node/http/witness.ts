import { crc32 } from "node:zlib";

interface Seen {
  start: number;
  end: number;
  crc: number;
}

/**
 * Remembers the ranges that were read, to prove that the whole file, streamed later for its hash, is the one that they
 * came from. A server need not send an ETag, and a verdict must not name a file that it did not judge.
 */
export class Witness {
  readonly #seen: Seen[] = [];

  /** Passes on the bytes from `start`, and remembers them. */
  async *remember(start: number, chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    const seen = { start, end: start, crc: 0 };
    for await (const chunk of chunks) {
      seen.end += chunk.length;
      seen.crc = crc32(chunk, seen.crc);
      yield chunk;
    }
    this.#seen.push(seen);
  }

  /** Passes on the whole file, and throws `changed()` if it differs from anything remembered. */
  async *confirm(chunks: AsyncIterable<Uint8Array>, changed: () => Error): AsyncIterable<Uint8Array> {
    const waiting = this.#seen.map((seen) => ({ ...seen, again: 0 })).sort((a, b) => b.start - a.start);
    let current: typeof waiting = [];
    let at = 0;
    for await (const chunk of chunks) {
      const next = at + chunk.length;
      while ((waiting.at(-1)?.start ?? next) < next) current.push(...waiting.splice(-1));
      for (const range of current) {
        range.again = crc32(chunk.subarray(Math.max(0, range.start - at), range.end - at), range.again);
        if (range.end <= next && range.again !== range.crc) throw changed();
      }
      current = current.filter(({ end }) => end > next);
      at = next;
      yield chunk;
    }
  }
}
