import type { Checkout } from "../output";
import type { Gate } from "./gates";
import type { Offender } from "./offenders";
import { onHead, pathRootOf } from "./spots";

/** Where in the source an offender is shown. Without lines, it is the whole file. */
export interface PlacedOffender {
  offender: Offender;
  gate: Gate;
  file: string;
  first?: number;
  last?: number;
}

/** Each place once, however many gates its offender offends, and the most pressing first. */
export function placesOf(gates: readonly Gate[]): PlacedOffender[] {
  const places = new Map<string, PlacedOffender>();
  for (const gate of gates.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    for (const place of gate.offenders.listed.flatMap((offender) => placesOfOffender(offender, gate))) {
      const { kind, id, pointer, message } = place.offender;
      const key = JSON.stringify([id, place.file, place.first, place.last, pointer, kind === "finding" && message]);
      if (!places.has(key)) places.set(key, place);
    }
  }
  return [...places.values()];
}

/** The same places, as a forge knows them. */
export function onForge(places: PlacedOffender[], checkout?: Checkout): PlacedOffender[] {
  const locate = onHead(checkout);
  return places.map((place) => {
    const { first, last = first, gate } = place;
    const { file, ranges } = locate({
      ...place,
      ranges: first && last ? [{ first, last }] : [],
      root: pathRootOf(gate),
    });
    return { ...place, file, first: ranges[0]?.first, last: ranges[0]?.last };
  });
}

/** Uncovered lines are many, and must not crowd out a failed test. Those of the change come before the others. */
function rankOf({ offenders, metric }: Gate): number {
  if (!offenders.listed.some(({ ranges }) => ranges)) return 0;
  return metric?.startsWith("diff.") ? 1 : 2;
}

function placesOfOffender(offender: Offender, gate: Gate): PlacedOffender[] {
  const { kind, file, line = 0, ranges } = offender;
  if (!file) return [];
  if (ranges?.length)
    return ranges.map(({ first, last }) => ({ offender, gate, file, first: first || 1, last: last || 1 }));
  if (line > 0) return [{ offender, gate, file, first: line, last: line }];
  // A file that offends as a whole is named by its gate.
  return kind === "file" ? [] : [{ offender, gate, file }];
}
