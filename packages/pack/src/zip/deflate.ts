import { constants, deflateRawSync } from "node:zlib";

/** Is given one file's blocks in order, and gives the deflated bytes of each. */
export type Deflater = (block: Uint8Array, isLast: boolean) => Uint8Array;

/** Starts on a file. */
export type Compressor = () => Deflater;

/** Each block is deflated by itself and ends on a whole byte, so they join into one stream. */
export const zlibCompressor: Compressor = () => (block, isLast) =>
  deflateRawSync(block, {
    finishFlush: isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH,
    // With the default of 16 KiB, making room for the output takes as long as deflating a result.
    chunkSize: Math.max(constants.Z_MIN_CHUNK, block.length),
  });

/** Setting up a compressor costs more than the rest of writing a file this small, which would hardly shrink. */
export const TINY_BYTES = 512;

/** Deflate's last block in its stored form (RFC 1951, 3.2.4): a flag, the length, its complement, and the bytes. */
export function uncompressed(bytes: Uint8Array): Uint8Array {
  const block = Buffer.allocUnsafe(5 + bytes.length);
  block[0] = 1;
  block.writeUInt16LE(bytes.length, 1);
  block.writeUInt16LE(bytes.length ^ 0xffff, 3);
  block.set(bytes, 5);
  return block;
}
