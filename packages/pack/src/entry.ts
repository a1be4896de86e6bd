/** Text, bytes, a stream of either, or a file on disk. Streams and files are never held whole. */
export type Content = string | Uint8Array | AsyncIterable<Uint8Array | string> | { file: string };

/** A file of a pack, by its path from the root. One with no content is a directory. */
export interface Entry {
  path: string;
  content?: Content;
}

export type Entries = Iterable<Entry> | AsyncIterable<Entry>;
