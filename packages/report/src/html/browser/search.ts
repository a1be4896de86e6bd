import type { Passage, Row, Shared, Traces } from "../row";

/** A word or a "phrase", either of which may have a minus before it. The last quote may not be typed yet. */
const TERM = /(-?)(?:"([^"]*)"?|(\S+))/g;

/** Runners and IDEs write one name as `a.B.c`, `a.B#c()`, `a/b.py::c` or `a > c`. */
const dotted = (name: string) => name.replace(/(?:\.py)?::| [>›] |[#/]/g, ".").replace(/\(\)$/, "");

const passagesIn = ({ errors = [], output = [], files = [] }: Traces): Partial<Passage>[] => [
  ...errors,
  ...output,
  ...files,
];

const lowered = (texts: readonly (string | undefined)[]) => texts.join("\n").toLowerCase();

interface Entry {
  title: string;
  /** The title, dotted. */
  name: string;
  /** All else. */
  text: string;
}

export class Search {
  readonly #entries = new Map<Row, Entry>();
  readonly #ofSuites: string[];
  /** How many tests have output or errors that the page does not hold in full. */
  readonly unsearched: number = 0;

  constructor(rows: readonly Row[], { suiteOutputs }: Shared) {
    this.#ofSuites = suiteOutputs.map((passages) => lowered(passages.map(({ text }) => text)));
    for (const row of rows) {
      const { id, place, summary, component, labels = [], tags = [], notes = [], steps = [], attempts = [] } = row;
      const passages = [row, ...attempts].flatMap(passagesIn);
      const details = [...steps.map(({ label }) => label), ...passages.map(({ text }) => text)];
      const text = lowered([id, place, summary, component, ...labels, ...tags, ...notes, ...details]);
      const title = row.title.toLowerCase();
      this.#entries.set(row, { title, name: dotted(title), text });
      if (row.cut || [...passages, ...(suiteOutputs[row.suiteOutput ?? -1] ?? [])].some(({ cut }) => cut))
        this.unsearched++;
    }
  }

  /** Those that match: first by their exact name, then by words of their name, then by anything. Each keeps its order. */
  among(rows: readonly Row[], query: string): Row[] {
    const whole = query.trim().toLowerCase();
    const exact = dotted(whole.replace(/^"(.*)"$/, "$1"));
    const ending = `.${exact}`;
    const terms = [...whole.matchAll(TERM)].flatMap(([, minus, phrase, word]) => {
      const text = phrase ?? word;
      if (!text) return [];
      return {
        text,
        name: dotted(text) || text,
        isWanted: !minus,
        inSuites: this.#ofSuites.map((it) => it.includes(text)),
      };
    });

    const ranks: [Row[], Row[], Row[]] = [[], [], []];
    for (const row of rows) {
      const { title = "", name = "", text = "" } = this.#entries.get(row) ?? {};
      let rank: 0 | 1 | 2 = name === exact || name.endsWith(ending) ? 0 : 1;
      // A name that was pasted may hold what looks like a minus or a quote.
      const matches =
        rank === 0 ||
        terms.every((term) => {
          if (title.includes(term.text) || name.includes(term.name)) return term.isWanted;
          if (term.isWanted) rank = 2;
          return (text.includes(term.text) || term.inSuites[row.suiteOutput ?? -1] === true) === term.isWanted;
        });
      if (matches) ranks[rank].push(row);
    }
    return ranks.flat();
  }
}
