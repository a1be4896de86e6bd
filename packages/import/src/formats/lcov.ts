import { clip, type Hits } from "@evidence/core/internal";
import type { Report } from "../report";
import type { Line } from "../syntax/lines";
import { Malformed } from "../syntax/malformed";
import { wholeNumber } from "../syntax/quantities";
import { BranchPlaces } from "./branch-places";
import type { LineFormat } from "./format";

export const lcov: LineFormat = {
  id: "lcov",
  name: "LCOV",
  docs: {
    read: "Unreachable branches are left out. Blocks are matched by their place on the line, since their numbers differ between runs",
  },
  kind: "coverage",
  syntax: "lines",
  firstLine: /^\s*(TN|SF):/,
  read,
};

const KEY = /^[A-Z]+(?=:)/;
/** `line,count[,checksum]` */
const LINE_FIELDS = /^([^,]*),([^,]*)/;
/** `line,block,branch,count`, where the branch may hold commas. */
const BRANCH_FIELDS = /^([^,]*),([^,]*),(.*),([^,]*)$/s;

// Istanbul has been known to write NaN and undefined for a count that it lost.
const COUNT = /^(-|-?[\d.]+(e[+-]?\d+)?|NaN|undefined)$/i;

/** From `SF` to `end_of_record`. */
interface SourceRecord {
  hits: Hits;
  totals: Map<string, number>;
  hasLines: boolean;
  places: BranchPlaces;
}

function read(lines: Iterable<Line>, report: Report): void {
  let record: SourceRecord | undefined;
  let last: Line = ["", 1];
  for (const [raw, number] of lines) {
    const text = raw.trim();
    if (text === "" || text.startsWith("#")) continue;
    last = [text, number];
    const key = KEY.exec(text)?.[0] ?? "";
    const value = text.slice(key.length + 1);

    if (key === "SF") {
      if (record) throw new Malformed("a record starts before the last one's `end_of_record`", number);
      record = { hits: report.source(value.trim()), totals: new Map(), hasLines: false, places: new BranchPlaces() };
    } else if (!record) {
      if (key === "DA" || key === "BRDA") throw new Malformed(`\`${key}\` comes before any \`SF\``, number);
    } else if (text === "end_of_record") {
      if (!record.hasLines) summarise(record.hits, record.totals);
      record = undefined;
    } else if (!key || !addEntry(key, value, record))
      throw new Malformed(`\`${clip(text, 60)}\` is not a line of LCOV`, number);
  }
  if (record || /^(TN?|SF?)(:|$)/.test(last[0]))
    throw new Malformed("it is cut: the last record has no `end_of_record`", last[1]);
}

/** False if it is malformed. */
function addEntry(key: string, value: string, record: SourceRecord): boolean {
  if (key !== "DA" && key !== "BRDA") {
    if (/^(L|BR)[FH]$/.test(key)) record.totals.set(key, wholeNumber(value) ?? 0);
    return true;
  }
  const fields = (key === "DA" ? LINE_FIELDS : BRANCH_FIELDS).exec(value);
  const line = wholeNumber(fields?.[1]);
  const count = fields?.at(-1)?.trim() ?? "";
  if (line === undefined || !COUNT.test(count)) return false;
  if (key === "BRDA") addBranch(line, fields?.slice(2) ?? [], Number(count) > 0, record);
  else {
    record.hits.line(line, Number(count) > 0);
    record.hasLines = true;
  }
  return true;
}

/** Flags come before a block's number: `e` for an exception, `f` for a fall-through and `U` for unreachable. */
function addBranch(line: number, [written = "", branch]: string[], hit: boolean, { hits, places }: SourceRecord): void {
  const place = places.of(line, written.replace(/^[efU]+/, ""));
  if (/^[ef]*U/.test(written)) return;
  hits.branch(line, `${written.startsWith("e") ? "e" : ""}${place},${branch}`, hit);
}

function summarise(hits: Hits, totals: Map<string, number>): void {
  const tally = (of: string) => ({ covered: totals.get(`${of}H`) ?? 0, total: totals.get(`${of}F`) ?? 0 });
  if (totals.get("LF")) hits.summarise(tally("L"), tally("BR"));
}
