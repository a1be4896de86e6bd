import { shown, type Tally } from "@evidence/core/internal";
import type { Report } from "../report";
import { has, type JsonObject, objectOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import type { JsonFormat } from "./format";

export const istanbulSummary: JsonFormat = {
  id: "istanbul",
  name: "Istanbul summary",
  docs: { read: "`json-summary`: totals by file, with no lines" },
  kind: "coverage",
  syntax: "json",
  matches: (document) => has(objectOf(document.total ?? Object.values(document)[0]).lines, "covered"),
  read,
};

function read(document: JsonObject, report: Report): void {
  for (const [path, summary] of Object.entries(document)) {
    if (path === "total") continue;
    const { lines, branches = { covered: 0, total: 0 } } = objectOf(summary);
    report.source(path).summarise(tallyOf(lines, path), tallyOf(branches, path));
  }
}

function tallyOf(counts: unknown, path: string): Tally {
  const [covered, total] = [objectOf(counts).covered, objectOf(counts).total].map(wholeNumber);
  if (covered === undefined || total === undefined)
    throw new Malformed(`${shown(path)} lacks a count of \`covered\` or \`total\``);
  return { covered, total };
}
