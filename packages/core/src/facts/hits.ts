import type { StoredSource } from "../base/generated/coverage";
import { isHit, lineOf, linesIn, markOf, tidied } from "./line-marks";

export interface Tally {
  covered: number;
  total: number;
}

/** The branches of one line. */
interface BranchCount extends Tally {
  /** The names of those that were not taken, if the report gives them. */
  missed?: string[];
}

/** In lines. No real block is longer, and each of its lines takes memory. */
const LONGEST_BLOCK = 100_000;

const NOTHING: Tally = { covered: 0, total: 0 };

/** Two counts of the same things may overlap in any way, so the larger is all that is known. */
const larger = (a: Tally, b: Tally = NOTHING): Tally => ({
  covered: Math.max(Math.min(a.covered, a.total), b.covered),
  total: Math.max(a.total, b.total),
});

/** A named branch is missed only if every report missed it. */
function unitedBranches(a: BranchCount, b: BranchCount = NOTHING): BranchCount {
  const { covered, total } = larger(a, b);
  const [first, second] = [a, b].flatMap((count) => (count.total === total && count.missed ? [count.missed] : []));
  if (!first) return { covered, total };
  const missed = second ? first.filter((name) => second.includes(name)) : first;
  return { covered: Math.max(covered, total - missed.length), total, missed };
}

export function sumOfTallies(tallies: Iterable<Tally>): Tally {
  const sum = { ...NOTHING };
  for (const { covered, total } of tallies) {
    sum.covered += covered;
    sum.total += total;
  }
  return sum;
}

/** Null if there is nothing to cover. */
export const coveredShare = ({ covered, total }: Tally): number | null => (total > 0 ? covered / total : null);

const counted = (hits: Iterable<boolean>): Tally =>
  sumOfTallies([...hits].map((hit) => ({ covered: Number(hit), total: 1 })));

/** What is known of one source file. Neither the order in which it is told, nor being told twice, changes it. */
export class Hits {
  /** As `markOf` gives them. Numbers take a fraction of a map's memory, and pass quickly between threads. */
  private marks: number[] = [];
  /** How many of the first marks are in order, and one for each line. */
  private tidy = 0;
  private readonly blocks = new Map<string, Tally>();
  private readonly branches = new Map<number, Map<string, boolean>>();
  private readonly branchCounts = new Map<number, BranchCount>();
  private summary?: { lines: Tally; branches: Tally };

  line(line: number, hit: boolean): void {
    if (this.tidy === this.marks.length && markOf(line, false) > (this.marks.at(-1) ?? -1)) this.tidy++;
    this.marks.push(markOf(line, hit));
  }

  /** The marks, in order and one for each line. */
  private lines(): number[] {
    if (this.tidy < this.marks.length) this.keep(tidied(this.marks));
    return this.marks;
  }

  private keep(tidyMarks: number[]): void {
    this.marks = tidyMarks;
    this.tidy = tidyMarks.length;
  }

  block(id: string, statements: number, hit: boolean): void {
    const known = this.blocks.get(id);
    // Most blocks of most shards say nothing new.
    if (known && known.total >= statements && (!hit || known.covered >= statements)) return;
    this.blocks.set(id, larger({ covered: hit ? statements : 0, total: statements }, known));
  }

  branch(line: number, id: string, hit: boolean): void {
    const onLine = this.branches.get(line) ?? new Map<string, boolean>();
    this.branches.set(line, onLine.set(id, hit || onLine.get(id) === true));
  }

  branchCount(line: number, { covered, total, missed }: BranchCount): void {
    if (total === 0) return;
    // Names that are too few, or that repeat, do not tell the branches apart.
    const names = missed && [...new Set(missed)].sort();
    const count = { covered, total, missed: names && names.length >= total - covered ? names : undefined };
    this.branchCounts.set(line, unitedBranches(count, this.branchCounts.get(line)));
  }

  leaveOut(lines: readonly number[]): void {
    const leftOut = new Set(lines);
    this.keep(this.lines().filter((mark) => !leftOut.has(lineOf(mark))));
    for (const line of lines) this.branches.delete(line);
  }

  forgetMisses(): void {
    this.keep(this.lines().filter(isHit));
    for (const ids of this.branches.values()) for (const [id, hit] of ids) if (!hit) ids.delete(id);
  }

