import { basename } from "node:path";
import { fromFolder } from "@evidence/host";
import type { Report } from "../report";
import { has, isEmptyList, type JsonObject, listOf, numberOf, recordsAt, textOf } from "../syntax/json";
import type { JsonFormat } from "./format";

export const eslint: JsonFormat = {
  id: "eslint",
  name: "ESLint JSON",
  docs: {
    read: "The tool is `ESLint`. Severity 2 is an error and 1 a warning. Suppressed messages are left out. `[]` is a clean scan if the file's name has `eslint` in it",
  },
  kind: "findings",
  syntax: "json",
  matches(document, path) {
    if (isEmptyList(document)) return /eslint/i.test(basename(path));
    const [first] = listOf(document[filesKey(document)]);
    return has(first, "filePath") && has(first, "messages");
  },
  read,
};

const TOOL = "ESLint";

/** The `json-with-metadata` format wraps the list. */
const filesKey = (document: JsonObject) => ("list" in document ? "list" : "results");

function read(document: JsonObject, report: Report): void {
  report.tool(TOOL);
  for (const file of recordsAt(document, filesKey(document))) {
    const path = fromFolder(report.reading.cwd, textOf(file.filePath) ?? "");
    for (const { ruleId, severity, line, column, endLine, endColumn, message } of recordsAt(file, "messages"))
      if (numberOf(severity) !== 0)
        report.finding({
          tool: TOOL,
          rule: textOf(ruleId),
          level: numberOf(severity) === 1 ? "warning" : "error",
          path,
          line,
          column,
          endLine,
          endColumn,
          message: textOf(message),
        });
  }
}
