import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { BLOCK_BYTES } from "../limits";
import { type Decoder, decoderFor } from "./decoder";

/** One pass over a file, which decodes and hashes it. */
export class TextFile {
  /** The text of the first block. */
  readonly head: string;
  /** A pipe cannot be read again, so its bytes are kept. */
  readonly kept?: Buffer[];
  hasBadBytes = false;
  private readonly decoder: Decoder;
  private readonly hash = createHash("sha256");
  private readonly buffer = Buffer.allocUnsafe(BLOCK_BYTES);

  private constructor(private readonly fd: number) {
    if (!fstatSync(fd).isFile()) this.kept = [];
    const start = this.nextBlock();
    this.decoder = decoderFor(start);
    this.head = this.decode(start).replace(/^\ufeff+/, "");
  }

  static async using<T>(path: string, work: (file: TextFile) => Promise<T>): Promise<T> {
    const fd = openSync(path, "r");
    try {
      return await work(new TextFile(fd));
    } finally {
      closeSync(fd);
    }
  }

  get encoding(): string {
    return this.decoder.encoding;
  }

  *chunks(): Iterable<string> {
    yield this.head;
    for (let block = this.nextBlock(); block.length > 0; block = this.nextBlock()) yield this.decode(block);
    yield this.decode();
  }

  /** Once all the chunks have been read. */
  sha256(): string {
    return this.hash.digest("hex");
  }

  private decode(block?: Buffer): string {
    const text = this.decoder.decode(block);
    this.hasBadBytes ||= text.includes("\ufffd") && !block?.includes("\ufffd");
    return text;
  }

  private nextBlock(): Buffer {
    let size = 0;
    for (let count = 1; count > 0 && size < BLOCK_BYTES; size += count)
      count = readSync(this.fd, this.buffer, size, BLOCK_BYTES - size, null);
    const block = this.buffer.subarray(0, size);
    this.hash.update(block);
    this.kept?.push(Buffer.from(block));
    return block;
  }
}
