import { clip, getOrAdd, type Hits } from "@evidence/core/internal";
import type { Report } from "../report";
import type { Line } from "../syntax/lines";
import { Malformed } from "../syntax/malformed";
import type { LineFormat } from "./format";

export const goCover: LineFormat = {
  id: "go-cover",
  name: "Go cover profile",
  docs: { read: "By block of statements" },
  kind: "coverage",
  syntax: "lines",
  firstLine: /^mode: (set|count|atomic)\s*$/,
  read,
};

const BLOCK = /^(.+):(\d+\.\d+,\d+\.\d+) (\d{1,9}) (\d+)$/;

function read(lines: Iterable<Line>, report: Report): void {
  const files = new Map<string, Hits>();
  for (const [raw, number] of lines) {
    const text = raw.trim();
    // Profiles that were joined have a mode line each.
    if (text === "" || /^mode: \w+$/.test(text)) continue;
    const [, path, id, statements, count] = BLOCK.exec(text) ?? [];
    if (!path || !id) throw new Malformed(`\`${clip(text, 60)}\` is not a block of a Go cover profile`, number);
    getOrAdd(files, path, () => report.source(path)).block(id, Number(statements), Number(count) > 0);
  }
}
