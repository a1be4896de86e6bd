import type { Finding } from "@evidence/core/internal";
import { fromFolder } from "@evidence/host";
import type { Report } from "../report";
import type { XmlVisitor } from "../syntax/xml";
import type { XmlFormat } from "./format";

export const checkstyle: XmlFormat = {
  id: "checkstyle",
  name: "Checkstyle",
  docs: {
    read: "The tool is `Checkstyle`, whichever linter wrote it. `info` is a note, an unknown severity an error, and `ignore` is left out. An `exception` makes the scan incomplete",
  },
  kind: "findings",
  syntax: "xml",
  matches: ({ name }) => name === "checkstyle",
  visitor,
};

/** Many linters write this format, and it does not say which one did. */
const TOOL = "Checkstyle";

function levelOf(severity: string): Finding["level"] {
  if (/^warn(ing)?$/i.test(severity)) return "warning";
  return /^(info|note|notice|style)$/i.test(severity) ? "note" : "error";
}

function visitor(report: Report): XmlVisitor {
  report.tool(TOOL);
  return ({ name, parent, attributes }) => {
    const { severity = "", source, line, column, message } = attributes;
    const file = parent?.name === "file" ? parent.attributes.name : undefined;
    if (name === "exception") report.tool(TOOL, `${TOOL} could not check ${file ?? "a file"}`);
    else if (name === "error" && severity.toLowerCase() !== "ignore")
      report.finding({
        tool: TOOL,
        rule: source,
        level: levelOf(severity.trim()),
        path: file ? fromFolder(report.reading.cwd, file) : "",
        line,
        column,
        message,
      });
    return undefined;
  };
}
