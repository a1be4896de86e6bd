// Whether the tests check less than they did at the base: code that they no longer reach, and weakened assertions.
import { sum } from "../base/folds";
import { GateError } from "../base/gate-error";
import type { ChangeSyntax, WeakenedTest } from "../base/generated/change";
import type { Offender } from "../base/generated/judgement";
import { plural } from "../base/text";
import { changeOf, whyChangeEmpty } from "./change";
import { hitsOf, requirePlaced } from "./changed-lines";
import { fileOffender, keptSources, requireCoverage, SOURCE_SCOPE } from "./coverage";
import type { Metrics, Reading } from "./metric";
import { offendersOf, placeOfLines } from "./offenders";
import { unchecked } from "./selection";
import { baselineOf, inBaseline, type WaivedRun } from "./waived-run";

function requireSyntax<Part extends "reach" | "weakened">(run: WaivedRun, part: Part): NonNullable<ChangeSyntax[Part]> {
  const found = changeOf(run).recorded.syntax?.[part];
  if (found) return found;
  const hint = "Check out the code that was tested, and pass `--base <branch>`.";
  throw new GateError("verdict.change_missing", "the change was read without the source that this metric needs", {
    hint,
  });
}

type Reach = NonNullable<ChangeSyntax["reach"]>;

function byPath(run: WaivedRun) {
  requireCoverage(run);
  return run.measured().byPath;
}

/** For each file that has any, those of its lines that only the baseline covered. */
function lossesIn(reach: Reach, run: WaivedRun): { path: string; lost: number[] }[] {
  const [change, baseline] = [changeOf(run), baselineOf(run).run];
  const pathsBefore = reach.map(({ path }) => ({ path: change.pathBefore(path) }));
  requirePlaced(run, reach);
  inBaseline(() => requirePlaced(baseline, pathsBefore));
  const [measured, measuredBefore] = [byPath(run), byPath(baseline)];
  return reach.flatMap(({ path, lines }) => {
    const [now, before] = [measured.get(path), measuredBefore.get(change.pathBefore(path))];
    if (!before) return [];
    const [{ covered }, hits] = [inBaseline(() => hitsOf(before)), now && hitsOf(now)];
    // A report leaves out a file that no test loads any more.
    const isMissed = (line: number) => hits?.missed.hasAny(line) ?? true;
    const lost = lines.filter((line) => isMissed(line) && covered.hasAny(change.lineBefore(path, line) ?? 0));
    return lost.length > 0 ? { path, lost } : [];
  });
}

function noLongerCovered(run: WaivedRun, where: string | undefined): Reading {
  const [change, measured] = [changeOf(run), byPath(run)];
  const reach = requireSyntax(run, "reach");
  const kept = keptSources(where, reach, run);
  // With no changed function, nothing is asked of the baseline.
  const atRisk = kept.filter(({ lines }) => lines.length > 0);
  const losses = atRisk.length > 0 ? lossesIn(atRisk, run) : [];
  const describe = ({ path, lost }: (typeof losses)[number]) => ({
    ...fileOffender(
      path,
      `the tests ran ${plural(lost.length, "unchanged line")} before this change, and no longer do`,
    ),
    ...placeOfLines(lost),
  });

  const read = new Set([...reach.map(({ path }) => path), ...(change.recorded.syntax?.tests ?? [])]);
  const unread = change.recorded.files.filter(
    ({ path, status, edits }) => status !== "added" && edits.length > 0 && measured.has(path) && !read.has(path),
  );
  return {
    value: sum(losses.map(({ lost }) => lost.length)),
    trust: "recomputed",
    scope: {
      of: "sources",
      examined: reach.length,
      kept: kept.length,
      unchecked: unchecked(unread.length, "not parsed"),
    },
    whyEmpty: whyChangeEmpty(change),
    offenders: (miss) => (miss === "high" ? offendersOf(losses, describe) : undefined),
  };
}

function describeWeakened({ path, line, name, before, after }: WeakenedTest): Offender {
  const [kind, key] =
    after.all < before.all ? (["assertion", "all"] as const) : (["exact assertion", "exact"] as const);
  const message = `it had ${plural(before[key], kind)}, and now has ${after[key]}`;
  return { kind: "file", id: `${path}:${line}`, name, file: path, line, message };
}

function weakened(run: WaivedRun, where: string | undefined): Reading {
  const change = changeOf(run);
  const { tests, unread } = requireSyntax(run, "weakened");
  const { files } = change.recorded;
  const kept = new Set(keptSources(where, files, run).map(({ path }) => path));
  const weak = tests.filter(({ path }) => kept.has(path));
  const notParsed = unchecked(unread.filter((path) => kept.has(path)).length, "not parsed");
  return {
    value: weak.length,
    trust: "recomputed",
    scope: { of: "files", examined: files.length, kept: kept.size, unchecked: notParsed },
    whyEmpty: whyChangeEmpty(change),
    offenders: (miss) => (miss === "high" ? offendersOf(weak, describeWeakened) : undefined),
  };
}

export const WEAKER_TEST_METRICS: Metrics = {
  "diff.no_longer_covered": {
    type: "count",
    description: "Unchanged lines, in changed functions and those that they called, that only the baseline covered",
    where: SOURCE_SCOPE,
    report: "coverage",
    needs: () => ["change", "baseline", "reach"],
    read: noLongerCovered,
  },
  "changes.weakened": {
    type: "count",
    description: "Tests that have fewer assertions than at the base, or fewer exact ones",
    where: SOURCE_SCOPE,
    needs: () => ["change", "weakened"],
    read: weakened,
  },
};
