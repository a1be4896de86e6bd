import { isRecord } from "@evidence/core/internal";
import { fromFolder } from "@evidence/host";
import type { Report } from "../report";
import { has, type JsonObject, objectOf, recordsAt, textOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import type { JsonFormat } from "./format";

/** The mutation-testing-report-schema, which Stryker for JavaScript, .NET and Scala, Infection and Mull write. */
export const stryker: JsonFormat = {
  id: "stryker",
  name: "Stryker JSON",
  docs: {
    read: "Any report in mutation-testing-report-schema. `Killed` and `Timeout` are killed, `Survived` and `NoCoverage` survived, and `Pending` is untried. `CompileError`, `RuntimeError` and `Ignored` are not counted. It holds whole source files, so the pack keeps only 40 characters of what each mutant replaces, and of its replacement",
  },
  kind: "mutants",
  holdsSource: true,
  syntax: "json",
  matches: (document) =>
    has(document, "schemaVersion") &&
    has(document, "files") &&
    (has(document, "thresholds") || Object.values(objectOf(document.files)).some((file) => has(file, "mutants"))),
  read,
};

const STATUSES = {
  Killed: "killed",
  Timeout: "killed",
  Survived: "survived",
  NoCoverage: "survived",
  Pending: "untried",
  CompileError: null,
  RuntimeError: null,
  Ignored: null,
} as const;

function read({ files }: JsonObject, report: Report): void {
  if (!isRecord(files)) throw new Malformed("`files` is not an object");
  for (const [path, file] of Object.entries(files)) {
    if (!isRecord(file) || !file.mutants) throw new Malformed(`${path} has no list of mutants`);
    const lines = textOf(file.source)?.split(/\r?\n/) ?? [];
    for (const { status, location, replacement, mutatorName } of recordsAt(file, "mutants")) {
      const [start, end] = [placeOf(objectOf(location).start), placeOf(objectOf(location).end)];
      const before = textBetween(lines, start, end);
      const subject = before ? report.quoted(before) : "the code here";
      const edit =
        typeof replacement !== "string"
          ? `${subject} is changed by ${textOf(mutatorName) ?? "a mutator"}`
          : `${subject} ${replacement.trim() ? `becomes ${report.quoted(replacement)}` : "is removed"}`;
      report.mutant(
        { path: fromFolder(report.reading.cwd, path), ...start, end_line: end.line, edit },
        status,
        STATUSES,
      );
    }
  }
}

/** Both count from 1. */
const placeOf = (position: unknown) => ({
  line: wholeNumber(objectOf(position).line) ?? 0,
  column: wholeNumber(objectOf(position).column) ?? 1,
});

type Place = ReturnType<typeof placeOf>;

/** The end is not a part of it. Of a block, only the first line is given. */
function textBetween(lines: readonly string[], start: Place, end: Place): string | undefined {
  const line = lines[start.line - 1];
  if (line === undefined) return undefined;
  return end.line > start.line ? `${line.slice(start.column - 1)} …` : line.slice(start.column - 1, end.column - 1);
}
