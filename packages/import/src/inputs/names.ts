// What a file's name says of it.

/** A file with one of these is never passed over for being unreadable. */
export const REPORT_EXTENSION = /\.(xml|trx|json|jsonl|ndjson|tap|info|lcov|sarif)$/i;

export const withoutGz = (path: string): string => path.replace(/\.gz$/i, "");

export const isArchive = (path: string): boolean => /\.(zip|tar|tar\.gz|tgz)$/i.test(path);

const OTHER_COMPRESSION = /\.(xz|bz2|zstd?|br|lz4|lzma|lz|z)$/i;

/** An archive or a report that cannot be unpacked, so nobody can say what it holds. */
export function isUnreadArchive(path: string): boolean {
  const inner = path.replace(OTHER_COMPRESSION, "");
  return (
    /\.(7z|rar|txz|tbz2?|tzst|zip\.gz)$/i.test(path) ||
    (inner !== path && (isArchive(inner) || REPORT_EXTENSION.test(inner)))
  );
}

export const isAllureName = (path: string): boolean => /-(result|container)\.json$/i.test(path);
