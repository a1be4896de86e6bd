// What judging asks of a history. The verdict keeps the answers, so that a replay needs none of the runs.
import { GateError } from "../base/gate-error";
import { packed, unpacked } from "../base/packed";
import { getOrAdd, once } from "../base/values";
import type { PackFacts } from "./facts";
import type { HistoryIndex, TestHistory } from "./history-index";

/** By a test's position in its run. */
type Answers = Map<number, TestHistory>;

export type KeptAnswers = [ofRun: Answers, ofBaseline: Answers];

export class HistoryAnswers {
  readonly #positions = once(() => new Map(this.facts.tests.map(({ id }, position) => [id, position])));

  /** @param index undefined in a replay, where `answers` are all that there is. */
  constructor(
    private readonly facts: PackFacts,
    readonly runCount: number,
    readonly index: HistoryIndex | undefined,
    readonly answers: Answers = new Map(),
  ) {}

  /** Durations are slow to work out and large to keep, so they are given only when they are wanted. */
  of(test: { id: string }, withDuration = false): TestHistory {
    const { index } = this;
    const answer = getOrAdd(this.answers, this.#positions().get(test.id) ?? -1, (): TestHistory => {
      if (index) return index.flakinessOf(test);
      throw new GateError("verdict.history_missing", `the verdict did not keep the history of \`${test.id}\``);
    });
    if (withDuration) answer.duration_ms ??= index?.durationOf(test);
    const { duration_ms, ...counts } = answer;
    return withDuration && duration_ms !== undefined ? { ...counts, duration_ms } : counts;
  }
}

const FIELDS = ["runs", "commits", "failed_commits", "flaky_commits", "duration_ms"] as const;

/** In columns, with the steps between positions in the first, as most values then repeat the one before. */
export const packAnswers = (kept: readonly (Answers | undefined)[]): string =>
  packed(
    kept.map((answers) => {
      const rows = [...(answers ?? [])].sort(([a], [b]) => a - b);
      const steps = rows.map(([position], row) => position - (rows[row - 1]?.[0] ?? 0));
      return [steps, ...FIELDS.map((field) => rows.map(([, answer]) => answer[field] ?? -1))];
    }),
  );

const isColumns = (value: unknown): value is number[][] =>
  Array.isArray(value) &&
  value.length === FIELDS.length + 1 &&
  value.every((column) => Array.isArray(column) && column.length === value[0].length && column.every(Number.isFinite));

/** Undefined if `text` is not what `packAnswers` gives. */
export function unpackAnswers(text: string): KeptAnswers | undefined {
  const value = unpacked(text);
  const [ofRun, ofBaseline] = Array.isArray(value) ? value : [];
  return isColumns(ofRun) && isColumns(ofBaseline) ? [answersIn(ofRun), answersIn(ofBaseline)] : undefined;
}

function answersIn([steps = [], ...columns]: number[][]): Answers {
  const answers: Answers = new Map();
  let position = 0;
  for (const [row, step] of steps.entries()) {
    const [runs = 0, commits = 0, failed_commits = 0, flaky_commits = 0, ms = -1] = columns.map(
      (column) => column[row],
    );
    position += step;
    answers.set(position, { runs, commits, failed_commits, flaky_commits, ...(ms >= 0 && { duration_ms: ms }) });
  }
  return answers;
}
