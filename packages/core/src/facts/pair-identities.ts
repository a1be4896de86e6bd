// Which earlier test each test is. Two tests in different files never pair, unless the file moved.
import { oneEndsTheOther } from "../base/text";
import { byCodeUnit, indexedBy, once } from "../base/values";
import type { ChangeIndex } from "./change";
import type { Identity, Origin } from "./identity";
import { isAbsolute } from "./in-file";

/**
 * `moved` is a guess: the one file has gone, and the other has appeared near it. `unsure` is for tests that are only
 * not known to differ. Either keeps a test from counting as removed, and neither makes its failure a known one.
 */
export type Likeness = "same" | "moved" | "unsure";

export interface Pair<Now, Earlier> {
  now: Now;
  earlier: Earlier;
  likeness: Likeness;
}

type Candidate = Origin & Partial<Pick<Identity, "id" | "title">>;

/** What tests of one key are told apart by, in the order in which it is tried. */
const DISTINCTIONS: (keyof Candidate)[][] = [
  ["title", "file", "report", "component"],
  ["title", "file", "component"],
  ["title", "file", "report"],
  ["file", "report"],
  ["title", "file"],
  ["file"],
  ["report"],
  [],
];

/** Compares the tests of two runs. */
export class Matcher {
  readonly #files: () => [now: Set<unknown>, earlier: Set<unknown>];

  constructor(
    now: readonly Origin[],
    earlier: readonly Origin[],
    private readonly change?: ChangeIndex,
  ) {
    const filesOf = (tests: readonly Origin[]) => new Set(tests.map(({ file }) => file));
    this.#files = once(() => [filesOf(now), filesOf(earlier)]);
  }

  /** Undefined if two tests of one key are different tests. */
  likeness(now: Origin, earlier: Origin): Likeness | undefined {
    const [file, before] = [now.file, earlier.file];
    if (now.component !== earlier.component && now.component && earlier.component) {
      // Packages often have files of one name, and their reports may not say which package's it is.
      const hasMoved = file !== undefined && file !== before && this.#fileBefore(file) === before;
      return hasMoved ? "same" : undefined;
    }
    if (file === undefined || before === undefined) return mayShareAPackage(now, earlier) ? "same" : "unsure";
    if (isSameFile(file, before) || this.#fileBefore(file) === before) return "same";
    const [files, earlierFiles] = this.#files();
    return !files.has(before) && !earlierFiles.has(file) && areNear(file, before) ? "moved" : undefined;
  }

  /** Takes the tests of one key. Those that are alike pair by position, if there are as many on each side. */
  pair<Now extends Candidate, Earlier extends Candidate>(now: Now[], earlier: Earlier[]): Pair<Now, Earlier>[] {
    const [only, before] = [now[0], earlier[0]];
    if (!only || !before) return [];
    // Nearly every key is of one test.
    if (now.length === 1 && earlier.length === 1) {
      const likeness = this.likeness(only, before);
      return likeness ? [{ now: only, earlier: before, likeness }] : [];
    }
    const pairs: Pair<Now, Earlier>[] = [];
    const [ours, theirs] = [new Set(now.toSorted(byPosition)), new Set(earlier.toSorted(byPosition))];
    for (const fields of DISTINCTIONS) {
      if (ours.size === 0 || theirs.size === 0) break;
      const textOf = (test: Candidate) => fields.map((field) => test[field]).join("\0");
      const groups = indexedBy(theirs, textOf);
      const textNow = (test: Now) => textOf({ ...test, file: test.file && this.#fileBefore(test.file) });
      for (const [text, group] of indexedBy(ours, textNow)) {
        const others = groups.get(text);
        if (others?.length !== group.length) continue;
        for (const [index, test] of group.entries()) {
          for (const pair of this.pair([test], others.slice(index, index + 1))) {
            pairs.push(pair);
            ours.delete(pair.now);
            theirs.delete(pair.earlier);
          }
        }
      }
    }
    return pairs;
  }

  #fileBefore(file: string): string {
    const before = this.change?.pathBefore(file) ?? file;
    return before === file || this.#files()[1].has(before) ? before : file;
  }
}

/** Tests of one title have the ids `a`, `a-1` … `a-10`. */
const byPosition = ({ title = "", id = "" }: Candidate, { title: otherTitle = "", id: otherId = "" }: Candidate) =>
  byCodeUnit(title, otherTitle) || id.length - otherId.length || byCodeUnit(id, otherId);

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** A path that is still absolute is another machine's, whose root is not known. */
function isSameFile(a: string, b: string): boolean {
  if (a === b) return true;
  const endOf = (path: string) => (isAbsolute(path) ? path.split("/").slice(-2).join("/") : path);
  if (isAbsolute(a) && isAbsolute(b)) return endOf(a) === endOf(b);
  return (isAbsolute(a) || isAbsolute(b)) && oneEndsTheOther(a, b);
}

/** Folders side by side may be two packages. */
const areNear = (a: string, b: string) =>
  a.startsWith(folderOf(b)) || b.startsWith(folderOf(a)) || oneEndsTheOther(a, b);

/** By their reports' folders. One with a digit in its name is taken for a shard's or a run's. */
function mayShareAPackage({ report: a = "" }: Origin, { report: b = "" }: Origin): boolean {
  if (a === b) return true;
  const [ours = "", theirs = ""] = [a, b].map((path) =>
    path
      .split("/")
      .slice(0, -1)
      .filter((name) => !/\d/.test(name))
      .join("/"),
  );
  return ours === "" || theirs === "" || oneEndsTheOther(ours, theirs);
}

/** Calls `visit` with the tests of each key. They go by id, unless every test has a key. */
export function forEachKey<Test extends Identity>(
  now: readonly Test[],
  earlier: readonly Test[],
  visit: (now: Test[], earlier: Test[]) => void,
): void {
  const hasKeys = [now, earlier].every((tests) => tests.every(({ key }) => key !== undefined));
  const groups = new Map<unknown, [now: Test[], earlier: Test[]]>();
  for (const [side, tests] of [now, earlier].entries())
    for (const test of tests) {
      const key = hasKeys ? test.key : test.id;
      const group = groups.get(key) ?? [[], []];
      group[side]?.push(test);
      groups.set(key, group);
    }
  for (const group of groups.values()) visit(...group);
}

/** The earlier tests that are not among those of now. Of tests that are alike, only as many as have gone. */
export function goneSince<Test extends Identity>(earlier: readonly Test[], now: readonly Test[]): Test[] {
  const matcher = new Matcher(now, earlier);
  const gone = new Set(earlier);
  forEachKey(now, earlier, (ours, theirs) => {
    const spare = new Set(ours);
    for (const pair of matcher.pair(ours, theirs)) {
      gone.delete(pair.earlier);
      spare.delete(pair.now);
    }
    for (const before of theirs)
      for (const test of spare) {
        if (!gone.has(before)) break;
        if (!matcher.likeness(test, before)) continue;
        gone.delete(before);
        spare.delete(test);
      }
  });
  return [...gone];
}
