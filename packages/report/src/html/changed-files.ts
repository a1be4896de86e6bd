// What the run says about each changed file.
import {
  type ChangedFile,
  type ChangedLines,
  changedLinesOf,
  type Finding,
  findingsIn,
  indexedBy,
  type Mutant,
  mutationIn,
  type PackFacts,
  type SourceCoverage,
  sourcesIn,
} from "@evidence/core/internal";
import type { ChangedSource } from "../output";

export interface FileFacts {
  file: ChangedFile;
  coverage?: SourceCoverage;
  /** As `diff.coverage` counts them. */
  changed?: ChangedLines;
  findings: Finding[];
  mutants: Mutant[];
}

export const survivorsOf = ({ mutants }: FileFacts): Mutant[] => mutants.filter(({ status }) => status === "survived");

/** How much there is in it for a reviewer to look at. */
export const concernsOf = (facts: FileFacts): number =>
  facts.findings.length + survivorsOf(facts).length + (facts.changed?.uncovered.length ?? 0);

const byPath = <T extends { path: string }>(items: readonly T[] = []) => indexedBy(items, ({ path }) => path);

/** Those with the most to look at come first, and get the room. */
export function changedFilesOf(facts: PackFacts, { change }: ChangedSource): FileFacts[] {
  const coverage = byPath(sourcesIn(facts));
  const changed = byPath(changedLinesOf(facts, change));
  const findings = byPath(findingsIn(facts));
  const mutants = byPath(mutationIn(facts)?.mutants);
  return change.files
    .map((file) => ({
      file,
      coverage: coverage.get(file.path)?.[0],
      changed: changed.get(file.path)?.[0],
      findings: findings.get(file.path) ?? [],
      mutants: mutants.get(file.path) ?? [],
    }))
    .sort((a, b) => concernsOf(b) - concernsOf(a));
}
