import type { Diagnostic } from "../../base/diagnostic";
import type { FileIndex } from "./file-tree";

/**
 * The files of a pack, wherever they are kept. Paths are from the pack's root, with `/`.
 * Whatever stops a file being read, its absence included, throws a `ContainerError`.
 */
export interface Container {
  /** What errors call it. */
  readonly name?: string;
  readonly index: FileIndex;
  /** What was odd, but harmless, when it was opened. */
  readonly warnings?: readonly Diagnostic[];
  /** If it is there, `readDocument` keeps short documents in it by path, and parses each of them once. */
  readonly parsed?: Map<string, { text: string; value: unknown }>;
  /** The content of a file that is in memory already. */
  held?(path: string): string | Uint8Array | undefined;
  read(path: string): Promise<Uint8Array>;
  /** A wrong checksum is thrown after the last chunk, so nothing is good until the stream has ended. */
  stream(path: string): AsyncIterable<Uint8Array>;
  /** In hex. */
  sha256(path: string): Promise<string>;
  /** Announces that these files will be read, and returns them in the order in which that is quickest. */
  plan?(paths: readonly string[]): readonly string[];
  /** What a verdict knows the pack by: for a zip, the hash of the file. A directory has none. */
  sha256OfWhole?(): Promise<string>;
  close(): Promise<void>;
}

export const inReadingOrder = (container: Container, paths: readonly string[]): readonly string[] =>
  container.plan?.(paths) ?? paths;
