// Files and their lines: as text, and as a forge knows them.
import { ChangeIndex, sum } from "@evidence/core/internal";
import { MAX_RANGES } from "../limits";
import type { Checkout } from "../output";
import { counted } from "./numbers";
import { oneLine, present } from "./text";

/** What a path starts from: the root of the reports, a check's folder, or that root as it was in the baseline. */
export type Origin = "run" | "check" | "baseline";

export function originOf({ metric = "" }: { metric?: string }): Origin {
  if (metric === "changes.lost" || metric === "changes.removed") return "baseline";
  return metric.startsWith("check.") ? "check" : "run";
}

/** A file, or some of its lines. */
export interface Spot {
  file: string;
  ranges: readonly { first: number; last: number }[];
  /** How many lines there are past the `ranges`. */
  more?: number;
  origin: Origin;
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
export const spotText = (spot: Omit<Spot, "origin">, limit?: number): string =>
  present([oneLine(spot.file), linesOf(spot, limit).join(", ")]).join(":");

/** Gives a spot as a forge knows it: from the top, and without the lines that the pull request's head does not have. */
export function onHead(checkout: Checkout | undefined): (spot: Spot) => Omit<Spot, "origin"> {
  const sinceHead = checkout?.sinceHead && new ChangeIndex(checkout.sinceHead);
  return ({ file, ranges, origin }) => {
    if (!checkout) return { file, ranges };
    const path = fromTop(file, origin === "check" ? checkout.cwd : checkout.root);
    if (!sinceHead) return { file: path, ranges };
    const moved = ranges.flatMap((range) => {
      const [start, end] = [sinceHead.lineBefore(path, range.first), sinceHead.lineBefore(path, range.last)];
      const first = start ?? end;
      return first ? { first, last: end ?? first } : [];
    });
    return { file: sinceHead.pathBefore(path), ranges: moved };
  };
}

function fromTop(file: string, folder: string): string {
  if (/^(\/|\w+:)/.test(file)) return file;
  const names: string[] = [];
  for (const name of `${folder}/${file}`.split("/")) {
    if (name === ".." && (names.at(-1) ?? "..") !== "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}
