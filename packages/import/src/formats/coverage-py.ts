import { groupedBy, type Hits, isRecord, shown } from "@evidence/core/internal";
import type { Report } from "../report";
import { has, type JsonObject, listOf, objectOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import type { JsonFormat } from "./format";

export const coveragePy: JsonFormat = {
  id: "coverage-py",
  name: "coverage.py JSON",
  docs: { read: "Excluded lines are left out" },
  kind: "coverage",
  syntax: "json",
  matches: ({ meta, files, totals }) =>
    isRecord(files) && (has(meta, "branch_coverage") || has(totals, "num_statements")),
  read,
};

function read({ files }: JsonObject, report: Report): void {
  for (const [path, entry] of Object.entries(objectOf(files))) {
    const file = objectOf(entry);
    if (![file.executed_lines, file.missing_lines].every(isListOfLines))
      throw new Malformed(`${shown(path)} lacks its \`executed_lines\` or \`missing_lines\``);
    const hits = report.source(path);
    readLines(file, hits);
    readBranches(file, hits);
  }
}

const isListOfLines = (list: unknown): boolean =>
  Array.isArray(list) && list.every((line) => wholeNumber(line) !== undefined);

const linesIn = (list: unknown): number[] => listOf(list).flatMap((line) => wholeNumber(line) || []);

function readLines(file: JsonObject, hits: Hits): void {
  const excluded = new Set(linesIn(file.excluded_lines));
  const executed = linesIn(file.executed_lines).filter((line) => !excluded.has(line));
  // Docstrings are listed as executed and are not statements. Only their number is known, and a module's comes first.
  const docstrings = executed.length - (wholeNumber(objectOf(file.summary).covered_lines) ?? executed.length);
  for (const line of executed.slice(Math.max(docstrings, 0))) hits.line(line, true);
  for (const line of linesIn(file.missing_lines)) hits.line(line, false);
}

/** Counted by line and named by where they lead, so that they are the same branches as in the run's LCOV or Cobertura report. */
function readBranches(file: JsonObject, hits: Hits): void {
  const branches = (list: unknown, hit: boolean) =>
    listOf(list)
      .map(listOf)
      .map(([from, to]) => ({ line: wholeNumber(from) ?? 0, name: String(wholeNumber(to) ?? "exit"), hit }));
  const all = [...branches(file.executed_branches, true), ...branches(file.missing_branches, false)];
  for (const onLine of groupedBy(all, ({ line }) => line)) {
    const missed = onLine.filter(({ hit }) => !hit).map(({ name }) => name);
    hits.branchCount(onLine[0].line, { covered: onLine.length - missed.length, total: onLine.length, missed });
  }
  // Before version 6.5 only their totals were given.
  const { covered_branches, num_branches } = objectOf(file.summary);
  if (all.length === 0)
    hits.branchCount(0, { covered: wholeNumber(covered_branches) ?? 0, total: wholeNumber(num_branches) ?? 0 });
}
