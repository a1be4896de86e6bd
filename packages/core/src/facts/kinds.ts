import { CHANGE, type ChangeFacts } from "./change";
import { CHECKS, type CheckFacts } from "./checks";
import type { ComponentFacts } from "./components";
import { COVERAGE, type CoverageFacts } from "./coverage";
import { FINDINGS, type FindingFacts } from "./findings";
import type { EvidenceKind } from "./kind";
import { MUTANTS, type MutantFacts } from "./mutants";
import { REPORTS, type ReportFacts } from "./reports";

/** A new kind of evidence is its file, and its name in these two lines. */
export const EVIDENCE_KINDS: EvidenceKind<unknown, Partial<EvidenceFacts>>[] = [
  REPORTS,
  COVERAGE,
  FINDINGS,
  MUTANTS,
  CHECKS,
  CHANGE,
];
export type EvidenceFacts = ReportFacts &
  CoverageFacts &
  FindingFacts &
  MutantFacts &
  CheckFacts &
  ChangeFacts &
  ComponentFacts;
