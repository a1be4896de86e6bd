import { counted, decimal } from "../../wording/numbers";
import { addressOfList, type Row, type Shared } from "../row";
import { find } from "./dom";
import { Filters } from "./filters";
import { Search } from "./search";
import { testRow } from "./test-row";

/** Only this many rows are in the page at once, however large the run. */
const PAGE_SIZE = 50;

const { compare } = new Intl.Collator("en", { numeric: true });

/** The rows come with the failures first. */
const ORDERS = new Map<string, (a: Row, b: Row) => number>([
  ["time", (a, b) => (b.ms ?? -1) - (a.ms ?? -1)],
  ["name", (a, b) => compare(a.title, b.title)],
]);

export class TestList {
  readonly #form = find("#filters", HTMLFormElement);
  readonly #list = find("#list", HTMLElement);
  readonly #previous = find("#previous", HTMLButtonElement);
  readonly #next = find("#next", HTMLButtonElement);
  readonly #filters: Filters;
  readonly #ordered = new Map<string, readonly Row[]>();
  #search?: Search;
  #selected: Row[] = [];
  #start = 0;

  constructor(
    private readonly rows: readonly Row[],
    private readonly shared: Shared,
  ) {
    this.#filters = new Filters(rows);
    this.#form.oninput = () => history.replaceState(null, "", addressOfList(this.#select()));
    this.#form.onsubmit = (event) => event.preventDefault();
    // Made ready while the first word is being typed.
    this.#form.addEventListener("focusin", () => setTimeout(() => this.#searcher()), { once: true });
    this.#previous.onclick = () => this.#turn(-PAGE_SIZE);
    this.#next.onclick = () => this.#turn(PAGE_SIZE);
    this.#select();
  }

  /** Sets each control to what an address says of it. */
  choose(choices: URLSearchParams): void {
    this.#form.reset();
    for (const control of this.#form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input, select")) {
      const value = choices.get(control.name) ?? "";
      if (control instanceof HTMLSelectElement)
        control.selectedIndex = Math.max(
          [...control.options].findIndex((it) => it.value === value),
          0,
        );
      else if (control.type === "search") control.value = value;
      else if (control.value === value) control.checked = true;
    }
    this.#select();
  }

  /** Clears the filters, and opens that test on its page. */
  reveal(id: string): void {
    this.choose(new URLSearchParams());
    const index = this.#selected.findIndex((row) => row.id === id);
    if (index < 0) return;
    this.#show(index - (index % PAGE_SIZE));
    this.#focus(index % PAGE_SIZE)?.setAttribute("open", "");
  }

  #searcher(): Search {
    this.#search ??= new Search(this.rows, this.shared);
    return this.#search;
  }

  /** Shows what the controls ask for, and gives those that are not at their default. */
  #select(): Record<string, string> {
    const fields = [...new FormData(this.#form)].map(([name, value]) => [name, String(value)] as const);
    const choices = Object.fromEntries(fields.filter(([, value]) => value.trim() !== ""));
    const { q, order = "", ...chosen } = choices;
    const ordered = this.#ordered.get(order) ?? this.rows.toSorted(ORDERS.get(order) ?? (() => 0));
    this.#ordered.set(order, ordered);
    const { rows, countsOf } = this.#filters.apply(
      q ? this.#searcher().among(ordered, q) : ordered,
      new Map(Object.entries(chosen)),
    );
    this.#selected = rows;
    this.#showCounts(countsOf);
    this.#showUnsearched(q ? this.#searcher().unsearched : 0);
    this.#show(0);
    return choices;
  }

  #showCounts(countsOf: (name: string) => Map<string, number>): void {
    const ofStatus = countsOf("status");
    for (const { value, nextElementSibling } of this.#form.querySelectorAll<HTMLInputElement>("[type=radio]"))
      nextElementSibling?.replaceChildren(decimal(ofStatus.get(value) ?? 0));
    for (const { name, options } of this.#form.querySelectorAll<HTMLSelectElement>("select:not([name=order])")) {
      const counts = countsOf(name);
      for (const option of [...options].slice(1)) {
        option.dataset.text ??= option.text;
        option.text = `${option.dataset.text} (${decimal(counts.get(option.value) ?? 0)})`;
      }
    }
  }

  #showUnsearched(count: number): void {
    const notice = find("#unsearched", HTMLElement);
    notice.hidden = count === 0;
    notice.textContent = `Some output of ${counted(count, "test")} was too large for this page, and was not searched.`;
  }

  #turn(by: number): void {
    this.#show(this.#start + by);
    this.#focus(0);
  }

  #focus(position: number): Element | undefined {
    const row = this.#list.children[position];
    row?.scrollIntoView();
    row?.querySelector("summary")?.focus({ preventScroll: true });
    return row;
  }

  #show(start: number): void {
    const total = this.#selected.length;
    const end = Math.min(start + PAGE_SIZE, total);
    this.#start = start;
    this.#list.replaceChildren(...this.#selected.slice(start, end).map((row) => testRow(row, this.shared)));
    if (total === 1) this.#list.firstElementChild?.setAttribute("open", "");
    find("#range", HTMLElement).textContent =
      total === 0 ? "No test matches." : `${decimal(start + 1)}–${decimal(end)} of ${decimal(total)}`;
    this.#previous.disabled = start === 0;
    this.#next.disabled = end === total;
    this.#previous.hidden = this.#next.hidden = total <= PAGE_SIZE;
  }
}
