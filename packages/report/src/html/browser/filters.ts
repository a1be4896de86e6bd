import { filtersOf, type Row } from "../row";

export class Filters {
  readonly #passed = new Map<Row, string[]>();

  constructor(rows: readonly Row[]) {
    // Most rows pass the same few, and share one list.
    const lists = new Map<string, string[]>();
    for (const row of rows) {
      const own = filtersOf(row);
      const key = own.join("\n");
      if (!lists.has(key)) lists.set(key, own);
      this.#passed.set(row, lists.get(key) ?? own);
    }
  }

  /** The rows that pass every chosen filter, and how many would with one choice changed. An empty value passes all. */
  apply(rows: readonly Row[], chosen: ReadonlyMap<string, string>) {
    const sizes = new Map<string[], number>();
    for (const row of rows) {
      const passed = this.#passed.get(row) ?? [];
      sizes.set(passed, (sizes.get(passed) ?? 0) + 1);
    }
    const passing = (choices: ReadonlyMap<string, string>) => {
      const wanted = [...choices].flatMap(([name, value]) => (value ? `${name}=${value}` : []));
      return [...sizes].filter(([passed]) => wanted.every((filter) => passed.includes(filter)));
    };
    const kept = new Set(passing(chosen).map(([passed]) => passed));
    return {
      rows: rows.filter((row) => kept.has(this.#passed.get(row) ?? [])),
      /** By value, for the control of that name. */
      countsOf(name: string): Map<string, number> {
        const counts = new Map<string, number>();
        for (const [passed, size] of passing(new Map(chosen).set(name, ""))) {
          const values = passed.flatMap((filter) =>
            filter.startsWith(`${name}=`) ? filter.slice(name.length + 1) : [],
          );
          for (const value of ["", ...values]) counts.set(value, (counts.get(value) ?? 0) + size);
        }
        return counts;
      },
    };
  }
}
