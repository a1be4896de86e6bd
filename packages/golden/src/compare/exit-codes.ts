// A runner's exit code is left to a policy whose blocking and review gates look at all that explains it. So a new gate can loosen.
import {
  bindingGates,
  decidesOnExitCodes,
  type Gate,
  isTeamGate,
  ON_FAILURES,
  ON_FINDINGS,
  own,
  type Policy,
} from "@evidence/core/internal";
import { type RunView, toolsOf } from "./run";
import { and, isPositive, or, type Term } from "./smt";
import { readsStatus } from "./where";

/** A way in which a gate of the new policy may excuse an exit code that the old one does not. */
export interface Excuse {
  gate: Gate;
  /** What explains the exit code; `reports` if the run has none. */
  about: "tests" | "findings" | "reports";
  /** The gate lets through something that explains an exit code. */
  when: Term;
  /** The old policy's gates select by other conditions, which may keep the same. */
  isDoubtful: boolean;
}

const judgesOf = (policy: Policy, table: Record<string, string[]>, kind?: string) =>
  bindingGates(policy).filter(({ metric = "" }) => {
    const kinds = own(table, metric);
    return kinds && (kind === undefined || kinds.includes(kind));
  });

/** Whether `wide` is sure to keep all that `narrow` does. */
function keepsAll(wide: Gate, narrow: Gate): boolean {
  const hasTools =
    wide.tool === undefined ||
    (narrow.tool !== undefined && toolsOf(narrow).every((tool) => toolsOf(wide).includes(tool)));
  return (
    hasTools &&
    (!wide.per || narrow.per === wide.per) &&
    (wide.where === undefined || wide.where.trim() === narrow.where?.trim())
  );
}

const maySelectTheSame = (old: Gate[], { where, tool, per }: Gate) =>
  old.length > 1 || (old.length > 0 && (where ?? tool ?? per ?? old[0]?.per) !== undefined);

export function newExcuses(old: Policy, next: Policy, run: RunView, oldRun: RunView): Excuse[] {
  return [
    ...ofTests(old, next, run, oldRun),
    ...ofOtherTeams(old, next, run),
    ...ofFindings(old, next, run),
    ...ofNoCode(old, next, run),
  ];
}

/** Only a blocking gate that allows no such report is as strict as having no gate. */
function ofNoCode(old: Policy, next: Policy, run: RunView): Excuse[] {
  const deciding = next.gates.filter(decidesOnExitCodes);
  const allowsNone = ({ versus, max, equals }: Gate) => !versus && (max ?? equals) === 0;
  const strict = bindingGates(next).filter(decidesOnExitCodes).filter(allowsNone);
  if (old.gates.some(decidesOnExitCodes) || strict.some(({ severity }) => severity !== "review")) return [];
  const when = strict.length > 0 ? run.shared.isApproved() : "true";
  return deciding.map((gate) => ({ gate, about: "reports", when, isDoubtful: false }));
}

/** The failures outside all of a policy's team gates are excused, so having one more excuses less. */
function ofOtherTeams(old: Policy, next: Policy, run: RunView): Excuse[] {
  const [before, after] = [bindingGates(old).filter(isTeamGate), bindingGates(next).filter(isTeamGate)];
  const [gate] = after;
  const keepsEach = before.length > 0 && before.every((earlier) => after.some((later) => keepsAll(later, earlier)));
  if (!gate || keepsEach) return [];
  return (["failed", "broken"] as const).flatMap((status): Excuse[] => {
    const earlier = judgesOf(old, ON_FAILURES, status);
    if (earlier.some(({ where, per }) => where === undefined && !per)) return [];
    const when = or(isPositive(run.tests(status)), isPositive(run.tests("waived")));
    return [{ gate, about: "tests", when, isDoubtful: earlier.length + before.length > 0 }];
  });
}

function ofTests(old: Policy, next: Policy, run: RunView, oldRun: RunView): Excuse[] {
  return (["failed", "broken"] as const).flatMap((status) => {
    const earlier = judgesOf(old, ON_FAILURES, status);
    return judgesOf(next, ON_FAILURES, status).flatMap((gate): Excuse[] => {
      const same = earlier.filter((other) => keepsAll(other, gate));
      // A `where` that reads the status may lose a test that only the old policy waives.
      if (same.some(({ where }) => where === undefined || !readsStatus(where))) return [];
      const letThrough = or(isPositive(run.tests(status, gate.where)), isPositive(run.tests("waived", gate.where)));
      const when = same.length > 0 ? and(letThrough, oldRun.waivesMore("tests")) : letThrough;
      return [{ gate, about: "tests", when, isDoubtful: maySelectTheSame(earlier, gate) }];
    });
  });
}

function ofFindings(old: Policy, next: Policy, run: RunView): Excuse[] {
  const levelsOf = ({ metric = "" }: Gate) => own(ON_FINDINGS, metric) ?? [];
  const letsThrough = (gate: Gate, levels: string[]) =>
    run.waives.includes("findings") && levels.length > 0
      ? "true"
      : or(...levels.map((level) => isPositive(run.findings(level, gate))));
  const [earlier, judges] = [judgesOf(old, ON_FINDINGS), judgesOf(next, ON_FINDINGS)];

  return judges.flatMap((gate): Excuse[] => {
    const wider = earlier.filter((other) => keepsAll(other, gate));
    const newLevels = levelsOf(gate).filter((level) => !wider.some((other) => levelsOf(other).includes(level)));
    const isDoubtful = wider.length === 0 && maySelectTheSame(earlier, gate);
    const asWorst: Excuse = { gate, about: "findings", when: letsThrough(gate, newLevels), isDoubtful };
    if (wider.length > 0 || earlier.length === 0) return newLevels.length > 0 ? [asWorst] : [];
    // It may also keep a linter's milder findings, where another gate lets the worst ones through.
    const when = or(...judges.map((other) => letsThrough(other, levelsOf(other))));
    return [asWorst, { gate, about: "findings", when, isDoubtful: true }];
  });
}
