import type { Hits, Tally } from "@evidence/core/internal";
import type { Report } from "../report";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { BranchPlaces } from "./branch-places";
import type { XmlFormat } from "./format";

export const clover: XmlFormat = {
  id: "clover",
  name: "Clover",
  docs: {
    read: "The `testproject` is left out. A line of type `method` counts only if the file's totals show a statement on it",
  },
  kind: "coverage",
  syntax: "xml",
  matches: ({ name, attributes }, firstChild) =>
    name === "coverage" && (firstChild === "project" || "clover" in attributes),
  visitor,
};

const isTestCode = (element: XmlElement | undefined): boolean =>
  element !== undefined && (element.name === "testproject" || isTestCode(element.parent));

function visitor(report: Report): XmlVisitor {
  return (element) => {
    if (element.name !== "file") return "keep";
    if (!isTestCode(element))
      readFile(element, report.source(element.attributes.path ?? element.attributes.name ?? ""));
  };
}

function readFile(file: XmlElement, hits: Hits): void {
  const lines = file.children.filter((line) => line.name === "line" && !isMethod(line));
  const places = new BranchPlaces();
  for (const line of lines) {
    const number = line.count("num");
    const [whenTrue, whenFalse] = [line.count("truecount", 0), line.count("falsecount", 0)];
    if (line.attributes.type !== "cond" || "count" in line.attributes) {
      hits.line(number, line.count("count") > 0);
      // Istanbul, which gives a condition a `count`, means by these two its covered and its missed branches.
      hits.branchCount(number, { covered: whenTrue, total: whenTrue + whenFalse });
    } else {
      hits.line(number, whenTrue + whenFalse > 0);
      hits.branch(number, `${places.of(number, line)},0`, whenTrue > 0);
      hits.branch(number, `${places.of(number, line)},1`, whenFalse > 0);
    }
  }
  const metrics = file.child("metrics");
  if (!metrics) return;
  const methods = methodsWithStatement(file, metrics);
  for (const method of methods) hits.line(method.count("num"), isHit(method));
  if (lines.length + methods.length > 0) return;
  const tally = (of: string): Tally => ({ covered: metrics.count(`covered${of}`, 0), total: metrics.count(of, 0) });
  hits.summarise(tally("statements"), tally("conditionals"));
}

const isMethod = (line: XmlElement | undefined): boolean => line?.attributes.type === "method";
const isHit = (line: XmlElement): boolean => line.count("count", 0) > 0;

/** PHPUnit writes only the method for a line that also has a statement. The file's totals say how many there are. */
function methodsWithStatement(file: XmlElement, metrics: XmlElement): XmlElement[] {
  const lines = file.children.filter(({ name }) => name === "line");
  const statements = lines.filter((line) => !isMethod(line));
  const unlisted = metrics.count("statements", 0) - statements.length;
  if (unlisted <= 0) return [];
  const covered = Math.max(metrics.count("coveredstatements", 0) - statements.filter(isHit).length, 0);
  // Those with no statement under them come first.
  const oneLiners = lines.filter((line, index) => isMethod(line) && isMethod(lines[index + 1] ?? line));
  const methods = [...new Set([...oneLiners, ...lines.filter(isMethod)])];
  const missed = methods.filter((method) => !isHit(method)).slice(0, Math.max(unlisted - covered, 0));
  return [...methods.filter(isHit).slice(0, covered), ...missed];
}
