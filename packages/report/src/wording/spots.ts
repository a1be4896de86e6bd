// Files and their lines: as text, and as a forge knows them.
import { ChangeIndex, joinedPath, sum } from "@evidence/core/internal";
import { MAX_RANGES } from "../limits";
import type { Checkout } from "../output";
import { counted } from "./numbers";
import { oneLine, present } from "./text";

/** What a path starts from: the root of the reports, a check's folder, or that root as it was in the baseline. */
export type PathRoot = "run" | "check" | "baseline";

export function pathRootOf({ metric = "" }: { metric?: string }): PathRoot {
  if (metric === "changes.lost" || metric === "changes.removed") return "baseline";
  return metric.startsWith("check.") ? "check" : "run";
}

/** A file, or some of its lines. */
export interface Spot {
  file: string;
  ranges: readonly { first: number; last: number }[];
  /** How many lines there are past the `ranges`. */
  more?: number;
  root: PathRoot;
}

/** `12-15` and `40`, and then the number of the lines that are past the `limit`. */
export function linesOf({ ranges, more = 0 }: Pick<Spot, "ranges" | "more">, limit = MAX_RANGES): string[] {
  const rest = more + sum(ranges.slice(limit).map(({ first, last }) => last - first + 1));
  return [
    ...ranges.slice(0, limit).map(({ first, last }) => (first === last ? `${first}` : `${first}-${last}`)),
    ...present([rest && `and ${counted(rest, "more line")}`]),
  ];
}

/** `src/cart.ts:12-15, 40`. */
export const spotText = (spot: Omit<Spot, "root">, limit?: number): string =>
  present([oneLine(spot.file), linesOf(spot, limit).join(", ")]).join(":");

/** Gives a spot as a forge knows it: from the top, and without the lines that the pull request's head does not have. */
export function onHead(checkout: Checkout | undefined): (spot: Spot) => Omit<Spot, "root"> {
  const sinceHead = checkout?.sinceHead && new ChangeIndex(checkout.sinceHead);
  return ({ file, ranges, root }) => {
    if (!checkout) return { file, ranges };
    const path = fromTop(file, root === "check" ? checkout.cwd : checkout.root);
    if (!sinceHead) return { file: path, ranges };
    const moved = ranges.flatMap((range) => {
      const [start, end] = [sinceHead.lineBefore(path, range.first), sinceHead.lineBefore(path, range.last)];
      const first = start ?? end;
      return first ? { first, last: end ?? first } : [];
    });
    return { file: sinceHead.pathBefore(path), ranges: moved };
  };
}

const fromTop = (file: string, folder: string) => (/^(\/|\w+:)/.test(file) ? file : joinedPath(folder, file));
