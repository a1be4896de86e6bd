// Tools often write one run in two formats side by side. It counts once.

import { getOrAdd, groupedBy, isRunError, type StoredFinding, sum, wentWrong } from "@evidence/core/internal";
import type { ReadReport } from "./read-file";
import type { ImportedTest } from "./tests/describe";

/** Of two formats that hold one run, the earlier is kept. These say the most, and ids and waivers rest on them. */
const FIRST_CHOICE = [
  ...["playwright", "allure", "junit", "trx", "nunit3", "xunit", "ctrf", "jest", "cucumber", "go-test", "tap"],
  ...["lcov", "cobertura", "jacoco", "go-cover", "istanbul", "sarif"],
];
const SECOND_CHOICE = [
  "istanbul-final",
  "coverage-py",
  "simplecov",
  "opencover",
  "mochawesome",
  "eslint",
  "checkstyle",
];

/** When two formats report one run, the one with the lower rank is kept. */
export function rankOf(format: string): number {
  const order = [...FIRST_CHOICE, ...SECOND_CHOICE];
  return order.includes(format) ? order.indexOf(format) : order.length;
}

export const isFirstChoice = (format: string): boolean => FIRST_CHOICE.includes(format);

/** A test or a finding, with the report that holds it. */
interface Held<Item> {
  item: Item;
  holder: ReadReport;
}

interface Pairing<Item> {
  /** Those that need a partner. */
  itemsOf(report: ReadReport): Item[];
  /** Two items may be partners if they share a key. The most telling comes first. */
  keysOf(item: Item): string[];
  arePartners(standing: Item, other: Item): boolean;
}

/** Each format writes punctuation, and the parameters after a name, in its own way. */
const letters = (text = "") => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

const TESTS: Pairing<ImportedTest> = {
  itemsOf: ({ report }) => report.tests.filter((test) => !isRunError(test) && test.status !== "skipped"),
  keysOf: ({ suite = "", name = "", status }) =>
    [
      suite + name,
      name,
      suite.split(" > ").at(-1) + name,
      name.replace(/\s*[[(].*/s, ""),
      name.replace(/^.*(?: - |::|\.| › | > )/s, ""),
    ].flatMap((text) => (letters(text) ? `${wentWrong(status)} ${letters(text)}` : [])),
  arePartners: () => true,
};

const FINDINGS: Pairing<StoredFinding> = {
  itemsOf: ({ report }) => report.findings,
  keysOf: ({ path, line }) => [`${path}:${line}`],
  // Formatters add the rule to a message, or drop its full stop.
  arePartners: (a, b) =>
    letters(a.message).includes(letters(b.message)) || letters(b.message).includes(letters(a.message)),
};

/** Gives each report of tests or findings that only repeats others, with those that stand for it. */
export function repeatedRuns(reports: readonly ReadReport[]): Map<ReadReport, ReadReport[]> {
  const repeats = new Map<ReadReport, ReadReport[]>();
  const candidates = reports.filter(({ format, report }) => /tests|findings/.test(format.kind) && !report.incomplete);
  for (const leg of groupedBy(candidates, ({ format, labels, component }) =>
    JSON.stringify([format.kind, labels, component]),
  )) {
    const formats = [...groupedBy(leg, ({ format }) => format.id)];
    const [first = [], ...others] = formats.sort(([a], [b]) => rankOf(a.format.id) - rankOf(b.format.id));
    const standing: ReadReport[] = [...first];
    for (const ofFormat of others) {
      const standInsOf = leg[0].format.kind === "tests" ? testStandIns(standing) : findingStandIns(standing);
      for (const report of ofFormat) {
        const standIns = standInsOf(report);
        if (standIns) repeats.set(report, standIns);
      }
      for (const report of ofFormat) if (!repeats.has(report)) standing.push(report);
    }
  }
  return repeats;
}

function findingStandIns(standing: readonly ReadReport[]) {
  const partnersOf = partnerFinder(standing, FINDINGS);
  return (report: ReadReport) => partnersOf(report)?.holders;
}

/** No bad news is lost: the stand-ins take over the retries and the run errors that they do not show. */
function testStandIns(standing: readonly ReadReport[]) {
  const partnersOf = partnerFinder(standing, TESTS);
  return (repeat: ReadReport) => {
    const found = partnersOf(repeat);
    if (!found) return undefined;
    const { holders, pairs } = found;
    // Shards and other tools' tests may share a report, but a few shared names in a large one are chance.
    if (pairs.length * 2 < sum(holders.map((holder) => TESTS.itemsOf(holder).length))) return undefined;
    // Two jobs may each choose one of the usual formats for the same tests.
    if (isFirstChoice(repeat.format.id) && !tookAsLong(pairs)) return undefined;
    for (const [{ flaky, attempts }, partner] of pairs)
      if (flaky && !partner.flaky) Object.assign(partner, { flaky, attempts });
    if (repeat.report.failures > sum(holders.map(({ report }) => report.failures)))
      holders[0]?.report.tests.push(...repeat.report.tests.filter(isRunError));
    return holders;
  };
}

/** Finds a partner for every item of a report, or gives nothing. A partner is used once. */
function partnerFinder<Item>(standing: readonly ReadReport[], { itemsOf, keysOf, arePartners }: Pairing<Item>) {
  const byKey = new Map<string, Held<Item>[]>();
  for (const holder of standing)
    for (const item of itemsOf(holder))
      for (const key of new Set(keysOf(item))) getOrAdd(byKey, key, () => []).push({ item, holder });
  for (const held of byKey.values()) held.reverse();
  const taken = new Set<Item>();

  function partnerOf(item: Item): Held<Item> | undefined {
    for (const key of keysOf(item)) {
      const held = byKey.get(key) ?? [];
      // Thousands of a parameterised test's cases can share a key.
      for (let next = held.at(-1); next && taken.has(next.item); next = held.at(-1)) held.pop();
      const partner = held.findLast((other) => !taken.has(other.item) && arePartners(other.item, item));
      if (partner) return partner;
    }
    return undefined;
  }

  return (report: ReadReport) => {
    const pairs: [Item, Item][] = [];
    const holders = new Set<ReadReport>();
    for (const item of itemsOf(report)) {
      const partner = partnerOf(item);
      if (!partner) return undefined;
      taken.add(partner.item);
      holders.add(partner.holder);
      pairs.push([item, partner.item]);
    }
    return pairs.length > 0 ? { pairs, holders: [...holders] } : undefined;
  };
}

/** To the millisecond, which is as far as some formats go. */
const tookAsLong = (pairs: [ImportedTest, ImportedTest][]): boolean =>
  pairs.some(([{ duration_ms }]) => duration_ms) &&
  pairs.every(([a, b]) => Math.abs((a.duration_ms ?? 0) - (b.duration_ms ?? 0)) < 1);
