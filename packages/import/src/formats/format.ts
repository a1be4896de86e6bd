import type { Report } from "../report";
import type { JsonObject } from "../syntax/json";
import type { Line } from "../syntax/lines";
import type { XmlElement, XmlVisitor } from "../syntax/xml";

export type Kind = "tests" | "coverage" | "findings" | "mutants";

export interface Format {
  /** Stored in packs, so it never changes. */
  id: string;
  name: string;
  /** Its row in the reference: how it is read, and what in it is a failure of the run itself. */
  docs: { read: string; runErrors?: string };
  kind: Kind;
  /** It has whole source files in it, so no pack keeps the original. */
  holdsSource?: boolean;
  /** For a tool that leaves lines out only as it prints: those that a source file's text marks so. */
  linesLeftOut?(text: string): number[];
}

export interface XmlFormat extends Format {
  syntax: "xml";
  /** Asked before the file is read, so it has the root's attributes and only the name of its first child. */
  matches(root: XmlElement, firstChild: string): boolean;
  visitor(report: Report): XmlVisitor;
}

/** A document that is a list is given as `{ list }`. */
export interface JsonFormat extends Format {
  syntax: "json";
  matches(document: JsonObject, path: string): boolean;
  read(document: JsonObject, report: Report, path: string): void;
}

export interface LineFormat extends Format {
  syntax: "lines";
  /** Matches the first line that is not blank or a comment. */
  firstLine: RegExp;
  /** Runners print other things first, so these match any early line of a file with such a name, or one that was named. */
  laterLines?: { line: RegExp; fileName: RegExp }[];
  read(lines: Iterable<Line>, report: Report): void;
}

/** The names that people give to a runner's saved output. */
export const SAVED_OUTPUT = /(\.(jsonl?|ndjson|out|log|txt)|[\\/][^\\/.]+)$/i;
