import { posix } from "node:path";
import { getOrAdd, type Hits, type Tally } from "@evidence/core/internal";
import type { Report } from "../report";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import type { XmlFormat } from "./format";

export const jacoco: XmlFormat = {
  id: "jacoco",
  name: "JaCoCo",
  docs: { read: "Its XML report. A line's branches are only counted" },
  kind: "coverage",
  syntax: "xml",
  // A module with no classes has an empty report.
  matches: ({ name, attributes }, firstChild) =>
    name === "report" &&
    (firstChild
      ? ["sessioninfo", "group", "package", "counter"].includes(firstChild)
      : Object.keys(attributes).join() === "name"),
  visitor,
};

/** JaCoCo names a file by its package, and declares no source root. */
const USUAL_ROOTS = ["java", "kotlin", "scala", "groovy"].map((language) => `src/main/${language}`);

function visitor(report: Report): XmlVisitor {
  const firstModules = new Map<string, string>();
  return (element) => {
    if (element.name === "sourcefile") readLines(element, sourceOf(element, report, firstModules));
    else if (element.name !== "class") return "keep";
  };
}

/** @param firstModules by path, the first module that had it. */
function sourceOf(file: XmlElement, report: Report, firstModules: Map<string, string>): Hits {
  const owner = file.parent?.parent;
  // In an aggregate report a group is a module.
  const module = owner?.name === "group" ? (owner.attributes.name ?? "") : "";
  // Pester repeats the package's folders in the file's name.
  const path = posix.join(file.parent?.attributes.name ?? "", posix.basename(file.attributes.name ?? ""));
  return report.source(path, {
    // Two modules' files of one name stay two, even where the sources are not at hand.
    roots: getOrAdd(firstModules, path, () => module) === module ? [] : [module],
    usualRoots: USUAL_ROOTS.flatMap((root) => (module ? [posix.join(module, root), root] : root)),
  });
}

function readLines(file: XmlElement, hits: Hits): void {
  const lines = file.children.filter(({ name }) => name === "line");
  for (const line of lines) {
    const number = line.count("nr");
    hits.line(number, line.count("ci", 0) > 0);
    hits.branchCount(number, tally(line, "cb", "mb"));
  }
  const counter = (type: string) =>
    tally(
      file.children.find(({ attributes }) => attributes.type === type),
      "covered",
      "missed",
    );
  if (lines.length === 0) hits.summarise(counter("LINE"), counter("BRANCH"));
}

function tally(element: XmlElement | undefined, coveredKey: string, missedKey: string): Tally {
  const [covered = 0, missed = 0] = [element?.count(coveredKey, 0), element?.count(missedKey, 0)];
  return { covered, total: covered + missed };
}
