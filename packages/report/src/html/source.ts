// The changed files, with their code.
import { shortId, sum } from "@evidence/core/internal";
import { MAX_FILE_LINES, MAX_SOURCE_FILES, MAX_SOURCE_LINES } from "../limits";
import type { ChangedSource } from "../output";
import { counted, decimal } from "../wording/numbers";
import { oneLine, present } from "../wording/text";
import { concernsOf, type FileFacts, survivorsOf } from "./changed-files";
import { idOfSource } from "./links";
import { CodeListing } from "./listing";
import { notListed } from "./lists";
import { type Content, h, type Markup, note, type Section } from "./markup";

const OPEN_AT_FIRST = 3;
const FILES_AT_ONCE = 20;

const LEGEND = h`<ul class="legend code">
<li class="line covered">covered</li><li class="line partly">partly covered</li><li class="line missed">not covered</li><li class="line added">changed</li>
</ul>`;

const linesThatWere = (key: "added" | "removed", files: readonly FileFacts[]) =>
  sum(files.flatMap(({ file }) => file.edits.map((edit) => edit[key])));

/** @param ids gains those of the files and lines that are shown. */
export function sourceSection(
  files: readonly FileFacts[],
  source: ChangedSource,
  ids: Set<string>,
): Section | undefined {
  if (files.length === 0) return undefined;
  let [room, stale] = [MAX_SOURCE_LINES, 0];
  function listingOf(facts: FileFacts): CodeListing | string | undefined {
    const { status, edits, path } = facts.file;
    if (status === "deleted" || edits.length === 0) return undefined;
    if (room <= 0) return `the page is full at ${decimal(MAX_SOURCE_LINES)} lines. It is in the repository`;
    const read = source.read(path);
    if ("whyNot" in read) {
      if (read.isStale) stale++;
      return read.whyNot;
    }
    const listing = new CodeListing(facts, read.lines, Math.min(room, MAX_FILE_LINES), read.hidden);
    room -= listing.size;
    return listing;
  }
  const listed = files.slice(0, MAX_SOURCE_FILES).map((facts) => ({ facts, listing: listingOf(facts) }));
  // The unchanged lines get what room is left.
  for (const { listing } of listed)
    if (listing instanceof CodeListing) room -= listing.addTheRest(Math.min(room, MAX_FILE_LINES));

  const rows = listed.map(({ facts, listing }, index) => {
    const isOpen = index < OPEN_AT_FIRST && (concernsOf(facts) > 0 || files.length <= OPEN_AT_FIRST);
    return fileRow(facts, listing, isOpen, ids);
  });
  const folded = rows.length > FILES_AT_ONCE + 1 ? rows.splice(FILES_AT_ONCE) : [];
  const rest = notListed(files.length, listed.length, "The repository has the whole change.");
  const warnings = present([
    source.otherCommit &&
      `The work tree is not what was judged: the run is of the commit \`${shortId(oneLine(source.otherCommit))}\`. The marks may be on the wrong lines.`,
    stale > 0 &&
      `The work tree is not what was judged, so ${counted(stale, "file")} cannot be shown. Make the page in a checkout of the judged code.`,
  ]);
  return {
    id: "source",
    title: "Source",
    count: files.length,
    aside: h`${counted(files.length, "changed file")} ${sizeOf(files)}`,
    body: h`${warnings.length > 0 && h`<div class="card padded warn">${note(warnings)}</div>`}
<div class="card">${rows}${folded.length > 0 && h`<details class="group"><summary>${counted(folded.length, "more file")}</summary>${folded}</details>`}</div>
${rest && h`<p class="cut">${rest}</p>`}${files.some(({ changed }) => changed) && LEGEND}`,
  };
}

const sizeOf = (files: readonly FileFacts[]) =>
  h`<span class="size"><span class="passed">+${decimal(linesThatWere("added", files))}</span> <span class="failed">−${decimal(linesThatWere("removed", files))}</span></span>`;

function fileRow(
  facts: FileFacts,
  listing: CodeListing | string | undefined,
  isOpen: boolean,
  ids: Set<string>,
): Markup {
  const { file, changed, findings } = facts;
  const { path, old_path, status } = file;
  const badge = (tone: string, count: number, text: string) =>
    count > 0 && h`<span class="badge toned ${tone}">${text}</span>`;
  const [missed, survived] = [changed?.uncovered.length ?? 0, survivorsOf(facts).length];
  const coverable = changed?.coverable ?? 0;
  ids.add(idOfSource(path));
  return h`<details id="${idOfSource(path)}" class="row file" ${isOpen && listing && "open"}>
<summary><code><b>${oneLine(path)}</b></code>
<span>${status !== "modified" && h`<span class="badge">${status}${old_path && ` from ${oneLine(old_path)}`}</span>`}${[
    badge(
      missed > 0 ? "failed" : "passed",
      coverable,
      `${decimal(coverable - missed)} of ${counted(coverable, "changed line")} covered`,
    ),
    badge("warn", findings.length, counted(findings.length, "finding")),
    badge("survived", survived, counted(survived, "surviving mutant")),
  ]}</span>${sizeOf([facts])}</summary>
${bodyOf(facts, listing, ids)}
</details>`;
}

function bodyOf({ file, changed }: FileFacts, listing: CodeListing | string | undefined, ids: Set<string>): Content {
  const says = (text: string) => h`<p class="cut padded">${text}</p>`;
  if (typeof listing === "string") return says(`Its code is not shown: ${listing}.`);
  if (!listing)
    return says(file.status === "deleted" ? "It was deleted." : "No line of it changed, or it is not text.");
  const isUnloaded = changed?.isMeasured === false && changed.coverable > 0;
  return h`${isUnloaded && says("No report measures this file, so no test loaded it.")}<div class="code">${listing.markup(ids)}</div>`;
}
