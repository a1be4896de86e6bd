import { posix } from "node:path";
import type { Report } from "../report";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import type { XmlElement } from "../syntax/xml";
import type { XmlFormat } from "./format";

export const pit: XmlFormat = {
  id: "pit",
  name: "PIT",
  docs: {
    read: "`mutations.xml`. `KILLED`, `TIMED_OUT` and `MEMORY_ERROR` are killed, `SURVIVED` and `NO_COVERAGE` survived, and `NOT_STARTED` and `STARTED` untried. `NON_VIABLE`, `RUN_ERROR` and `EQUIVALENT` are not counted",
  },
  kind: "mutants",
  syntax: "xml",
  matches: ({ name }, firstChild) => name === "mutations" && ["mutation", ""].includes(firstChild),
  visitor: (report) => (element) => {
    if (element.name !== "mutation") return "keep";
    read(element, report);
  },
};

const STATUSES = {
  KILLED: "killed",
  TIMED_OUT: "killed",
  MEMORY_ERROR: "killed",
  SURVIVED: "survived",
  NO_COVERAGE: "survived",
  NOT_STARTED: "untried",
  STARTED: "untried",
  NON_VIABLE: null,
  RUN_ERROR: null,
  EQUIVALENT: null,
} as const;

function read(mutation: XmlElement, report: Report): void {
  const textOf = (name: string) => mutation.child(name)?.text.trim() ?? "";
  if (!textOf("sourceFile")) throw new Malformed("a mutation has no `sourceFile`", mutation.line);
  // It names a file by its class's package, and says what it did in the past tense.
  const path = posix.join(...textOf("mutatedClass").split(".").slice(0, -1), textOf("sourceFile"));
  const description = textOf("description") || textOf("mutator").replace(/.*\./, "");
  const edit = `${report.quoted(textOf("mutatedMethod"))} is mutated: ${description}`;
  report.mutant({ path, line: wholeNumber(textOf("lineNumber")) ?? 0, edit }, mutation.attributes.status, STATUSES);
}
