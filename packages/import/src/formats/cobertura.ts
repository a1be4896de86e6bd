import type { Hits } from "@evidence/core/internal";
import type { Report } from "../report";
import { Malformed } from "../syntax/malformed";
import { decimal, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import type { XmlFormat } from "./format";

export const cobertura: XmlFormat = {
  id: "cobertura",
  name: "Cobertura",
  docs: { read: "A line's branches are only counted, except those that coverage.py names" },
  kind: "coverage",
  syntax: "xml",
  matches: ({ name, attributes }, firstChild) =>
    name === "coverage" && ("line-rate" in attributes || ["sources", "packages"].includes(firstChild)),
  visitor,
};

function visitor(report: Report): XmlVisitor {
  const roots: string[] = [];
  return (element) => {
    const { name, attributes, text } = element;
    if (name === "source") {
      if (text.trim()) roots.push(text.trim());
    } else if (name === "class") {
      const hits = report.source(attributes.filename ?? attributes.name ?? "", { roots });
      // The methods repeat the class's lines, so they count only where a tool leaves those out.
      const owners = element.child("lines")?.children.length ? [element] : (element.child("methods")?.children ?? []);
      for (const owner of owners) for (const line of owner.child("lines")?.children ?? []) addLine(line, hits);
    } else if (name !== "file") return "keep";
  };
}

function addLine({ attributes, line }: XmlElement, hits: Hits): void {
  const number = wholeNumber(attributes.number);
  const count = decimal(attributes.hits);
  if (number === undefined || count === undefined)
    throw new Malformed("a `line` needs a `number` and its `hits`", line);
  hits.line(number, count > 0);
  const [, covered, total] = /\(\s*(\d{1,9})\s*\/\s*(\d{1,9})\s*\)/.exec(attributes["condition-coverage"] ?? "") ?? [];
  const missed = attributes["missing-branches"]?.split(",");
  if (total) hits.branchCount(number, { covered: Number(covered), total: Number(total), missed });
}
