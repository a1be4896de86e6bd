import {
  coveredShare,
  findingsIn,
  type Judgement,
  lineCoverageOf,
  mutationIn,
  type PackFacts,
  type Run,
  shortId,
  sum,
  tallyOfChanged,
} from "@evidence/core/internal";
import { counted, decimal, duration, share, shareMoved } from "../wording/numbers";
import { outcomeOf, overallResult } from "../wording/summary";
import { oneLine } from "../wording/text";
import type { FileFacts } from "./changed-files";
import { type Content, h, type Markup, percent } from "./markup";
import { addressOfList, type Row, STATUSES } from "./row";

const HEADLINES = { pass: "Passed", review: "Needs review", fail: "Failed", errored: "Could not be judged" };

const runOf = (judgements: readonly Judgement[]) => judgements.find(({ run }) => run)?.run;

export const titleOf = (judgements: readonly Judgement[]): string =>
  oneLine(runOf(judgements)?.title ?? judgements[0]?.verdict.pack.run_id ?? "Evidence report");

const readableTime = (time: string) => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

/** The commit and the branch that the run recorded, and when it was judged. */
function origin(judgements: readonly Judgement[], run: Run | null): Content {
  const head = judgements.find(({ verdict }) => verdict.change)?.verdict.change?.head;
  const { commit = head, branch } = run?.environment?.ci ?? {};
  const judgedAt = judgements[0]?.verdict.evaluated_at;
  return [
    typeof commit === "string" && h`Commit <code title="${oneLine(commit)}">${shortId(oneLine(commit))}</code> · `,
    typeof branch === "string" && h`Branch <code>${oneLine(branch)}</code> · `,
    judgedAt && `Judged ${readableTime(judgedAt)}`,
  ];
}

export function banner(
  judgements: readonly Judgement[],
  rows: readonly Row[],
  run: Run | null,
  figures: Content,
): Markup {
  const result = overallResult(judgements);
  const outcomes = judgements.map((one) => h`<li><b>${one.verdict.policy.id}</b>: ${outcomeOf(one)}</li>`);
  return h`<header class="${result}"><div class="banner">
<div class="verdict"><span class="mark" aria-hidden="true"></span><div>
<p class="run">${titleOf(judgements)}</p>
<h1>${HEADLINES[result]}</h1>
<ul>${outcomes}</ul>
<p class="muted small">${origin(judgements, run)}</p>
</div></div>
<div class="totals">${rows.length > 0 && totals(rows, runOf(judgements))}<ul class="figures">${figures}</ul></div>
</div></header>`;
}

function totals(rows: readonly Row[], run: Judgement["run"] | undefined): Markup {
  const ms = run?.tests_ms ?? run?.duration_ms;
  const counts = STATUSES.map((status) => ({
    status,
    count: rows.filter((row) => row.status === status).length,
  })).filter(({ count }) => count > 0);
  // Drawn from the last, so that the outline of one failure in 100,000 tests is on top.
  const segments = counts
    .map(({ status, count }, index) => {
      const before = sum(counts.slice(0, index).map(({ count }) => count));
      return h`<rect class="${status}" x="${percent(before / rows.length)}" width="${percent(count / rows.length)}" height="100%"/>`;
    })
    .reverse();
  const legend = counts.map(
    ({ status, count }) =>
      h`<li class="${status}"><a href="${addressOfList({ status })}"><b>${decimal(count)}</b> ${status}</a></li>`,
  );
  return h`<p><b>${counted(rows.length, "test")}</b>${ms ? h` <span class="muted">in ${duration(ms)}</span>` : ""}</p>
<svg aria-hidden="true">${segments}</svg>
<ul class="statuses">${legend}</ul>`;
}

/** How a share moved since the baseline, if it did. */
export function movement(now: number, before: number | null | undefined): Content {
  if (typeof before !== "number" || before === now) return undefined;
  return h`<small class="${now < before ? "failed" : "passed"}">${shareMoved(now, before)}</small>`;
}

/** What the run measured besides its tests, whether or not a gate reads it. */
export function figuresOf(facts: PackFacts, baseline: PackFacts | undefined, files: readonly FileFacts[]): Content {
  const figure = (value: Content, label: string) => h`<li><b>${value}</b> ${label}</li>`;
  const coverage = lineCoverageOf(facts);
  const ofChanged = coveredShare(tallyOfChanged(files.flatMap(({ changed }) => changed ?? [])));
  const { mutants = [] } = mutationIn(facts) ?? {};
  const survived = mutants.filter(({ status }) => status === "survived").length;
  const findings = findingsIn(facts).length;
  return [
    coverage !== null &&
      figure(h`${share(coverage)} ${movement(coverage, baseline && lineCoverageOf(baseline))}`, "of lines covered"),
    ofChanged !== null && figure(share(ofChanged), "of changed lines"),
    (findings > 0 || facts.findings.state === "read") &&
      figure(decimal(findings), findings === 1 ? "finding" : "findings"),
    mutants.length > 0 && figure(`${decimal(survived)} of ${decimal(mutants.length)}`, "mutants survived"),
  ];
}
