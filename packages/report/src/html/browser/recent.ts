// A test's results in the latest recorded runs, and in this one.
import { PAST_RESULTS, type Row } from "../row";
import { element } from "./dom";

const NOW = { passed: "passed", failed: "failed", broken: "failed", waived: "failed", skipped: "none" };

function runsOf({ recent = "", status, flaky, isCarried }: Row, commits: readonly string[]) {
  const earlier = [...recent].map((digit, at) => ({
    name: commits[at],
    result: PAST_RESULTS[Number(digit)] ?? "none",
  }));
  const now = { name: "this run", result: isCarried ? "none" : flaky ? "flaky" : NOW[status] };
  return [...earlier, now].map((run) => ({ ...run, word: run.result === "none" ? "not run" : run.result }));
}

export function recentMarks(row: Row, commits: readonly string[]): HTMLElement {
  const runs = runsOf(row, commits);
  const marks = runs.map(({ name, result, word }) => element("i", { className: result, title: `${name}: ${word}` }));
  const ariaLabel = `Recent runs: ${runs.map(({ word }) => word).join(", ")}`;
  return element("span", { className: "recent", role: "img", ariaLabel }, marks);
}

/** In words, as a phone has no pointer to rest on a mark. */
export const recentRuns = (row: Row, commits: readonly string[]): HTMLElement =>
  element(
    "ol",
    { className: "runs" },
    runsOf(row, commits).map(({ name, result, word }) =>
      element("li", { className: result }, element("code", {}, name), element("b", {}, word)),
    ),
  );
