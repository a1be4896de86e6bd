// What a history says of each test of a run.
import { percentile } from "../base/folds";
import type { Offender } from "../base/generated/judgement";
import { distinctBy, getOrAdd, groupedBy, once } from "../base/values";
import type { ChangeIndex } from "./change";
import type { PackFacts } from "./facts";
import { BOTH, FAILED, type History, identitiesOf, PASSED, type PastRun, type Results, textOfOrigin } from "./history";
import { type Identity, type Origin, storedKeyOf } from "./identity";
import { Matcher } from "./pair-identities";

/** CEL's `test.history`. A run in which the test was skipped does not count. */
export interface TestHistory {
  runs: number;
  commits: number;
  /** Those on which it failed at all. */
  failed_commits: number;
  /** Those on which it both passed and failed. 0 while it is failing. */
  flaky_commits: number;
  /** The median. */
  duration_ms?: number;
}

export type Flakiness = Omit<TestHistory, "duration_ms">;

/** A test that has failed this many of its latest commits, with no pass, is failing and not flaky. */
const FAILING_COMMITS = 3;

type FailingSince = NonNullable<Offender["failing_since"]>;

/** The positions of one commit's runs, with those together that are reruns of each other. */
function rerunsAmong(positions: number[], runs: readonly PastRun[]): number[][] {
  return [...groupedBy(positions, (position) => runs[position]?.machine)].flatMap((ofMachine) => {
    const attempts = ofMachine.flatMap((position) => runs[position]?.attempt ?? []);
    // Two runs in one attempt are legs of a matrix, and nothing says which of them a later one repeats.
    return new Set(attempts).size < attempts.length ? ofMachine.map((position) => [position]) : [ofMachine];
  });
}

/** The tests of one key. */
type Rows = [Row, ...Row[]];
type Row = Origin & { key: number; row: number; origin: number };

/** The results of some tests in every run, laid out test by test. A test's row is its position among them. */
export class ResultTable {
  readonly #results: Uint8Array;
  readonly #durations: Float32Array;
  /** In the order in which each was first recorded. */
  readonly #commits: { commit: string; reruns: number[][] }[];

