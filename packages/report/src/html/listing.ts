// The code of one changed file, with its coverage, findings and mutants in place.
import {
  addedLines,
  byUrgency,
  clip,
  getOrAdd,
  groupedBy,
  linesFrom,
  type Mutant,
  sentenceOf,
} from "@evidence/core/internal";
import { MAX_CODE_LINE_LENGTH } from "../limits";
import { counted, decimal } from "../wording/numbers";
import { oneLine, present } from "../wording/text";
import type { FileFacts } from "./changed-files";
import { findingItem } from "./findings";
import { idOfSource } from "./links";
import { type Content, h, type Markup, sourceCode, withCode } from "./markup";

const CONTEXT_LINES = 3;
const MOST_REMARKS_ON_A_LINE = 10;

export class CodeListing {
  /** The lines and remarks that it shows at first. */
  size = 0;
  readonly #shown = new Set<number>();
  /** What is said under each line. Under 0 is what is about the whole file. */
  readonly #remarks = new Map<number, (() => Markup)[]>();
  /** By line, how many were removed just before it. */
  readonly #removed: Map<number, number>;
  readonly #added: Set<number>;
  readonly #hits = new Map<number, "covered" | "partly" | "missed">();
  readonly #branches = new Map<number, string>();
  /** Those that it would show, given more room. */
  readonly #wanted: Set<number>;
  #hasTheRest = false;

  constructor(
    private readonly facts: FileFacts,
    private readonly lines: readonly string[],
    room: number,
    private readonly hidden?: ReadonlySet<number>,
  ) {
    const { file, changed } = facts;
    this.#added = new Set(addedLines(file));
    this.#removed = new Map(file.edits.map(({ new_line, removed }) => [new_line, removed]));
    this.#noteCoverage();
    this.#noteRemarks();

    const around = (line: number) =>
      linesFrom(Math.max(line - CONTEXT_LINES, 1), Math.min(line + CONTEXT_LINES, lines.length));
    // What is wrong gets the room first.
    const centres = [...this.#remarks.keys(), ...(changed?.uncovered ?? []), ...this.#added, ...this.#removed.keys()];
    this.#wanted = new Set(centres.filter((line) => line > 0 && line <= lines.length + 1).flatMap(around));
    for (const line of this.#wanted) {
      if (this.size >= room) break;
      this.#shown.add(line);
      this.size += 1 + Math.min(this.#remarks.get(line)?.length ?? 0, MOST_REMARKS_ON_A_LINE);
    }
  }

  #noteCoverage(): void {
    const { coverage, changed } = this.facts;
    for (const line of coverage?.covered_lines ?? []) this.#hits.set(line, "covered");
    for (const { line, covered, total } of coverage?.missed_branches ?? []) {
      if (!this.#hits.has(line)) continue;
      this.#hits.set(line, "partly");
      this.#branches.set(line, `${covered} of ${counted(total, "branch", "branches")} taken`);
    }
    // The gates know which changed lines are statements, and the page must agree with them.
    const missed = coverage?.missed_lines?.filter((line) => !changed || !this.#added.has(line)) ?? [];
    for (const line of [...missed, ...(changed?.uncovered ?? [])]) this.#hits.set(line, "missed");
  }

  #noteRemarks(): void {
    const { findings, mutants } = this.facts;
    const add = (line: number, remark: () => Markup) =>
      getOrAdd(this.#remarks, line <= this.lines.length ? line : 0, () => []).push(remark);
    for (const finding of findings.toSorted(byUrgency))
      add(finding.line, () => remark(`level-${finding.level}`, findingItem(finding)));
    for (const mutant of mutants.filter(({ status }) => status !== "killed"))
      add(mutant.line, () => mutantRemark(mutant));
    const killed = mutants.filter(({ status, line }) => status === "killed" && this.#added.has(line));
    for (const same of groupedBy(killed, ({ line }) => line)) add(same[0].line, () => killedRemark(same));
  }

  /** Takes the other lines too, folded, if they fit in `room`. Gives how many that was. */
  addTheRest(room: number): number {
    const rest = this.lines.length - this.#shown.size;
    this.#hasTheRest = rest <= room && this.#shown.size === this.#wanted.size;
    return this.#hasTheRest ? rest : 0;
  }

  /** @param ids gains those of the lines that can be linked to. */
  markup(ids: Set<string>): Content {
    const parts: Content[] = [this.#remarksOn(0)];
    let next = 1;
    for (const line of [...[...this.#shown].sort((a, b) => a - b), this.lines.length + 1]) {
      if (line > next) parts.push(this.#gap(next, line - 1, ids));
      const removed = this.#removed.get(line);
      if (removed) parts.push(h`<div class="line gone">${counted(removed, "line")} removed</div>`);
      if (line <= this.lines.length) parts.push(this.#line(line, ids), this.#remarksOn(line));
      next = line + 1;
    }
    return parts;
  }

  #gap(first: number, last: number, ids: Set<string>): Markup {
    const numbers = linesFrom(first, last);
    if (this.#hasTheRest)
      return h`<details class="gap"><summary>${counted(numbers.length, "unchanged line")}</summary>${numbers.map((line) => this.#line(line, ids))}</details>`;
    const changed = numbers.filter((line) => this.#added.has(line)).length;
    return h`<p class="gap cut">Lines ${decimal(first)}–${decimal(last)} (${changed > 0 ? decimal(changed) : "none"} changed) did not fit in the page. They are in the repository.</p>`;
  }

  #line(number: number, ids: Set<string>): Markup {
    const [whole = "", hit] = [this.lines[number - 1], this.#hits.get(number)];
    const text = clip(whole, MAX_CODE_LINE_LENGTH);
    const isTarget = this.#remarks.has(number) || (hit !== undefined && hit !== "covered");
    const id = isTarget && idOfSource(this.facts.file.path, number);
    if (id) ids.add(id);
    const classes = present(["line", this.#added.has(number) && "added", hit]).join(" ");
    const cut =
      text !== whole &&
      h` <span class="cut">${counted(whole.length - text.length + 1, "more character")} in the file</span>`;
    const hidden = this.hidden?.has(number) && h`<small>hidden: it may be a secret or personal data</small>`;
    return h`<div class="${classes}" data-n="${number}"${id && h` id="${id}"`}>${sourceCode(text)}${cut}${hidden}${hit === "partly" && h`<small>${this.#branches.get(number)}</small>`}</div>\n`;
  }

  #remarksOn(line: number): Content {
    const all = this.#remarks.get(line) ?? [];
    const more = all.length - MOST_REMARKS_ON_A_LINE;
    return [
      all.slice(0, MOST_REMARKS_ON_A_LINE).map((made) => made()),
      more > 0 && remark("quiet none", `${decimal(more)} more findings or mutants here are only in their reports.`),
    ];
  }
}

const remark = (tone: string, content: Content) => h`<div class="remark ${tone}">${content}</div>`;

const sentence = (mutant: Mutant) => withCode(oneLine(sentenceOf(mutant), Infinity));

const mutantRemark = (mutant: Mutant) => remark(mutant.status, h`<span class="chip">mutant</span> ${sentence(mutant)}`);

const killedRemark = (mutants: readonly Mutant[]) =>
  remark(
    "quiet killed",
    h`<details><summary>${counted(mutants.length, "mutant")} killed</summary>${mutants.map((mutant) => h`<p>${sentence(mutant)}</p>`)}</details>`,
  );
