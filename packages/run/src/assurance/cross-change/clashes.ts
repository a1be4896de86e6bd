import { weakenedTests } from "./assertions";
import { type Packages, removedDefinitions } from "./definitions";
import type { Action, Clash, Footprint } from "./footprint";
import { guardedReads } from "./guarded";

export interface Layout {
  isTest(path: string): boolean;
  isGuarded(path: string): boolean;
  packages: Packages;
}

/** Each names both changes and both places, and stands at the place in `ours`. */
export function clashesBetween(ours: Footprint, theirs: Footprint, { isTest, isGuarded, packages }: Layout) {
  const oneWay = (one: Footprint, other: Footprint): Clash[] => [
    ...weakenedTests(one, other, isTest),
    ...removedDefinitions(one, other, packages),
    ...guardedReads(one, other, isGuarded),
  ];
  return [...oneWay(ours, theirs), ...oneWay(theirs, ours)].map(([first, second]) => {
    const { path, line } = first.by === ours ? first : second;
    return { file: path, line, message: `${described(first)}, and ${described(second)}` };
  });
}

const described = ({ by, does, path, line }: Action) => `${by.label} ${does} (${path}:${line})`;
