import { groupedBy, type History, type PackFacts, type RunSummary, summaryOfRun } from "@evidence/core/internal";
import { counted, decimal, duration, share } from "../wording/numbers";
import { shortCommit } from "../wording/summary";
import { h, type Markup, percent, type Section } from "./markup";

const MOST_COMMITS = 50;

interface Point extends RunSummary {
  name: string;
}

interface Plot {
  key: keyof RunSummary;
  title: string;
  show(value: number): string;
  /** The ends of the axis, from the least and the greatest value. */
  axis(least: number, most: number): [low: number, high: number];
}

/** Whole percents, and at least one between them, so that a tiny move does not fill the plot. */
function shareAxis(least: number, most: number): [number, number] {
  const high = Math.max(Math.ceil(most * 100), 1);
  return [Math.min(Math.floor(least * 100), high - 1) / 100, high / 100];
}

const PLOTS: Plot[] = [
  { key: "pass_rate", title: "Pass rate", show: share, axis: (least) => shareAxis(least, 1) },
  { key: "coverage", title: "Line coverage", show: share, axis: shareAxis },
  { key: "duration_ms", title: "Duration", show: duration, axis: (_, most) => [0, most || 1] },
];

/** The latest run of each recorded commit, and then this run. */
export function trendsSection(facts: PackFacts, { runs }: History): Section | undefined {
  if (runs.length === 0) return undefined;
  const all = [...groupedBy(runs, ({ commit }) => commit)];
  const earlier = all
    .slice(-MOST_COMMITS)
    .map((ofCommit): Point => ({ name: shortCommit(ofCommit[0].commit), ...(ofCommit.at(-1) ?? ofCommit[0]).summary }));
  const points = [...earlier, { name: "this run", ...summaryOfRun(facts) }];
  const cards = PLOTS.flatMap((plot) => card(plot, points) ?? []);
  if (cards.length === 0) return undefined;
  const commits = counted(earlier.length, "commit");
  const aside = `${all.length > earlier.length ? `The last ${commits} of ${decimal(all.length)}` : commits}, then this run`;
  return { id: "history", title: "History", aside, body: h`<div class="trends">${cards}</div>` };
}

function card({ key, title, show, axis }: Plot, points: readonly Point[]): Markup | undefined {
  // Reports with no times give a run a duration of 0, which is no measurement.
  const measured = points.flatMap(({ name, [key]: value }, index) =>
    value === null || (key === "duration_ms" && value === 0) ? [] : { name, value, index },
  );
  const values = measured.map(({ value }) => value);
  if (measured.length < 2) return undefined;

  const last = points.length - 1;
  const [low, high] = axis(Math.min(...values), Math.max(...values));
  const placed = measured.map(({ name, value, index }) => ({
    label: `${name}: ${show(value)}`,
    x: percent(index / last),
    y: percent((high - value) / (high - low)),
    index,
  }));
  // No line crosses a commit that was not measured.
  const lines = placed.map(({ x, y, index }, at) => {
    const before = placed[at - 1];
    return before?.index === index - 1 && h`<line x1="${before.x}" y1="${before.y}" x2="${x}" y2="${y}"/>`;
  });
  const dots = placed.map(
    ({ label, x, y, index }) =>
      h`<circle class="${index === last ? "now" : "earlier"}" cx="${x}" cy="${y}" r="${index === last ? 4 : 2.5}"><title>${label}</title></circle>`,
  );
  const now = measured.find(({ index }) => index === last);
  return h`<div class="card padded trend">
<h3>${title} <b>${now && show(now.value)}</b></h3>
<div class="up"><span>${show(high)}</span><span>${show(low)}</span></div>
<svg role="img" aria-label="${title}, from ${placed[0]?.label} to ${placed.at(-1)?.label}">${lines}${dots}</svg>
<div class="across"><span>${points[0]?.name}</span><span>${points[last]?.name}</span></div>
</div>`;
}
