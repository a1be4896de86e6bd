import type { Corpus } from "./case";
import { Dice } from "./dice";
import { counts, faults, folds, scenario, sealing, shards } from "./generators";

export const DEFAULT_SEEDS = [17, 43, 101];

export function seedOf(id: string): number | undefined {
  const digits = /^seeded-(\d+)-/.exec(id)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The corpus, with the cases that each seed generates. */
export function withSeeded({ cases, scenarios }: Corpus, seeds: readonly number[]): Corpus {
  return {
    cases: [...cases, ...seeds.flatMap(seededCases)],
    scenarios: [...scenarios, ...seeds.map(seededScenario)],
  };
}

const labels = (seed: number, name: string) => ({ id: `seeded-${seed}-${name}`, level: "base" as const, seed });

const seededCases = (seed: number) =>
  Object.entries({ counts, sealing, folds, shards, faults }).map(([name, generate]) => ({
    ...labels(seed, name),
    ...generate(new Dice(`${seed}/${name}`)),
  }));

const seededScenario = (seed: number) => ({
  ...labels(seed, "scenario"),
  tier: "edge" as const,
  pins: "A drawn run is recorded as it was told.",
  scenario: scenario(new Dice(`${seed}/scenario`)),
});
