import { type Hits, shown } from "@evidence/core/internal";
import type { Report } from "../report";
import { has, type JsonObject, listOf, numberOf, objectOf, textOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import { BranchPlaces } from "./branch-places";
import type { JsonFormat } from "./format";

export const istanbulFinal: JsonFormat = {
  id: "istanbul-final",
  name: "Istanbul JSON",
  docs: { read: "`coverage-final.json`. A line is covered if any statement that starts on it ran" },
  kind: "coverage",
  syntax: "json",
  matches: (document) => has(coverageIn(Object.values(document)[0]), "statementMap"),
  read,
};

/** Some versions of Jest wrap each file's coverage. */
const coverageIn = (entry: unknown): JsonObject => objectOf(objectOf(entry).data ?? entry);

const startLineOf = (range: unknown) => wholeNumber(objectOf(objectOf(range).start).line);

function read(document: JsonObject, report: Report): void {
  for (const [key, entry] of Object.entries(document)) {
    const file = coverageIn(entry);
    if (!has(file, "statementMap") || !has(file, "s"))
      throw new Malformed(`${shown(key)} lacks its \`statementMap\` or \`s\``);
    readFile(file, report.source(textOf(file.path) ?? key));
  }
}

/** As in Istanbul's own reports, a line is covered if any statement that starts on it ran. */
function readFile({ statementMap, s, branchMap, b }: JsonObject, hits: Hits): void {
  const wasHit = (count: unknown) => Number(numberOf(count)) > 0;
  for (const [id, range] of Object.entries(objectOf(statementMap))) {
    const line = startLineOf(range);
    if (line !== undefined) hits.line(line, wasHit(objectOf(s)[id]));
  }
  const places = new BranchPlaces();
  for (const [id, branch] of Object.entries(objectOf(branchMap))) {
    const { loc, line: given, locations } = objectOf(branch);
    const line = startLineOf(loc) ?? wholeNumber(given) ?? startLineOf(listOf(locations)[0]) ?? 0;
    for (const [index, count] of listOf(objectOf(b)[id]).entries())
      hits.branch(line, `${places.of(line, id)},${index}`, wasHit(count));
  }
}
