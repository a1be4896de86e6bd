import { isFailing } from "@evidence/core/internal";
import { counted, decimal, duration } from "../wording/numbers";
import { testLink } from "./links";
import { h, type Markup, percent, type Section } from "./markup";
import { labelledTitle, type Row } from "./row";

/** Where each column starts, in milliseconds. Times spread over orders of magnitude. */
const STARTS = [0, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 120_000];
const FEWEST_COLUMNS = 5;
const SLOWEST = 5;

type Timed = Row & { ms: number };

export function durationsSection(rows: readonly Row[]): Section | undefined {
  const timed = rows.filter((row): row is Timed => row.ms !== undefined && row.status !== "skipped");
  // Reports with no times give every test a duration of 0.
  if (timed.every(({ ms }) => ms === 0)) return undefined;
  const spread = h`<div class="card padded">
<h3>Tests by how long they took <span class="muted small">failures in red</span></h3>
<ol class="histogram">${histogram(timed)}</ol>
</div>`;
  const body = h`<div class="durations">
${timed.length > SLOWEST && spread}
<div class="card padded"><h3>Slowest</h3><ol class="slowest">${slowest(timed)}</ol></div>
</div>`;
  return { id: "durations", title: "Durations", body };
}

function histogram(timed: readonly Timed[]): Markup[] {
  const columns = STARTS.map((start, index) => {
    const within = timed.filter(({ ms }) => ms >= start && ms < (STARTS[index + 1] ?? Infinity));
    return { start, count: within.length, failing: within.filter(isFailing).length };
  });
  const end = Math.max(columns.findLastIndex(({ count }) => count > 0) + 1, FEWEST_COLUMNS);
  const first = Math.min(
    columns.findIndex(({ count }) => count > 0),
    end - FEWEST_COLUMNS,
  );
  const tallest = Math.max(...columns.map(({ count }) => count));
  const heightOf = (count: number) => count / tallest;
  const top = (count: number) => percent(1 - heightOf(count));
  const bar = (tone: string, count: number) =>
    count > 0 && h`<rect class="${tone}" y="${top(count)}" width="100%" height="${percent(heightOf(count))}"/>`;
  return columns.slice(first, end).map(({ start, count, failing }) => {
    const next = STARTS[STARTS.indexOf(start) + 1];
    const label = next === undefined ? `≥ ${duration(start)}` : `< ${duration(next)}`;
    return h`<li><svg role="img"><title>${counted(count, "test")} took from ${duration(start)} to ${next === undefined ? "any longer" : `under ${duration(next)}`}; ${decimal(failing)} failed or broken</title>
${bar("plain", count)}${bar("failed", failing)}<text x="50%" y="${top(count)}" dy="-4">${count > 0 && decimal(count)}</text>
</svg><span>${label}</span></li>`;
  });
}

function slowest(timed: readonly Timed[]): Markup[] {
  const top = timed.toSorted((a, b) => b.ms - a.ms).slice(0, SLOWEST);
  const longest = top[0]?.ms || 1;
  return top.map(
    (row) => h`<li>${testLink(row.id, labelledTitle(row))}<span>${duration(row.ms)}</span>
<svg aria-hidden="true"><rect class="${isFailing(row) ? "failed" : "plain"}" width="${percent(row.ms / longest)}" height="100%" rx="2"/></svg>
</li>`,
  );
}
