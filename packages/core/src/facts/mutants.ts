import { isStoredMutants, type Mutant, type MutationRun, type StoredMutants } from "../base/generated/mutants";
import { type Loaded, mapLoaded } from "../base/pack";
import { clip } from "../base/text";
import { byCodeUnit } from "../base/values";
import type { EvidenceKind } from "./kind";

export interface Mutation {
  runs: readonly MutationRun[];
  /** Each once, in order of place. */
  mutants: readonly Mutant[];
}

export interface MutantFacts {
  mutation?: Loaded<Mutation>;
}

export const mutationIn = ({ mutation }: MutantFacts): Mutation | undefined =>
  mutation?.state === "read" ? mutation.value : undefined;

/** Shards may each run a part of the tests on the same mutants, and then one kill is enough. */
const RANKS = { untried: 0, survived: 1, killed: 2 };

function unite(runs: MutationRun[]): Mutation {
  const best = new Map<string, Mutant>();
  for (const { mutants } of runs) {
    // A tool that gives no column has mutants that look alike.
    const counts = new Map<string, number>();
    for (const mutant of mutants) {
      const { path, line, end_line, column, edit, status } = mutant;
      const identity = [path, line, end_line, column, edit].join("\0");
      counts.set(identity, (counts.get(identity) ?? 0) + 1);
      const key = `${counts.get(identity)} ${identity}`;
      if (RANKS[status] >= RANKS[best.get(key)?.status ?? status]) best.set(key, mutant);
    }
  }
  const byPlace = (a: Mutant, b: Mutant) => byCodeUnit(a.path, b.path) || a.line - b.line || byCodeUnit(a.edit, b.edit);
  return { runs, mutants: [...best.values()].sort(byPlace) };
}

export const MUTANTS: EvidenceKind<StoredMutants, MutantFacts> = {
  path: "mutants/mutants.json",
  versionKey: "evidence_mutants",
  validator: () => isStoredMutants,
  entries: { report: "mutants", key: "runs", of: (facts) => mutationIn(facts)?.runs ?? [] },
  unite: (copies) => ({ mutation: mapLoaded(copies, (stored) => unite(stored.flatMap(({ runs }) => runs))) }),
};

const LONGEST_QUOTE = 40;

/** Code, as a mutant's `edit` quotes it. Mask it first: a secret that is cut short is no longer recognised. */
export const quotedCode = (code: string): string => `\`${clip(code.trim().replace(/\s+/g, " "), LONGEST_QUOTE)}\``;

export const sentenceOf = ({ status, edit }: Pick<Mutant, "status" | "edit">): string =>
  `${{ killed: "A test notices", survived: "No test notices", untried: "Not tried: whether a test notices" }[status]} if ${edit}.`;
