import { fromFolder, isAbsolute } from "@evidence/host";
import type { Report } from "../report";
import { type JsonObject, jsonLines, objectOf, recordsAt, textOf } from "../syntax/json";
import type { Line } from "../syntax/lines";
import { Malformed } from "../syntax/malformed";
import { RUN_STARTS } from "./cargo-test";
import { type LineFormat, SAVED_OUTPUT } from "./format";

const MESSAGE = /^\{"reason": ?"(compiler-(message|artifact)|build-(script-executed|finished))"/;

export const cargoMessages: LineFormat = {
  id: "cargo-messages",
  name: "cargo clippy JSON",
  docs: {
    read: "From `--message-format json`. The tool is `Clippy`, for the compiler's lints too. Any level but `error` and `warning` is a note. An error that stops the build makes the scan incomplete, as a denied lint does without `-- --cap-lints warn`",
  },
  kind: "findings",
  syntax: "lines",
  firstLine: MESSAGE,
  laterLines: [{ line: MESSAGE, fileName: SAVED_OUTPUT }],
  read,
};

/** The compiler's own lints come with Clippy's, and nothing tells `cargo check` from a Clippy that found none. */
const TOOL = "Clippy";

function read(lines: Iterable<Line>, report: Report): void {
  /** A file is compiled once for each target that has it, and each time gives the same messages. */
  const seen = new Set<string>();
  let hasFinished = false;
  for (const { reason, message, success } of jsonLines(withoutTests(lines))) {
    hasFinished = reason === "build-finished";
    if (hasFinished && success !== true)
      report.tool(TOOL, `${TOOL} stopped at an error. If that is a denied lint, add \`-- --cap-lints warn\``);
    const finding = reason === "compiler-message" && findingOf(objectOf(message), report.reading.cwd);
    if (!finding || seen.has(JSON.stringify(finding))) continue;
    seen.add(JSON.stringify(finding));
    report.finding(finding);
  }
  report.tool(TOOL, hasFinished ? undefined : `${TOOL}'s messages end before its build does`);
}

/** `cargo test` takes `--message-format` too, and its failures must not be passed over. */
function* withoutTests(lines: Iterable<Line>): Iterable<Line> {
  for (const line of lines) {
    if (RUN_STARTS.test(line[0]))
      throw new Malformed("it holds tests among JSON messages", line[1], "Run `cargo test` without --message-format.");
    yield line;
  }
}

function findingOf(message: JsonObject, cwd: string) {
  const rule = textOf(objectOf(message.code).code);
  const primary = recordsAt(message, "spans").find(({ is_primary }) => is_primary);
  // Such as "2 warnings emitted".
  if (!primary && !rule) return undefined;
  const span = inOwnCode(primary ?? {});
  return {
    tool: TOOL,
    rule,
    level: message.level === "warning" ? "warning" : /^error/.test(`${message.level}`) ? "error" : "note",
    path: fromFolder(cwd, textOf(span.file_name) ?? ""),
    line: span.line_start,
    column: span.column_start,
    endLine: span.line_end,
    endColumn: span.column_end,
    message: textOf(message.message),
  } as const;
}

/** What is found inside another crate's macro belongs where the macro is used. Only a workspace's paths are relative. */
function inOwnCode(span: JsonObject): JsonObject {
  const use = objectOf(span.expansion).span;
  return use && isAbsolute(textOf(span.file_name) ?? "") ? inOwnCode(objectOf(use)) : span;
}
