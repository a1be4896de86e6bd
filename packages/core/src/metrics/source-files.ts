// A `where` on coverage or findings, whose paths the importer may have had to search for.
import { GateError } from "../base/gate-error";
import { quotedList } from "../base/suggest";
import { asCondition, celValue, compiled, evaluatorOf } from "../cel/evaluate";
import { STEPS_PER_TEST_OR_STEP } from "../cel/limits";
import type { CelScope } from "../cel/scopes";
import type { ChangeIndex } from "../facts/change";
import type { InFile } from "../facts/in-file";
import { filesOf, ownersIn } from "./components";
import { readsField } from "./expressions";
import type { WaivedRun } from "./waived-run";

export const ambiguousPath = ({ path, candidates = [] }: InFile): GateError =>
  new GateError("verdict.metric_missing", `\`${path}\` in a report could be ${quotedList(candidates, " or ")}`, {
    hint: "Keep the report in its package's folder, or in a folder of that name; or have the tool write paths from the root.",
  });

export const slippedOut = (written: string, found: string): GateError =>
  new GateError(
    "verdict.expr_error",
    `\`where\` keeps \`${written}\`, as the report has it, but not \`${found}\`, which that file is`,
    {
      hint: "Write the `where` for paths from the root, so that it keeps the second or neither; or set `--root`.",
    },
  );

/** Makes the CEL variable of an item, with the computed fields that the expression reads. */
export type Viewer<T> = (reads: (field: string) => boolean) => (item: T) => Record<string, unknown>;

export function conditionOn<T extends InFile>(
  source: string,
  scope: CelScope,
  viewer: Viewer<T>,
  run: WaivedRun,
  count: number,
) {
  const expression = compiled(source, scope);
  const evaluate = evaluatorOf(expression, run.budget + count * STEPS_PER_TEST_OR_STEP);
  const reads = (field: string) => readsField(expression, scope.name, field);
  const viewOf = viewer(reads);
  const ownersOf = reads("owners") && ownersIn(run);
  const placeOf = (item: T, path: string) => ({
    path,
    ...(reads("component") && { component: run.components?.ofFile(item, path) ?? item.component ?? "" }),
    ...(ownersOf && { owners: ownersOf(path) }),
  });
  const manifest = celValue(run.manifest);
  return (item: T, path = item.path): boolean =>
    asCondition(evaluate({ [scope.name]: { ...viewOf(item), ...placeOf(item, path) }, run: manifest }, path), path);
}

/** Throws a `GateError` if the answer for an item depends on how its path was resolved. */
export function keptBy<T extends InFile>(
  where: string | undefined,
  scope: CelScope,
  viewer: Viewer<T>,
  all: readonly T[],
  run: WaivedRun,
): readonly T[] {
  const items = filesOf(run, all);
  if (where === undefined) return items;
  const keeps = conditionOn(where, scope, viewer, run, items.length);
  return items.filter((item) => {
    const isKept = keeps(item);
    if (item.candidates?.some((path) => keeps(item, path) !== isKept)) throw ambiguousPath(item);
    const written = isKept ? undefined : item.written_paths?.find((path) => keeps(item, path));
    if (written !== undefined) throw slippedOut(written, item.path);
    return isKept;
  });
}

/** What has no line is about its whole file. Throws a `GateError` if it may be about a changed file, or about another. */
export function isOnChangedLine(item: InFile & { line: number; end_line?: number }, change: ChangeIndex): boolean {
  const { line, end_line } = item;
  const isChangedIn = (path: string) =>
    line === 0 ? change.fileAt(path) !== undefined : change.touches(path, line, end_line);
  if (item.candidates?.some(isChangedIn)) throw ambiguousPath(item);
  return isChangedIn(item.path);
}
