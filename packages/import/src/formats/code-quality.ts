import { basename } from "node:path";
import type { Finding } from "@evidence/core/internal";
import { fromFolder } from "@evidence/host";
import type { Report } from "../report";
import { has, isEmptyList, type JsonObject, listOf, objectOf, recordsAt, textOf } from "../syntax/json";
import type { JsonFormat } from "./format";

export const codeQuality: JsonFormat = {
  id: "code-quality",
  name: "GitLab Code Quality",
  docs: {
    read: "The tool is `Code Quality`. `minor` is a warning, `info` a note, and any other severity an error. `[]` is a clean scan if the file's name has `code-quality` or `codeclimate` in it",
  },
  kind: "findings",
  syntax: "json",
  matches: (document, path) =>
    isEmptyList(document) ? /code[-_. ]?(quality|climate)/i.test(basename(path)) : listOf(document.list).some(isIssue),
  read,
};

/** Many linters write this format, and a clean report does not say which one did. */
const TOOL = "Code Quality";

const isIssue = (item: unknown): boolean =>
  has(item, "description") && has(item, "fingerprint", "check_name") && has(objectOf(item).location, "path");

/** What `--report gitlab` wrote. It marks each entry, or with a tab its empty list. */
export const isOurCodeQuality = ({ list }: JsonObject, text: string): boolean =>
  text.startsWith("[\t]") ||
  (listOf(list).length > 0 && listOf(list).every((issue) => objectOf(issue).engine_name === "evidence"));

/** Code Climate, whose format this is, lets a severity be left out, and once had `normal`. */
function levelOf(severity: unknown): Finding["level"] {
  const word = textOf(severity ?? "minor")?.toLowerCase() ?? "";
  if (word === "info") return "note";
  return ["minor", "normal"].includes(word) ? "warning" : "error";
}

function read(document: JsonObject, report: Report): void {
  report.tool(TOOL);
  for (const { type, check_name, description, severity, fingerprint, location } of recordsAt(document, "list")) {
    if (textOf(type)?.toLowerCase() === "measurement") continue;
    const { path, lines, positions } = objectOf(location);
    const [begin, end] = [objectOf(objectOf(positions).begin), objectOf(objectOf(positions).end)];
    report.finding({
      tool: TOOL,
      rule: textOf(check_name),
      level: levelOf(severity),
      path: fromFolder(report.reading.cwd, textOf(path) ?? ""),
      line: objectOf(lines).begin ?? begin.line,
      column: begin.column ?? begin.offset,
      endLine: objectOf(lines).end ?? end.line,
      endColumn: end.column,
      message: textOf(description),
      fingerprint: textOf(fingerprint),
    });
  }
}
