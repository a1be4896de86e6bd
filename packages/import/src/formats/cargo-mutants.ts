import { fromFolder } from "@evidence/host";
import type { Report } from "../report";
import { has, type JsonObject, listOf, objectOf, recordsAt, textOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import type { JsonFormat } from "./format";

/** mutants.out/outcomes.json. */
export const cargoMutants: JsonFormat = {
  id: "cargo-mutants",
  name: "cargo-mutants",
  docs: {
    read: "Name `outcomes.json` itself, as the logs beside it would be read as tests. `CaughtMutant` and `Timeout` are killed, `MissedMutant` survived, and `Success` and `Failure` untried. `Unviable` is not counted. If it did not finish, or its tests failed with no mutant, no gate on mutants passes",
  },
  kind: "mutants",
  syntax: "json",
  matches: (document) =>
    has(document, "outcomes") && (has(document, "total_mutants") || has(listOf(document.outcomes)[0], "scenario")),
  read,
};

const STATUSES = {
  CaughtMutant: "killed",
  Timeout: "killed",
  MissedMutant: "survived",
  // With --check, it is only built.
  Success: "untried",
  Failure: "untried",
  Unviable: null,
} as const;

function read(document: JsonObject, report: Report): void {
  // It writes the file again after each mutant.
  if (document.end_time === null) report.incomplete = "cargo-mutants did not finish";
  for (const { scenario, summary } of recordsAt(document, "outcomes")) {
    if (scenario === "Baseline" || scenario === "SourceTree") {
      if (summary !== "Success") report.incomplete = "cargo-mutants found that the tests fail with no mutant";
      continue;
    }
    const mutant = objectOf(objectOf(scenario).Mutant);
    const file = textOf(mutant.file);
    if (!file) throw new Malformed("an outcome is of no mutant in a file");
    const [start, end] = [objectOf(objectOf(mutant.span).start), objectOf(objectOf(mutant.span).end)];
    const place = {
      path: fromFolder(report.reading.cwd, file),
      // Before 23.12 there was no span.
      line: wholeNumber(start.line ?? mutant.line) ?? 0,
      end_line: wholeNumber(end.line),
      column: wholeNumber(start.column),
    };
    report.mutant({ ...place, edit: editOf(mutant, report) }, summary, STATUSES);
  }
}

function editOf({ genre = "FnValue", name, replacement, function: within }: JsonObject, report: Report): string {
  const after = textOf(replacement);
  const owner = textOf(within) ?? textOf(objectOf(within).function_name);
  if (genre === "FnValue" && owner && after)
    return `the body of ${report.quoted(owner)} becomes ${report.quoted(after)}`;
  const [, before] = /: (?:replace|delete) (\S+) (?:with|in) /.exec(textOf(name) ?? "") ?? [];
  const what = textOf(genre)?.replace(/\B[A-Z]/g, " $&") ?? "code";
  const subject = before ? report.quoted(before) : `the ${what.toLowerCase()}`;
  return `${subject} ${after ? `becomes ${report.quoted(after)}` : "is removed"}`;
}
