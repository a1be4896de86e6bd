import { hash } from "node:crypto";
import { type Container, FileTree } from "@evidence/core/internal";

type Part = { size: number } & ({ content: string | Uint8Array } | { from: Container; path: string });

/** A pack that is not written yet: texts in memory, and files that still lie in other packs. It reads like any other. */
export class Assembly implements Container {
  readonly index: FileTree<Part>;
  readonly parsed: NonNullable<Container["parsed"]> = new Map();
  /** The packs that files are borrowed from. They are closed with this one. */
  readonly sources: Container[] = [];

  constructor(readonly name: string) {
    this.index = new FileTree(name);
  }

  put(path: string, content: string | Uint8Array): void {
    this.index.addFile(path, { content, size: Buffer.byteLength(content) });
  }

  /** As `put`, but a file that is there already is replaced. */
  replace(path: string, content: string | Uint8Array): void {
    this.index.setFile(path, { content, size: Buffer.byteLength(content) });
    this.parsed.delete(path);
  }

  replaceAll(files: ReadonlyMap<string, string>): void {
    for (const [path, text] of files) this.replace(path, text);
  }

  borrow(path: string, from: Container, pathThere: string): void {
    this.index.addFile(path, { from, path: pathThere, size: from.index.sizeOf(pathThere) ?? 0 });
    const document = from.parsed?.get(pathThere);
    if (document) this.parsed.set(path, document);
  }

  held(path: string): string | Uint8Array | undefined {
    const part = this.index.fileAt(path);
    return "from" in part ? part.from.held?.(part.path) : part.content;
  }

  async read(path: string): Promise<Uint8Array> {
    const part = this.index.fileAt(path);
    return "from" in part ? part.from.read(part.path) : Buffer.from(part.content);
  }

  async *stream(path: string): AsyncIterable<Uint8Array> {
    const part = this.index.fileAt(path);
    if ("from" in part) yield* part.from.stream(part.path);
    else yield Buffer.from(part.content);
  }

  async sha256(path: string): Promise<string> {
    const part = this.index.fileAt(path);
    return "from" in part ? part.from.sha256(part.path) : hash("sha256", part.content);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.sources.map((source) => source.close()));
  }
}
