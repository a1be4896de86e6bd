// The old and the new form of the expectations that a gate asks a person to look at.
import { resolve } from "node:path";
import { type ChangedFile, type GateExplanation, type Judgement, oneEndsTheOther } from "@evidence/core/internal";
import { type ChangeWithTexts, mayHoldSecret, pathFrom, selector } from "@evidence/host";
import type { RenderContext, TestEdit } from "@evidence/report";
import type { Resolved } from "../resolve";

type Offender = GateExplanation["offenders"]["listed"][number];

/** The gates on weakened tests, and the checks that name the tests which failed in their old form. */
const gatesOnEdits = ({ verdict, gates }: Judgement, alsoChecks: readonly string[]) =>
  gates.filter(({ id, offenders: { listed }, stopped_by }, index) => {
    const { metric = "" } = verdict.gates[index] ?? {};
    const isOfOldTests = metric.startsWith("check.") && (listed[0]?.kind === "test" || alsoChecks.includes(id));
    return listed.length > 0 && !stopped_by && (isOfOldTests || metric === "changes.weakened");
  });

export const blamesTestEdits = ({ verdict }: Judgement): boolean =>
  verdict.gates.some(({ status, metric = "" }) => status !== "pass" && /^(check\.|changes\.weakened)/.test(metric));

/** By the gate's id. */
export function testEditsOf(
  judgements: readonly Judgement[],
  { change, versionsOf }: ChangeWithTexts,
  { checks, project }: Resolved,
  cwd: string,
): RenderContext["testEdits"] {
  const oldFiles = new Map(checks?.checks.flatMap(({ id, oldFiles }) => (oldFiles ? [[`check.${id}`, oldFiles]] : [])));

  function editsOf({ id, offenders: { listed } }: GateExplanation): TestEdit[] {
    const isOldFile = selector(oldFiles.get(id) ?? []);
    const edits = change.files.flatMap((file) => {
      const own = listed.filter((one) => one.file && oneEndsTheOther(one.file, file.old_path ?? file.path));
      const isTest = own.length > 0 || isOldFile(pathFrom(cwd, resolve(project.cwd, file.path)));
      const versions = isTest && !mayHoldSecret(file.path) && versionsOf(file);
      return versions ? editsIn(file, versions.before(), versions.after(), own) : [];
    });
    return edits.sort((a, b) => b.rank - a.rank).map(({ rank: _, ...edit }) => edit);
  }

  const gates = judgements.flatMap((judgement) => gatesOnEdits(judgement, [...oldFiles.keys()]));
  return new Map(gates.map((gate) => [gate.id, editsOf(gate)]));
}

/** What replaces or removes lines. The first edit after the start of an offending test ranks highest. */
function editsIn({ path, edits }: ChangedFile, oldText: string, newText: string, offenders: readonly Offender[]) {
  const [before, after] = [oldText.split("\n"), newText.split("\n")];
  const rewrites = edits.filter(({ removed }) => removed > 0);
  const nearest = offenders.map(({ kind, name, line = 0 }) => {
    // A weakened test has its line in the new text.
    if (kind !== "test") return rewrites.find(({ new_line, added }) => new_line + added >= line);
    const title = name.split(" > ").at(-1) ?? name;
    const start = line || before.findIndex((text) => text.includes(title)) + 1;
    return start > 0 && rewrites.find(({ old_line, removed }) => old_line + removed > start);
  });
  const linesAt = (lines: string[], first: number, count: number) =>
    lines.slice(first - 1, first - 1 + count).join("\n");
  return rewrites.map((edit) => ({
    file: path,
    line: Math.max(1, Math.min(edit.new_line, after.length)),
    before: linesAt(before, edit.old_line, edit.removed),
    after: linesAt(after, edit.new_line, edit.added),
    rank: Number(offenders.length > 0) + Number(nearest.includes(edit)),
  }));
}
