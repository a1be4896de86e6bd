import { statSync } from "node:fs";
import { basename, extname } from "node:path";
import { isRecord, isStackOverflow, tryJson } from "@evidence/core/internal";
import { isOurJson, isOurJunit, isOurPage } from "@evidence/host";
import { FORMATS, type Format } from "./formats";
import { isOurCodeQuality } from "./formats/code-quality";
import { unpackedBytes } from "./inputs/archives";
import type { Labels } from "./inputs/labels";
import { isUnreadArchive, REPORT_EXTENSION, withoutGz } from "./inputs/names";
import { OUR_OUTPUT } from "./inputs/ours";
import type { Candidate } from "./inputs/search";
import { MAX_NESTING } from "./limits";
import { Report } from "./report";
import { isEmptyList, readJson } from "./syntax/json";
import { linesOf } from "./syntax/lines";
import { Malformed } from "./syntax/malformed";
import { TextFile } from "./syntax/text-file";
import type { ReadOptions } from "./tests/describe";
import type { AllureFile } from "./tests/reported";
import { unreadJson, unreadResults, unreadXml } from "./unread-formats";

export type FileToRead = Pick<Candidate, "absolute" | "path" | "isNamed" | "isMatch" | "inZip">;

export interface FileContents {
  format: Format;
  sha256: string;
  report: Report;
  /** The bytes of a pipe, or of a file that was unpacked, for the pack. */
  kept: Uint8Array[] | undefined;
}

/** A file that turned out to be a report, or a part of one. */
export interface ReportFile extends Candidate, FileContents {
  allure?: AllureFile;
  /** If it is a copy, the absolute path of the original, which the paths in it may start from. */
  writtenAt?: string;
  attempt?: LaterAttempt;
  owner?: ReportOwner;
}

/** Marks the reports of a check's second attempt, and of each after it. */
interface LaterAttempt {
  number: number;
  /** Set if it had a filter: the `nameKeyOf` each test that it was for. */
  only?: ReadonlySet<number>;
}

/** The component that a report belongs to. */
export interface ReportOwner {
  name: string;
  /** From the root. The report's source paths may start there. */
  folder?: string;
}

/** A report that counts: one file, or one folder of Allure results. */
export interface ReadReport {
  path: string;
  format: Format;
  sha256: string;
  files: ReportFile[];
  /** The files with the same bytes, which are not counted again. */
  copies: ReportFile[];
  labels: Labels | undefined;
  component: string | undefined;
  report: Report;
}

/** The format, or a text that says what the file is instead. */
type Recognised = Format | string;

const XML_FORMATS = FORMATS.filter((format) => format.syntax === "xml");
const JSON_FORMATS = FORMATS.filter((format) => format.syntax === "json");
const LINE_FORMATS = FORMATS.filter((format) => format.syntax === "lines");

const ONE_FORMAT_EXTENSION = /\.(trx|tap|info|lcov|sarif)$/i;

