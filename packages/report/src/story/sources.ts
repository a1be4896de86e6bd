// What the result rests on: the baseline, the change, and what was waived, tolerated or approved.
import type { Judgement, Verdict } from "@evidence/core/internal";
import type { RenderContext } from "../output";
import { approvalLines } from "../wording/approval";
import { notesOf } from "../wording/gates";
import { counted } from "../wording/numbers";
import { changeOf, shortCommit } from "../wording/summary";
import { oneLine, present } from "../wording/text";
import { isWebLink, type Waiver, waiverStateOf, waiversOf } from "../wording/waivers";
import {
  type Block,
  type Detail,
  firstAndFolded,
  type Item,
  type Line,
  lines,
  list,
  type Section,
  type Span,
} from "./blocks";
import { type NamedGate, namesOf } from "./gates";
import { lineOf } from "./offenders";

const COVERED_BY_A_WAIVER = 3;

function baselineOf({ verdict, baseline_commit }: Judgement): string | undefined {
  if (baseline_commit) return `Baseline: the run recorded for ${shortCommit(baseline_commit)}`;
  if (verdict.baseline) return `Baseline: the run ${verdict.baseline.run_id}`;
  const { unusable_base: base } = verdict;
  return base && `No baseline from ${shortCommit(base.commit)}, as ${base.reason}`;
}

function carriedOf({ components }: Verdict): string | undefined {
  if (!components?.carried) return undefined;
  const { components: names, commit, run_id, base_tree, tree } = components.carried;
  const from = commit ? `the run of ${shortCommit(commit)}` : `the run \`${oneLine(run_id)}\``;
  const proof = `nothing that affects ${names.length === 1 ? "it" : "them"} differs between the trees ${shortCommit(base_tree)} and ${shortCommit(tree)}`;
  return `Carried from ${from}: ${namesOf(names.map((name) => ({ name: oneLine(name) })))}, as ${proof}`;
}

function waiverItem(waiver: Waiver, detail: Detail): Item {
  const { reason, link, covers } = waiver;
  const reference = link && (isWebLink(link) ? { url: link, text: link } : { code: oneLine(link) });
  const room = { shown: Math.min(COVERED_BY_A_WAIVER, detail.shown), folded: detail.folded };
  const covered = (some: Waiver["covers"]["listed"]) => list(some.map((one) => ({ line: lineOf(one, "run") })));
  return {
    line: present<Span>([{ label: `${waiverStateOf(waiver)}:` }, oneLine(reason), reference]),
    blocks: firstAndFolded(covers.listed, room, covered, covers.total),
  };
}

/** What a pass leaves out. The figures say that of mutants, and a failure says why its runner's exit code is not 0. */
function notesOn(holding: readonly NamedGate[], hasFailed: boolean, { overview }: RenderContext): Line[] {
  const mutating = overview?.mutants?.checks.map((id) => `check.${id}`) ?? [];
  return holding
    .filter((gate) => notesOf(gate).length > 0 && !mutating.includes(gate.id))
    .filter(({ standing }) => standing === "pass" || !hasFailed)
    .map((gate) => [{ code: gate.name }, ...present([gate.standing === "tolerated" && "tolerated"]), ...notesOf(gate)]);
}

export function sources(
  judgements: readonly Judgement[],
  holding: readonly NamedGate[],
  context: RenderContext,
  detail: Detail,
): Section[] {
  const distinct = (texts: (string | undefined)[]) => [...new Set(present(texts))];
  const verdicts = judgements.map(({ verdict }) => verdict);
  const baselines = context.baselineOrigin ? [context.baselineOrigin] : distinct(judgements.map(baselineOf));
  const compared = [...baselines.map((text) => oneLine(text)), ...distinct(verdicts.map(changeOf))];
  const hasFailed = verdicts.some(({ result }) => result === "fail");
  const waivers = judgements.flatMap(waiversOf);
  const items = (some: Waiver[]) => list(some.map((waiver) => waiverItem(waiver, detail)));
  const heading: Block = { kind: "heading", mark: "tolerated", line: [counted(waivers.length, "waiver")] };
  const { page, run } = context.links ?? {};
  return [
    waivers.length > 0 ? [heading, ...firstAndFolded(waivers, detail, items)] : [],
    lines(
      ...distinct([...verdicts.map(carriedOf), ...verdicts.flatMap(approvalLines)]).map((text) => [text]),
      ...(detail.lines > 0 ? notesOn(holding, hasFailed, context) : []),
      present<Span>([...compared, page ? { url: page, text: "Full report" } : run && { url: run, text: "CI run" }]),
    ),
  ];
}
