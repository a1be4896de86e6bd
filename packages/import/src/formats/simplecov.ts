import { type Hits, isRecord, shown } from "@evidence/core/internal";
import type { Report } from "../report";
import { has, type JsonObject, numberOf, objectOf, recordsAt, textOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import { BranchPlaces } from "./branch-places";
import type { JsonFormat } from "./format";

export const simpleCov: JsonFormat = {
  id: "simplecov",
  name: "SimpleCov",
  docs: {
    read: "`.resultset.json` or `coverage.json`. Lines under `:nocov:` are left out. So are results 600 s or more older than the newest, as by SimpleCov's default. With filters or another `merge_timeout`, give `coverage.json`",
  },
  kind: "coverage",
  syntax: "json",
  linesLeftOut: linesUnderNoCov,
  matches: (document) => isFormatted(document) || isFromGem(document) || isResult(Object.values(document)[0]),
  read,
};

/** The `coverage.json` of SimpleCov's own formatter. */
const isFormatted = ({ meta, coverage }: JsonObject): boolean =>
  isRecord(coverage) && (has(meta, "simplecov_version") || Array.isArray(objectOf(Object.values(coverage)[0]).lines));

/** The `coverage.json` of the simplecov-json gem. */
const isFromGem = (document: JsonObject): boolean => has(document, "command_name") && Array.isArray(document.files);

/** `.resultset.json` has one of these for each command that ran tests. */
const isResult = (value: unknown): boolean => has(value, "timestamp") && isRecord(objectOf(value).coverage);

/** SimpleCov's default. It keeps older results in the file, and leaves them out of its own figures. */
const MERGE_TIMEOUT_SECONDS = 600;

function filesIn(document: JsonObject): [path: string, coverage: unknown][] {
  if (isFormatted(document)) return Object.entries(objectOf(document.coverage));
  if (isFromGem(document))
    return recordsAt(document, "files").map(({ filename, coverage }) => [textOf(filename) ?? "", coverage]);
  const results = Object.values(document).map(objectOf);
  const latest = results.reduce((time, { timestamp }) => Math.max(time, numberOf(timestamp) ?? 0), 0);
  return results
    .filter(({ timestamp }) => latest - (numberOf(timestamp) ?? latest) < MERGE_TIMEOUT_SECONDS)
    .flatMap(({ coverage }) => Object.entries(objectOf(coverage)));
}

/** From a `# :nocov:` to the next, or to the end. */
function linesUnderNoCov(text: string): number[] {
  let isInside = false;
  return text.split("\n").flatMap((line, index) => {
    if (/^\s*#\s*:nocov:/.test(line)) isInside = !isInside;
    return isInside ? index + 1 : [];
  });
}

function read(document: JsonObject, report: Report): void {
  const hasLinesToLeaveOut = !isFormatted(document);
  for (const [path, coverage] of filesIn(document)) {
    // Before version 0.18 there were only lines.
    const { lines = [], branches } = Array.isArray(coverage) ? { lines: coverage, branches: [] } : objectOf(coverage);
    if (!Array.isArray(lines)) throw new Malformed(`the \`lines\` of ${shown(path)} are not a list`);
    const hits = report.source(path, { hasLinesToLeaveOut });
    // null is a line with no code, and "ignored" one under `:nocov:`.
    for (const [index, count] of lines.map(numberOf).entries())
      if (count !== undefined) hits.line(index + 1, count > 0);
    addBranches(Array.isArray(branches) ? branches.map(objectOf) : rawBranches(objectOf(branches)), hits);
  }
}

/** Ruby's own form has each condition's branches under keys such as `[:then, 1, 7, 4, 7, 41]`: type, id, start and end. */
const rawBranches = (conditions: JsonObject): JsonObject[] =>
  Object.values(conditions).flatMap((branches) =>
    Object.entries(objectOf(branches)).map(([key, coverage]) => {
      const [type, _id, start_line] = key.replace(/[[\]:" ]/g, "").split(",");
      return { type, start_line, coverage };
    }),
  );

function addBranches(branches: JsonObject[], hits: Hits): void {
  const places = new BranchPlaces();
  for (const branch of branches) {
    const line = wholeNumber(branch.start_line) ?? 0;
    const id = `${places.of(line, branch)},${textOf(branch.type)}`;
    const count = numberOf(branch.coverage);
    if (count !== undefined) hits.branch(line, id, count > 0);
  }
}
