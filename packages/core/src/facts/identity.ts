// What a test is known by, in a baseline, in a history and in the fix loop.
import type { TestFacts } from "../base/pack";
import { labelsOf, legOf, placeOf, titleOf } from "../base/tests";

/** Where a test was found. */
export interface Origin {
  file?: string;
  /** By its path below the input. */
  report?: string;
  /** The one whose report it is from. */
  component?: string;
}

export interface Identity extends Origin {
  id: string;
  title: string;
  /** Of its suite, name and labels. A producer's test has none: its id says which test it is. */
  key?: number;
}

/** Histories store keys. If anything in this file gives a test another key, their version must go up. */
export const KEY_VERSION = 2;

/** What differs from one run of a test to the next. */
const UNSTABLE = new RegExp(
  [
    // An address of up to 48 bits. A shorter number may be a constant, unless the words around it say otherwise.
    /\b0x0*[1-9a-f][\da-f]{8,11}\b/,
    /(?:\bat |\w:|\b(?:ptr|pointer)\W{1,3})0x[\da-f]{6,16}\b/,
    // A pointer as MSVC prints it, Java's `Object@1b6d3586`, and the bytes of an object as GoogleTest prints them.
    /\b0000[\dA-F]{12}\b/,
    /(?<=[\w;])@[\da-f]{6,8}(?![\w.-])/,
    /-byte object <[\dA-F .-]+>/,
    // The name that a temporary file or folder was given, and pytest's numbered folder in it.
    /(?<![\w.-])(?:(?:\/private)?(?:\/var)?\/tmp|(?:\/private)?\/var\/folders\/[\w+-]+\/[\w+-]+\/T)\/[\w.-]+(?:\/pytest-\d+)?/,
    /[\\/]Temp[\\/]+[\w.~-]+(?:[\\/]+pytest-\d+)?/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Nearly every name has none of these, and is spared the search. */
const MAY_BE_UNSTABLE = /0x|0000|[@/\\<]/;

const stablePart = (text: unknown): string => {
  if (typeof text !== "string") return "";
  return MAY_BE_UNSTABLE.test(text) ? text.replace(UNSTABLE, "\0") : text;
};

/** 48 bits. One is made for every test of every run, for which SHA-256 would cost more than the judging. */
function hashOf(text: string): number {
  let [high, low] = [0x3c6ef372, 0x510e527f];
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : -1;
    high = Math.imul(high ^ (high >>> 16) ^ code, 0x7feb352d);
    low = Math.imul(low ^ (low >>> 15) ^ code, 0x846ca68b);
  }
  return (high >>> 8) * 2 ** 24 + (low >>> 8);
}

type Named = { suite?: unknown; name?: unknown };

const hashOfName = ({ suite, name }: Named) => hashOf(`${stablePart(suite)}\0${stablePart(name)}`.normalize());

/** For a result's `identity`. Made before its suite or name is masked, it lets the test keep its key. */
export const digestOfName = (test: Named): string => hashOfName(test).toString(16).padStart(12, "0");

function keyOf(test: TestFacts): number {
  const { identity, suite, name } = test;
  const isStored = typeof identity === "string" && /^[\da-f]{12}$/.test(identity);
  const ofName = isStored ? Number.parseInt(identity, 16) : hashOfName({ suite, name });
  const leg = legOf(test);
  return leg === "" ? ofName : hashOf(`${ofName}\0${leg}`.normalize());
}

export const storedKeyOf = ({ key, id }: Identity): number => key ?? hashOf(id.normalize());

export type Identified = Identity & { test: TestFacts };

/** An imported id will not do, as it numbers tests of one name in the order in which they came. */
export function identify(test: TestFacts, isImported: boolean): Identified {
  const [id, title] = [test.id, titleOf(test)];
  if (!isImported) return { test, id, title };
  const path = typeof test.report === "string" ? test.report : undefined;
  // A test may move between shards, so their folders say nothing of it.
  const report = labelsOf(test).some(([name]) => name === "shard") ? path?.slice(path.lastIndexOf("/") + 1) : path;
  const component = typeof test.component === "string" ? test.component : undefined;
  return { test, id, title, key: keyOf(test), file: placeOf(test).file, report, component };
}
