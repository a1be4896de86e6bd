import { crc32 } from "node:zlib";
import { type StagedFile, withStagedFile } from "@evidence/core/node/internal";
import { blocksOf, type Content, type Entry } from "../entry";
import { BLOCK_BYTES } from "../limits";
import { Names } from "../names";
import { type Compressor, type Deflater, TINY_BYTES, uncompressed, zlibCompressor } from "./deflate";
import { Pages } from "./pages";
import { centralRecord, dataDescriptor, dosTime, endRecords, localHeader, type Member } from "./records";

const MEDIA = "png jpg jpeg gif webp avif heic mp4 m4a m4v mov webm mkv avi mpg mpeg mp3 aac oga ogg ogv opus flac";
const ARCHIVES = "zip jar evidence gz tgz bz2 xz zst br 7z rar woff woff2";
const COMPRESSED = new Set(`${MEDIA} ${ARCHIVES}`.split(" ").map((extension) => `.${extension}`));

const isCompressed = (path: string) => COMPRESSED.has(path.slice(path.lastIndexOf(".")).toLowerCase());

/** Dates the entries. */
type Time = string | number | Date;

/** Streams entries, one at a time, into a zip. Its bytes depend only on them, their order, the time and the compressor. */
export class ZipWriter {
  private readonly names: Names;
  private readonly time: number;
  private readonly body = new Pages();
  private readonly directory = new Pages();
  private count = 0;
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly file: Pick<StagedFile, "path" | "append" | "close">,
    time: Time,
    private readonly compressor: Compressor = zlibCompressor,
  ) {
    this.names = new Names(file.path);
    this.time = dosTime(new Date(time));
  }

  async add(entries: Iterable<Entry>): Promise<void> {
    for (const entry of entries) {
      const member = this.start(entry);
      const { content = "" } = entry;
      const whole = typeof content === "string" ? Buffer.from(content) : content;
      // Most files are tiny, and waiting for their one block would take longer than writing it.
      if (whole instanceof Uint8Array && whole.length < TINY_BYTES) this.push(member, whole, uncompressed);
      else await this.stream(member, whole);
      dataDescriptor(this.body, member);
      centralRecord(this.directory, member);
      if (this.body.hasFullPage()) await this.write(this.body.takeFull());
    }
  }

  /** Leaves the whole zip on the disk, for `file.publish()`. */
  async close(): Promise<void> {
    endRecords(this.directory, this.count, this.body.length);
    await this.write([...this.body.takeAll(), ...this.directory.takeAll()]);
    await this.writing;
    await this.file.close();
  }

  private start({ path, content }: Entry): Member {
    const isDirectory = content === undefined;
    const claimed = isDirectory ? path.replace(/\/$/, "") : path;
    this.names.claim(claimed, isDirectory ? "directory" : "file");
    const text = isDirectory ? `${claimed}/` : path;
    const name = Buffer.from(text);
    const member = {
      name,
      isAscii: name.length === text.length,
      isDirectory,
      isStored: isDirectory || isCompressed(path),
      time: this.time,
      offset: this.body.length,
      size: 0,
      compressedSize: 0,
      crc: 0,
    };
    localHeader(this.body, member);
    this.count++;
    return member;
  }

  private async stream(member: Member, content: Content): Promise<void> {
    let deflate: Deflater | undefined;
    for await (const block of blocksOf(content)) {
      deflate ??= block.length < TINY_BYTES ? uncompressed : this.compressor();
      this.push(member, block, deflate);
      if (this.body.hasFullPage()) await this.write(this.body.takeFull());
    }
  }

  private push(member: Member, block: Uint8Array, deflate: Deflater): void {
    const bytes = member.isStored ? block : deflate(block, block.length < BLOCK_BYTES);
    member.size += block.length;
    member.compressedSize += bytes.length;
    if (block.length > 0) member.crc = crc32(block, member.crc);
    this.body.bytes(bytes);
  }

  /** Waits only for the write before, so that the disk works while the next part is made. */
  private async write(pages: Uint8Array[]): Promise<void> {
    for (const page of pages) {
      await this.writing;
      this.writing = this.file.append(page);
      // A failure is thrown by the next write, or by `close`.
      this.writing.catch(() => {});
    }
  }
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
