import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { type Mask, namesAnError, withoutMiddle } from "@evidence/core/internal";
import { maskBytes } from "@evidence/core/node/internal";
import { KEPT_ERROR_BYTES, KEPT_HEAD_BYTES, KEPT_TAIL_BYTES, MAX_SHOWN_BYTES } from "../limits";

/** Shows whole lines to the user, as progress. */
export type Say = (text: string) => void;

const unmasked: Mask = (text) => text;

type Stream = "stdout" | "stderr";

const LONGEST_LINE = 32_768;

/** Where output must be cut, this much on the other side of the cut is masked with it, so that no secret is cut in two. */
const MARGIN = 8192;

/** Shows a command's output and keeps it, both masked. */
export class CommandLog {
  private readonly echo: Echo;
  private readonly kept = new KeptOutput();
  /** Each stream's unfinished line, which the other must not break into. */
  private readonly partial: Record<Stream, Buffer> = { stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };

  constructor(
    label: string,
    say: Say,
    private readonly mask: Mask,
  ) {
    this.echo = new Echo(label, say, mask);
  }

  readonly add = (chunk: Buffer, stream: Stream): void => {
    this.echo.add(chunk, stream);
    const bytes = Buffer.concat([this.partial[stream], chunk]);
    const end = Math.max(bytes.lastIndexOf("\n") + 1, bytes.length - LONGEST_LINE);
    this.kept.add(bytes.subarray(0, end));
    this.partial[stream] = bytes.subarray(end);
  };

  /** Gives what is kept. */
  end(): Buffer {
    this.echo.flush();
    for (const rest of Object.values(this.partial)) this.kept.add(rest);
    return this.kept.bytes(this.mask);
  }
}

/** Shows a command's output as it comes, line by line behind a label, so that commands can run side by side. */
export class Echo {
  private readonly streams = {
    stdout: { decoder: new StringDecoder(), partial: "" },
    stderr: { decoder: new StringDecoder(), partial: "" },
  };
  private shown = 0;

  constructor(
    private readonly label: string,
    private readonly say: Say,
    private readonly mask = unmasked,
  ) {}

  add(chunk: Buffer, name: Stream): void {
    if (this.shown > MAX_SHOWN_BYTES) return;
    const stream = this.streams[name];
    const text = (stream.partial + stream.decoder.write(chunk)).replace(/\r\n|\r(?=[^\n])/g, "\n");
    // A key in PEM is known only when it is whole.
    const openBlock = text.lastIndexOf("-----BEGIN ");
    const isOpen = openBlock >= 0 && !text.includes("-----END ", openBlock) && text.length - openBlock < MARGIN * 2;
    const end = text.lastIndexOf("\n", isOpen ? openBlock : undefined);
    if (end >= 0) this.show(text.slice(0, end));
    stream.partial = text.slice(end + 1);
    if (stream.partial.length <= LONGEST_LINE) return;
    const masked = this.mask(stripVTControlCharacters(stream.partial));
    this.show(masked.slice(0, -MARGIN));
    stream.partial = masked.slice(-MARGIN);
  }

  flush(): void {
    for (const stream of Object.values(this.streams)) {
      if (stream.partial) this.show(stream.partial.replace(/[\r\n]$/, ""));
      stream.partial = "";
    }
  }

  private show(output: string): void {
    if (this.shown > MAX_SHOWN_BYTES) return;
    const lines = this.mask(stripVTControlCharacters(output)).split("\n");
    const text = lines.map((line) => `${this.label} | ${line}`).join("\n");
    this.shown += Buffer.byteLength(text);
    this.say(text);
    if (this.shown > MAX_SHOWN_BYTES) this.say(`${this.label}: the rest of its output is not shown`);
  }
}

const EXCERPT_LENGTH = 4000;

const LONGEST_ERROR_LINE = 4096;

/** The start and the end of a command's output, and the lines between them that name an error, in a fixed amount of memory. */
export class KeptOutput {
  private readonly head = Buffer.allocUnsafe(KEPT_HEAD_BYTES);
  /** Holds the bytes after the head, each at its offset modulo this length. */
  private readonly ring = Buffer.allocUnsafe(KEPT_TAIL_BYTES);
  private total = 0;
  private readonly errors: { at: number; line: Buffer }[] = [];
  private errorRoom = KEPT_ERROR_BYTES;

  add(chunk: Buffer): void {
    if (this.total + chunk.length > KEPT_HEAD_BYTES - MARGIN && this.errorRoom > 0) this.noteErrors(chunk);
    for (let done = 0; done < chunk.length; ) {
      const past = this.total - KEPT_HEAD_BYTES;
      const copied =
        past < 0 ? chunk.copy(this.head, this.total, done) : chunk.copy(this.ring, past % KEPT_TAIL_BYTES, done);
      done += copied;
      this.total += copied;
    }
  }

  /** Only whole lines, as a part of one could hold a part of a secret. */
  private noteErrors(chunk: Buffer): void {
    if (!namesAnError(chunk.toString())) return;
    for (let start = 0, end = chunk.indexOf("\n"); end >= 0 && this.errorRoom > 0; end = chunk.indexOf("\n", start)) {
      const [at, line] = [this.total + start, chunk.subarray(start, end)];
      start = end + 1;
      if (at < KEPT_HEAD_BYTES - MARGIN || line.length > LONGEST_ERROR_LINE || !namesAnError(line.toString())) continue;
      this.errors.push({ at, line: Buffer.from(line) });
      this.errorRoom -= line.length;
    }
  }

  bytes(mask?: Mask): Buffer {
    const masked = (bytes: Buffer) => (mask ? maskBytes(bytes, mask) : bytes);
    const past = this.total - KEPT_HEAD_BYTES;
    if (past <= KEPT_TAIL_BYTES) return masked(Buffer.concat([this.head, this.ring], this.total));
    const oldest = past % KEPT_TAIL_BYTES;
    const margin = mask ? MARGIN : 0;
    const head = masked(this.head);
    const tail = masked(Buffer.concat([this.ring.subarray(oldest), this.ring.subarray(0, oldest)]));
    const parts = [head.subarray(0, Math.max(0, head.length - margin))];
    let done = KEPT_HEAD_BYTES - margin;
    const skipTo = (at: number) =>
      Buffer.from(at - done === 1 ? "\n" : `\n[evidence: ${at - done} bytes of output were left out here]\n`);
    const resumed = this.total - KEPT_TAIL_BYTES + margin;
    for (const { at, line } of this.errors.filter(({ at }) => at >= done && at < resumed)) {
      parts.push(skipTo(at), masked(line));
      done = Math.min(at + line.length, resumed);
    }
    return Buffer.concat([...parts, skipTo(resumed), tail.subarray(margin)]);
  }
}

/** Both ends, and the lines that say what went wrong. */
export function excerptOf(output: Buffer): string | undefined {
  const text = stripVTControlCharacters(output.toString()).replace(/\r\n?/g, "\n").trimEnd();
  return withoutMiddle(text, EXCERPT_LENGTH) || undefined;
}
