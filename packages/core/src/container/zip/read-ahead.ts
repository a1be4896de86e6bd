import { CHUNK_BYTES } from "../byte-source";
import type { ZipEntry } from "./central-directory";

/** Fetching a gap this small costs less than asking twice. */
const LARGEST_GAP = 2 ** 12;

const LARGEST_SMALL_ENTRY = 2 ** 16;

/** A small entry is fetched and inflated in one piece. */
export const isSmall = ({ start, limit, size }: ZipEntry): boolean =>
  limit - start <= LARGEST_SMALL_ENTRY && size <= CHUNK_BYTES;

/** Marks each run of neighbouring small entries, so that reading its first fetches them all. They must be in order. */
export function markRuns(entries: readonly ZipEntry[]): void {
  let next: ZipEntry | undefined;
  for (const entry of entries.filter(isSmall).reverse()) {
    const joined = next && next.start - entry.limit <= LARGEST_GAP ? next.ahead : entry.limit;
    entry.ahead = joined - entry.start <= CHUNK_BYTES ? joined : entry.limit;
    next = entry;
  }
}