  constructor(
    tests: readonly Identity[],
    private readonly runs: readonly PastRun[],
    change?: ChangeIndex,
  ) {
    this.#results = new Uint8Array(tests.length * runs.length);
    this.#durations = new Float32Array(tests.length * runs.length);
    this.#commits = [...groupedBy(runs.keys(), (position) => runs[position]?.commit)].map((positions) => ({
      commit: runs[positions[0]]?.commit ?? "",
      reruns: rerunsAmong(positions, runs),
    }));
    const origins = new Map<string, number>();
    const rows = tests.map((test, row): Row => {
      const origin = getOrAdd(origins, textOfOrigin(test), () => origins.size);
      return { file: test.file, report: test.report, component: test.component, key: storedKeyOf(test), row, origin };
    });
    rows.sort((a, b) => a.key - b.key);
    const byKey = [...groupedBy(rows, ({ key }) => key)];
    const keys = Float64Array.from(byKey, ([{ key }]) => key);
    const ofOrigins = distinctBy(rows, ({ origin }) => origin);
    for (const [position, run] of runs.entries()) {
      const recorded = run.tests();
      this.#fill(position, keys, byKey, recorded, new Matcher(ofOrigins, recorded.origins, change));
    }
  }

  /** Both lists of keys are in order, so one pass pairs them. */
  #fill(position: number, wanted: Float64Array, byKey: Rows[], recorded: Results, matcher: Matcher): void {
    const { keys, results, durations, originIndexes, origins } = recorded;
    const copy = (row: number, at: number) => {
      this.#results[row * this.runs.length + position] = results[at] ?? 0;
      this.#durations[row * this.runs.length + position] = durations[at] ?? 0;
    };
    // For each recorded origin, the one of ours that it last paired with. The rest of a file's tests pair as the first did.
    const partners = new Int32Array(origins.length).fill(-1);
    for (let index = 0, at = 0; index < wanted.length; index++) {
      const key = wanted[index] ?? 0;
      while (at < keys.length && (keys[at] ?? 0) < key) at++;
      const first = at;
      while (at < keys.length && keys[at] === key) at++;
      const rows = byKey[index];
      if (!rows || at === first) continue;
      const isAlone = rows.length === 1 && at === first + 1;
      if (isAlone && partners[originIndexes[first] ?? 0] === rows[0].origin) {
        copy(rows[0].row, first);
        continue;
      }
      const candidates = [];
      for (let other = first; other < at; other++)
        candidates.push({ at: other, ...origins[originIndexes[other] ?? 0] });
      for (const { now, earlier, likeness } of matcher.pair(rows, candidates)) {
        if (likeness === "unsure") continue;
        copy(now.row, earlier.at);
        partners[originIndexes[earlier.at] ?? 0] = now.origin;
      }
    }
  }

  #span(row: number | undefined): [start: number, end: number] {
    return row === undefined ? [0, 0] : [row * this.runs.length, (row + 1) * this.runs.length];
  }

  /** One for each run, the oldest first. */
  resultsOf(row: number | undefined): Uint8Array {
    return this.#results.subarray(...this.#span(row));
  }

  /** Of the runs in which it ran and was timed, the oldest first. */
  durationsOf(row: number | undefined): number[] {
    const [start, end] = this.#span(row);
    const timed: number[] = [];
    for (let cell = start; cell < end; cell++) {
      const ms = this.#durations[cell] ?? Number.NaN;
      if (this.#results[cell] !== 0 && ms >= 0) timed.push(ms);
    }
    return timed;
  }

  flakinessOf(row: number | undefined): Flakiness {
    const results = this.resultsOf(row);
    const counts = { runs: 0, commits: 0, failed_commits: 0, flaky_commits: 0 };
    for (const { reruns } of this.#commits) {
      let [ofCommit, isFlaky] = [0, false];
      for (const positions of reruns) {
        let seen = 0;
        for (const position of positions) {
          const result = results[position] ?? 0;
          if (result !== 0) counts.runs++;
          seen |= result;
        }
        ofCommit |= seen;
        isFlaky ||= seen === BOTH;
      }
      if (ofCommit !== 0) counts.commits++;
      if (ofCommit & FAILED) counts.failed_commits++;
      if (isFlaky) counts.flaky_commits++;
    }
    return counts.flaky_commits > 0 && this.failingSince(row) ? { ...counts, flaky_commits: 0 } : counts;
  }

  failingSince(row: number | undefined): FailingSince | undefined {
    const results = this.resultsOf(row);
    const since = { commit: "", commits: 0 };
    for (const { commit, reruns } of this.#commits.toReversed()) {
      const seen = reruns.flat().reduce((all, position) => all | (results[position] ?? 0), 0);
      if (seen & PASSED) break;
      if (seen === FAILED) Object.assign(since, { commit, commits: since.commits + 1 });
    }
    return since.commits >= FAILING_COMMITS ? since : undefined;
  }
}

/** To the seven digits that a duration is stored with. */
export function medianDuration(durations: readonly number[]): number | undefined {
  const median = percentile(durations, 50);
  return median === undefined ? undefined : Number(median.toPrecision(7));
}

/** A history, ready to be asked about the tests of one run. Nothing is worked out until it is. */
export class HistoryIndex {
  readonly #table = once(() => new ResultTable(identitiesOf(this.facts), this.recorded.runs, this.change));
  readonly #rows = once(() => new Map(this.facts.tests.map(({ id }, row) => [id, row])));

  constructor(
    private readonly recorded: History,
    private readonly facts: PackFacts,
    private readonly change?: ChangeIndex,
  ) {}

  flakinessOf({ id }: { id: string }): Flakiness {
    return this.#table().flakinessOf(this.#rows().get(id));
  }

  failingSince({ id }: { id: string }): FailingSince | undefined {
    return this.#table().failingSince(this.#rows().get(id));
  }

  durationOf({ id }: { id: string }): number | undefined {
    return medianDuration(this.#table().durationsOf(this.#rows().get(id)));
  }

  resultsOf({ id }: { id: string }): Uint8Array {
    return this.#table().resultsOf(this.#rows().get(id));
  }
}
