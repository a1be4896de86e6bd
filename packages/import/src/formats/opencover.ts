import type { Hits } from "@evidence/core/internal";
import type { Report } from "../report";
import { Malformed } from "../syntax/malformed";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { BranchPlaces } from "./branch-places";
import type { XmlFormat } from "./format";

export const openCover: XmlFormat = {
  id: "opencover",
  name: "OpenCover",
  docs: { read: "A sequence point counts for the line where it starts" },
  kind: "coverage",
  syntax: "xml",
  matches: ({ name }) => name === "CoverageSession",
  visitor,
};

/** The line that .NET's compilers give to code that is not in the source. */
const HIDDEN_LINE = 0xfeefee;

interface CoveredFile {
  path: string;
  places: BranchPlaces;
  /** Made with the first point, as a module also lists files that have none. */
  hits?: Hits;
}

function visitor(report: Report): XmlVisitor {
  const sources = new Map<string | undefined, CoveredFile>();
  return (element) => {
    const { name, attributes } = element;
    if (name === "File") sources.set(attributes.uid, { path: attributes.fullPath ?? "", places: new BranchPlaces() });
    else if (name === "Method") readMethod(element, sources, report);
    else return "keep";
  };
}

function readMethod(method: XmlElement, sources: Map<string | undefined, CoveredFile>, report: Report): void {
  const sourceOf = (point: XmlElement) => {
    const source = sources.get(point.attributes.fileid) ?? sources.get(method.child("FileRef")?.attributes.uid);
    if (!source) throw new Malformed("a point is in a file that the report does not list", point.line);
    source.hits ??= report.source(source.path);
    return { hits: source.hits, places: source.places };
  };
  const statements = (method.child("SequencePoints")?.children ?? []).filter(
    (point) => point.count("sl") !== HIDDEN_LINE,
  );
  for (const point of statements) sourceOf(point).hits.line(point.count("sl"), point.count("vc") > 0);

  for (const point of method.child("BranchPoints")?.children ?? []) {
    const offset = point.count("offset", 0);
    // Old versions give a branch no line. It is then on that of the statement that it is in.
    const placed = point.attributes.sl
      ? point
      : statements.findLast((statement) => statement.count("offset", 0) <= offset);
    if (!placed || placed.count("sl") === HIDDEN_LINE) continue;
    const [line, { hits, places }] = [placed.count("sl"), sourceOf(placed)];
    const block = places.of(line, `${method.child("Name")?.text} ${offset}`);
    hits.branch(line, `${block},${point.attributes.ordinal ?? point.attributes.path}`, point.count("vc") > 0);
  }
}