  summarise(lines: Tally, branches: Tally): void {
    this.summary = { lines: larger(lines, this.summary?.lines), branches: larger(branches, this.summary?.branches) };
  }

  add(source: StoredSource): void {
    for (const line of source.covered_lines ?? []) this.line(line, true);
    for (const line of source.missed_lines ?? []) this.line(line, false);
    for (const { id, statements, hit } of source.blocks ?? []) this.block(id, statements, hit);
    for (const { line, id, hit } of source.branches ?? []) this.branch(line, id, hit);
    for (const count of source.branch_counts ?? []) this.branchCount(count.line, count);
    if (source.summary) this.summarise(source.summary.lines, source.summary.branches);
  }

  merge(other: Hits): void {
    for (const mark of other.marks) this.marks.push(mark);
    // Often enough that memory follows the size of the file, and seldom enough that time follows the reports'.
    if (this.marks.length > 2 * this.tidy) this.lines();
    for (const [id, { covered, total }] of other.blocks) this.block(id, total, covered > 0);
    for (const [line, ids] of other.branches) for (const [id, hit] of ids) this.branch(line, id, hit);
    for (const [line, count] of other.branchCounts) this.branchCount(line, count);
    if (other.summary) this.summarise(other.summary.lines, other.summary.branches);
  }

  /** Whether `other` could be this very run in another format: it hits no line that this one misses. */
  standsFor(other: Hits): boolean {
    const missed = new Set(linesIn(this.lines()).missed_lines);
    return this.marks.length > 0 && !linesIn(other.lines()).covered_lines.some((line) => missed.has(line));
  }

  stored(path: string): StoredSource {
    const unlessEmpty = <T>(list: T[]) => (list.length > 0 ? list : undefined);
    const { covered_lines, missed_lines } = linesIn(this.lines());
    return {
      path,
      covered_lines: unlessEmpty(covered_lines),
      missed_lines: unlessEmpty(missed_lines),
      blocks: unlessEmpty(
        [...this.blocks].map(([id, { covered, total }]) => ({ id, statements: total, hit: covered > 0 })),
      ),
      branches: unlessEmpty(
        [...this.branches].flatMap(([line, ids]) => [...ids].map(([id, hit]) => ({ line, id, hit }))),
      ),
      branch_counts: unlessEmpty([...this.branchCounts].map(([line, count]) => ({ line, ...count }))),
      summary: this.summary && { lines: { ...this.summary.lines }, branches: { ...this.summary.branches } },
    };
  }

  /** In order. A line that two of Go's blocks share is covered if either is. */
  lineNumbers(): { covered_lines: number[]; missed_lines: number[] } {
    if (this.blocks.size === 0) return linesIn(this.lines());
    const lines = new Set(this.marks);
    for (const [id, { covered, total }] of this.blocks) {
      const [first = 1, last = 0] = id.split(",").map((position) => Number.parseInt(position, 10));
      if (total === 0 || last - first > LONGEST_BLOCK) continue;
      for (let line = first; line <= last; line++) lines.add(markOf(line, covered > 0));
    }
    return linesIn(tidied([...lines]));
  }

  private branchesByLine(): Map<number, Tally> {
    const byLine = new Map(this.branchCounts);
    for (const [line, ids] of this.branches) byLine.set(line, larger(counted(ids.values()), byLine.get(line)));
    return byLine;
  }

  /** In order, the lines with a branch that was not taken. */
  missedBranches(): (Tally & { line: number })[] {
    return [...this.branchesByLine()]
      .filter(([line, { covered, total }]) => line > 0 && covered < total)
      .map(([line, { covered, total }]) => ({ line, covered, total }))
      .sort((a, b) => a.line - b.line);
  }

  tallies(): { lines: Tally; branches: Tally } {
    const marks = this.lines();
    const ofLines = { covered: marks.filter(isHit).length, total: marks.length };
    const lines = this.blocks.size > 0 ? sumOfTallies(this.blocks.values()) : ofLines;
    const detail = { lines, branches: sumOfTallies(this.branchesByLine().values()) };
    return lines.total === 0 && this.summary ? this.summary : detail;
  }
}
