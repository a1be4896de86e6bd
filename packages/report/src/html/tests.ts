import { groupedBy } from "@evidence/core/internal";
import type { Cause } from "../wording/causes";
import { oneLine } from "../wording/text";
import { NO_MESSAGE } from "./causes";
import { h, type Markup, type Section } from "./markup";
import { filtersOf, type Row, STATUSES } from "./row";

const CAUSE_LENGTH = 60;
const STATUS_CHOICES = [...STATUSES, "new failures", "flaky", "known flaky", "carried"];

const RECENT_LEGEND = h`<p class="legend">Recent runs, the oldest first and this one last:
${["passed", "failed", "flaky", "none"].map(
  (result) =>
    h`<span><span class="recent"><i class="${result}"></i></span> ${result === "none" ? "not run" : result}</span>`,
)}</p>`;

/** The controls of the list. The script fills it, and gives each choice its count. */
export function testsSection(rows: readonly Row[], causes: readonly Cause<Row>[]): Section | undefined {
  if (rows.length === 0) return undefined;
  const filters = new Set(rows.flatMap(filtersOf));
  const statuses = ["", ...STATUS_CHOICES.filter((status) => filters.has(`status=${status}`))].map(
    (status) =>
      h`<label><input type="radio" name="status" value="${status}" ${!status && "checked"}>${status || "all"} <b></b></label>`,
  );
  const body = h`<noscript><p class="muted">The list of tests needs JavaScript.</p></noscript>
<div class="card">
<form id="filters" autocomplete="off">
<input type="search" name="q" aria-label="Search the tests" placeholder="Search: words, &quot;a phrase&quot;, -without">
${selects(filters, causes)}
<select name="order" aria-label="Order">
<option value="">Failures first</option><option value="time">Slowest first</option><option value="name">By name</option>
</select>
<fieldset aria-label="Status">${statuses}</fieldset>
<p id="unsearched" class="cut" hidden></p>
${rows.some(({ recent }) => recent) && RECENT_LEGEND}
</form>
<div id="list"></div>
<nav class="pages" aria-label="Pages of tests">
<span id="range" role="status" class="muted"></span>
<button type="button" id="previous">Previous</button><button type="button" id="next">Next</button>
</nav>
</div>
<dialog id="viewer" aria-label="Screenshot"></dialog>`;
  return { id: "tests", title: "Tests", count: rows.length, body };
}

/** One for the causes, one for the components, and one for each label's name. */
function selects(filters: ReadonlySet<string>, causes: readonly Cause<Row>[]): Markup[] {
  const pairs = [...filters]
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .map((filter) => ({ name: filter.slice(0, filter.indexOf("=")), value: filter.slice(filter.indexOf("=") + 1) }))
    .filter(({ name }) => name !== "status");
  return [...groupedBy(pairs, ({ name }) => name)].map((choices) => {
    const [{ name }] = choices;
    const noun = name.replace(/^label\./, "");
    const textOf = (value: string) =>
      name === "cause" ? oneLine(causes[Number(value) - 1]?.text || NO_MESSAGE, CAUSE_LENGTH) : value;
    const options = choices.map(({ value }) => h`<option value="${value}">${textOf(value)}</option>`);
    return h`<select name="${name}" aria-label="Filter by ${noun}"><option value="">Any ${noun}</option>${options}</select>`;
  });
}
