import { fileBlocks, named, slicesOf } from "@evidence/core/node/internal";
import { BLOCK_BYTES } from "./limits";

/** Text, bytes, a stream of either, or a file on disk. Streams and files are never held whole. */
export type Content = string | Uint8Array | AsyncIterable<Uint8Array | string> | { file: string };

/** A file of a pack, by its path from the root. One with no content is a directory. */
export interface Entry {
  path: string;
  content?: Content;
}

/**
 * The content in blocks of `BLOCK_BYTES`, then one shorter block, which may be empty. What the compressor writes
 * depends on how its input is cut, so every kind of content is cut alike.
 */
export function blocksOf(content: Content): Iterable<Uint8Array> | AsyncIterable<Uint8Array> {
  if (typeof content === "string") return slicesOf(Buffer.from(content), BLOCK_BYTES);
  if (content instanceof Uint8Array) return slicesOf(content, BLOCK_BYTES);
  return recut(Symbol.asyncIterator in content ? content : fileChunks(content.file));
}

async function* recut(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array | string>): AsyncIterable<Uint8Array> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const piece of chunks) {
    const chunk = typeof piece === "string" ? Buffer.from(piece) : piece;
    held.push(chunk);
    size += chunk.length;
    if (size < BLOCK_BYTES) continue;
    let rest = joined(held);
    for (; rest.length >= BLOCK_BYTES; rest = rest.subarray(BLOCK_BYTES)) yield rest.subarray(0, BLOCK_BYTES);
    held = rest.length > 0 ? [rest] : [];
    size = rest.length;
  }
  yield joined(held);
}

const joined = (chunks: Uint8Array[]): Uint8Array => (chunks.length === 1 && chunks[0]) || Buffer.concat(chunks);

export function* fileChunks(path: string | Buffer): Iterable<Uint8Array> {
  try {
    yield* fileBlocks(path, BLOCK_BYTES);
  } catch (error) {
    throw named(`cannot read ${path}`, error);
  }
}