const JSON_START = /^(\[\s*)?\{\s*"/;
const SEVERAL_JSON_LINES = /^[{[].*[}\]][ \t\r]*\n\s*\S/;
const ZERO_BESIDE_EACH_LETTER = /^(?:([\t-~]\0){4}|(\0[\t-~]){4})/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a zip starts with them
const ZIP_OR_TAR = /^(PK\x03\x04|.{1,257}\0ustar[\0 ])/s;

const ANOTHER_KIND = "another kind of file";
const EMPTY_LIST = "an empty list, which is read only if its name has eslint, code-quality or cucumber in it";

/** Tells the format from the content, and reads it. Throws `Malformed`. */
export async function readFile(candidate: FileToRead, reading: ReadOptions): Promise<FileContents | string> {
  const path = withoutGz(candidate.path);
  if (isUnreadArchive(candidate.path))
    throw new Malformed("it is packed in a way that is not read", undefined, "Unpack it, or use zip or gzip.");
  // A folder may hold compressed logs of any size.
  if (path !== candidate.path && !candidate.isMatch && !REPORT_EXTENSION.test(path)) return ANOTHER_KIND;
  const unpacked = await unpackedBytes(candidate);
  // Only a file that was named can be a pipe.
  const isReadOnce = unpacked !== undefined || (candidate.isNamed && !statSync(candidate.absolute).isFile());
  const file = new TextFile(unpacked ?? candidate.absolute, reading.keepsOutput && isReadOnce ? [] : undefined);
  const report = new Report(reading);
  const found = await recognise(file, path, candidate.isNamed, report)
    .catch((error) => {
      // `JSON.parse` takes any depth, and a walk to measure it would slow every report.
      throw isStackOverflow(error) ? new Malformed(`it nests deeper than ${MAX_NESTING} levels`) : error;
    })
    .finally(() => file.close());
  if ((found === ANOTHER_KIND || found === EMPTY_LIST) && ONE_FORMAT_EXTENSION.test(path))
    throw new Malformed("it is not in the format that its extension promises", 1);
  if (typeof found === "string") return found;
  report.addFailedFixtures();
  if (file.hasBadBytes)
    report.warnings.add(`some bytes are not valid ${file.encoding.toUpperCase()}, and were read as U+FFFD`);
  return { format: found, report, sha256: file.sha256(), kept: file.kept };
}

async function recognise(file: TextFile, path: string, isNamed: boolean, report: Report): Promise<Recognised> {
  const mustBeWhole = isNamed || REPORT_EXTENSION.test(path);
  const start = file.head.trimStart();
  if (basename(path).startsWith("._") && start.startsWith("\0\x05\x16\x07")) return "macOS metadata";
  if (start === "" && mustBeWhole) throw new Malformed("it is empty", 1);
  // As a download from a CI's API is often saved. With an extension it may be a program or a document.
  if (extname(path) === "" && ZIP_OR_TAR.test(file.head))
    throw new Malformed("it is an archive, and its name does not say so", undefined, "Add .zip or .tar to its name.");
  if (ZERO_BESIDE_EACH_LETTER.test(file.head)) {
    if (!mustBeWhole && !lineFormatOf(file.head.replaceAll("\0", ""), path, false)) return ANOTHER_KIND;
    throw new Malformed("it is UTF-16 text with no byte order mark", 1, "Save it as UTF-8.");
  }
  if (isOurPage(path, start)) return OUR_OUTPUT;
  if (start.startsWith("<")) return !isNamed && isOurJunit(start) ? OUR_OUTPUT : asXml(file, mustBeWhole, report);

  const format = lineFormatOf(file.head, path, isNamed);
  if (format) {
    format.read(linesOf(file.chunks()), report);
    return format;
  }
  if (/\.(jsonl|ndjson)$/i.test(path) && SEVERAL_JSON_LINES.test(start)) return checkJsonLines(file);
  if (/\.(jsonl?|ndjson)$/i.test(path) || JSON_START.test(start)) return asJson(file, path, mustBeWhole, report);
  // The parser says best what is wrong with a file that should have been XML.
  return /\.(xml|trx)$/i.test(path) ? asXml(file, true, report) : ANOTHER_KIND;
}

function lineFormatOf(head: string, path: string, isNamed: boolean) {
  const lines = head.split(/[\r\n]+/);
  // `npm test` starts with lines of its own, each after a `>`.
  const first = lines.find((line) => !/^\s*($|[#>])/.test(line)) ?? "";
  return (
    LINE_FORMATS.find(({ firstLine }) => firstLine.test(first)) ??
    LINE_FORMATS.find(({ laterLines }) =>
      laterLines?.some(
        ({ line, fileName }) => (isNamed || fileName.test(path)) && lines.some((text) => line.test(text)),
      ),
    )
  );
}

async function asXml(file: TextFile, mustBeWhole: boolean, report: Report): Promise<Recognised> {
  const { declaredEncoding, readXml } = await import("./syntax/xml");
  let found: Recognised = ANOTHER_KIND;
  let unread: string | undefined;
  try {
    readXml(file.chunks(declaredEncoding(file.head)), (root, firstChild) => {
      const format = XML_FORMATS.find(({ matches }) => matches(root, firstChild));
      found = format ?? ANOTHER_KIND;
      if (format) return format.visitor(report);
      unread = unreadXml(root);
      if (!mustBeWhole) return undefined;
      // Another kind of file is read on to see that it is whole, and holds no tests.
      return (element) => {
        unread ??= unreadXml(element);
      };
    });
  } catch (error) {
    if (!(error instanceof Malformed) || mustBeWhole || found !== ANOTHER_KIND) throw error;
  }
  if (unread) throw unreadResults(unread);
  return found;
}

function asJson(file: TextFile, path: string, mustBeWhole: boolean, report: Report): Recognised {
  let value: unknown;
  try {
    value = readJson(file.chunks());
  } catch (error) {
    // It may be JSON lines.
    if (error instanceof Malformed && !mustBeWhole) return otherJson(tryJson(file.head.split("\n", 1)[0] ?? ""));
    throw error;
  }
  const document = isRecord(value) ? value : { list: value };
  if ([value].flat().some((item) => isRecord(item) && isOurJson(item))) return OUR_OUTPUT;
  if (isOurCodeQuality(document, file.head)) return OUR_OUTPUT;
  const format = JSON_FORMATS.find(({ matches }) => matches(document, path));
  if (!format && isEmptyList(document)) return EMPTY_LIST;
  if (!format) return otherJson(value);
  format.read(document, report, path);
  return format;
}

function checkJsonLines(file: TextFile): string {
  for (const [text, number] of linesOf(file.chunks())) {
    const value = text.trim() === "" ? null : tryJson(text);
    if (value === undefined) throw new Malformed("the line is cut or malformed JSON", number);
    otherJson(value);
  }
  return ANOTHER_KIND;
}

/** Throws if it holds test results. */
function otherJson(value: unknown): string {
  const unread = unreadJson(value);
  if (unread) throw unreadResults(unread);
  return ANOTHER_KIND;
}
