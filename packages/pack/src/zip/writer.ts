import { crc32 } from "node:zlib";
import { type StagedFile, withStagedFile } from "@evidence/core/node/internal";
import { Zip, type ZipInputFile } from "fflate";
import { blocksOf, type Entry, joined } from "../entry";
import { BLOCK_BYTES } from "../limits";
import { Names } from "../names";
import { type Compressor, TINY_BYTES, uncompressed, zlibCompressor } from "./deflate";

const MEDIA = /\.(png|jpe?g|gif|webp|avif|heic|mp4|m4[av]|mov|webm|mkv|avi|mpe?g|mp3|aac|og[agv]|opus|flac|woff2?)$/i;
const ARCHIVE = /\.(zip|jar|evidence|t?gz|bz2|xz|zst|br|7z|rar)$/i;
const STORED = 0;
const DEFLATED = 8;
const UNIX = 3;
const FILE_ATTRIBUTES = 0o100644 * 2 ** 16;
const DIRECTORY_ATTRIBUTES = 0o40755 * 2 ** 16 + 0x10;

/** Dates the entries. */
type Time = string | number | Date;

/** Streams entries, one at a time, into a zip. Its bytes depend only on them, their order, the time and the compressor. */
export class ZipWriter {
  private readonly names: Names;
  private readonly mtime: Date;
  private output: Uint8Array[] = [];
  private outputSize = 0;
  private readonly zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.output.push(chunk);
    this.outputSize += chunk.length;
  });

  constructor(
    private readonly file: Pick<StagedFile, "path" | "append" | "close">,
    time: Time,
    private readonly compressor: Compressor = zlibCompressor,
  ) {
    this.names = new Names(file.path);
    this.mtime = zipDate(new Date(time));
  }

  async add(entries: Iterable<Entry>): Promise<void> {
    for (const entry of entries) {
      const push = this.start(entry);
      const blocks = blocksOf(entry.content ?? "");
      // Awaiting each of many small files would take longer than writing them.
      if (Symbol.iterator in blocks) for (const block of blocks) push(block) && (await this.flush());
      else for await (const block of blocks) push(block) && (await this.flush());
    }
  }

  /** Gives the function that takes the entry's blocks, and says when it is time to flush. */
  private start({ path, content }: Entry): (block: Uint8Array) => boolean {
    const isFile = content !== undefined;
    const name = isFile ? path : path.replace(/\/$/, "");
    this.names.claim(name, isFile ? "file" : "directory");
    const isStored = !isFile || MEDIA.test(name) || ARCHIVE.test(name);
    const member: ZipInputFile = {
      filename: isFile ? name : `${name}/`,
      compression: isStored ? STORED : DEFLATED,
      attrs: isFile ? FILE_ATTRIBUTES : DIRECTORY_ATTRIBUTES,
      os: UNIX,
      mtime: this.mtime,
      size: 0,
      crc: 0,
    };
    this.zip.add(member);
    let deflate: ReturnType<Compressor> | undefined;
    return (block) => {
      const isLast = block.length < BLOCK_BYTES;
      member.size += block.length;
      if (block.length > 0) member.crc = crc32(block, member.crc);
      let bytes = block;
      if (!isStored) {
        deflate ??= member.size < TINY_BYTES ? uncompressed : this.compressor();
        bytes = deflate(block, isLast);
      }
      member.ondata?.(null, bytes as Uint8Array<ArrayBuffer>, isLast);
      return this.outputSize >= BLOCK_BYTES;
    };
  }

  /** Leaves the whole zip on the disk, for `file.publish()`. */
  async close(): Promise<void> {
    this.zip.end();
    await this.flush();
    await this.file.close();
  }

  private flush(): Promise<void> {
    const bytes = joined(this.output);
    this.output = [];
    this.outputSize = 0;
    return this.file.append(bytes);
  }
}

/** fflate writes local time. Noon of the UTC date reads the same in every zone, and no change of clocks skips it. */
function zipDate(time: Date): Date {
  const year = Math.min(Math.max(time.getUTCFullYear(), 1980), 2099);
  return Number.isNaN(year) ? new Date(1980, 0, 1, 12) : new Date(year, time.getUTCMonth(), time.getUTCDate(), 12);
}

/** Creates or replaces the sealed pack at `path`, atomically. `publish` puts the finished file there. */
export const writeSealed = (
  path: string,
  entries: Iterable<Entry>,
  { time, publish = (file) => file.publish() }: { time: Time; publish?: (file: StagedFile) => Promise<void> },
): Promise<void> =>
  withStagedFile(path, async (file) => {
    const writer = new ZipWriter(file, time);
    await writer.add(entries);
    await writer.close();
    await publish(file);
  });
