// The run in numbers, whatever the gates ask for.
import {
  type Coverage,
  coveredShare,
  type Judgement,
  linesOfAll,
  type Overview,
  type Tally,
} from "@evidence/core/internal";
import { counted, decimal, duration, share, shareMoved } from "../wording/numbers";
import { changeCounts, knownCounts } from "../wording/summary";
import { oneLine, present } from "../wording/text";
import { type Block, type Detail, firstAndFolded, type Line, lines, type Section } from "./blocks";

const tallyOf = ({ covered, total }: Tally) => `${share(covered / total)} (${decimal(covered)} of ${decimal(total)})`;

/** `81.48% (-7.41 pp)`. */
function movedShare(now: number | null | undefined, before: number | null | undefined): string {
  if (typeof now !== "number") return "";
  if (typeof before !== "number") return share(now);
  return `${share(now)} (${now === before ? "no change" : shareMoved(now, before)})`;
}

const coverageOf = ({ now, before }: Coverage) => movedShare(now && coveredShare(now), before && coveredShare(before));

const labelled = (label: string, ...parts: (string | false | 0 | undefined)[]): Line =>
  present(parts).length > 0 ? [{ label }, ...present(parts)] : [];

function testLine(judgement: Judgement): Line {
  const { run, gates } = judgement;
  if (!run) return [];
  const { totals } = run;
  const ms = run.tests_ms ?? run.duration_ms;
  // A run of checks alone has none to miss.
  if (totals.tests === 0) return gates.some(({ scope }) => scope.of === "tests") ? [{ label: "No tests" }] : [];
  const statuses = (["passed", "failed", "broken", "waived", "skipped"] as const)
    .filter((status) => totals[status] > 0)
    .map((status) => `${decimal(totals[status])} ${status}`);
  return labelled(
    `${counted(totals.tests, "test")}${ms ? ` in ${duration(ms)}` : ""}:`,
    statuses.join(", "),
    totals.flaky && `${decimal(totals.flaky)} flaky`,
    changeCounts(judgement).join(", "),
  );
}

const knownLine = (judgement: Judgement) => labelled("Also in the baseline:", knownCounts(judgement).join(", "));

/** A policy's waivers change its counts, so policies that differ each get a line. */
function ofPolicies(judgements: readonly Judgement[], lineOf: (one: Judgement) => Line): Line[] {
  const all = judgements.map((one) => ({ policy: { code: oneLine(one.verdict.policy.id) }, line: lineOf(one) }));
  if (new Set(all.map(({ line }) => JSON.stringify(line))).size === 1) return all.slice(0, 1).map(({ line }) => line);
  return all.flatMap(({ policy, line }) => (line.length > 0 ? [[...line, policy]] : []));
}

function changedLines({ changed }: Overview): string | undefined {
  if (!changed) return undefined;

  return changed.length > 0 ? `${tallyOf(linesOfAll(changed))} covered` : "none to cover";
}

function mutantCounts({ mutants }: Overview): string | undefined {
  if (!mutants) return undefined;
  const { killed, survived, untried } = mutants;
  return present([
    killed && `${decimal(killed)} killed`,
    survived.total && `${decimal(survived.total)} survived`,
    untried && `${decimal(untried)} not tried`,
  ]).join(", ");
}

function fileTable(files: NonNullable<Overview["changed"]>): Block[] {
  const rows = files.map((file) => [
    { spot: { file: file.path, ranges: [], root: "run" as const } },
    tallyOf(file.lines),
    coverageOf(file) || "not loaded",
  ]);
  return [{ kind: "table", header: ["Changed file", "Changed lines", "Whole file"], rows }];
}

type Component = NonNullable<Judgement["components"]>[number];

function componentTable(components: Component[]): Block[] {
  const rows = components.map(({ name, carried, tests, failing, coverage, baseline_coverage }) => [
    { code: oneLine(name) },
    failing > 0 ? `${decimal(failing)} of ${decimal(tests)} fail` : decimal(tests),
    movedShare(coverage, baseline_coverage),
    carried ? "carried" : "ran",
  ]);
  return [{ kind: "table", header: ["Component", "Tests", "Coverage", "Results"], rows }];
}

export function figures(judgements: readonly Judgement[], overview: Overview | undefined, detail: Detail): Section[] {
  const { now } = overview?.coverage ?? {};
  const ofRun = overview && [
    labelled("Coverage:", now && `${coverageOf(overview.coverage)} of ${counted(now.total, "line")}`),
    labelled("Changed lines:", changedLines(overview)),
    labelled("Mutants:", mutantCounts(overview)),
  ];
  const components = (judgements.find(({ components }) => components)?.components ?? []).toSorted(
    (a, b) => b.failing - a.failing || Number(a.carried) - Number(b.carried),
  );
  const files = firstAndFolded(overview?.changed ?? [], detail, fileTable);
  const summary = counted(overview?.changed?.length ?? 0, "changed file");
  const tables: Section[] =
    components.length > 0
      ? [
          firstAndFolded(components, detail, componentTable),
          files.length > 0 && detail.folded > 0 ? [{ kind: "fold", summary, blocks: files }] : [],
        ]
      : [files];
  const counts = [testLine, knownLine].flatMap((lineOf) => ofPolicies(judgements, lineOf));
  return [lines(...counts, ...(ofRun ?? [])), ...(detail.shown > 0 ? tables : [])];
}
