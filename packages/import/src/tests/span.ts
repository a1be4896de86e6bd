/** Runners write the epoch, or year 1, for a time that they do not know. */
const EARLIEST = Date.UTC(1971, 0);
export const LATEST = Date.UTC(9999, 0);

/** From the first time that was seen to the last. */
export class Span {
  start = Number.POSITIVE_INFINITY;
  end = Number.NEGATIVE_INFINITY;

  include(start: number | undefined, duration = 0): void {
    if (start === undefined || !(start >= EARLIEST && start <= LATEST)) return;
    this.start = Math.min(this.start, start);
    this.end = Math.max(this.end, start + Math.max(duration, 0));
  }
}
