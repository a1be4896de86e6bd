/** How long a rename is tried again on Windows, where a virus scanner or an indexer holds new files open. */
export const RENAME_PATIENCE_MS = 15_000;

/** Content is read, compressed and written in blocks of this size. The bytes of a sealed pack depend on it. */
export const BLOCK_BYTES = 2 ** 20;

/** The longest file or folder name that common file systems take. */
export const MAX_NAME_BYTES = 255;
