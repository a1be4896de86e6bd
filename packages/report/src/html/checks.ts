import { type CheckRecord, checksOf, groupedBy, namesAnError } from "@evidence/core/internal";
import type { Facts } from "../output";
import { counted, duration } from "../wording/numbers";
import { oneLine } from "../wording/text";
import { passageOf, shortened } from "./content";
import type { RunFiles } from "./files";
import { h, type Markup, note } from "./markup";

export interface Ending {
  /** A check that names none is its own offender, of which the markup says it all. */
  namesOffenders: boolean;
  markup: Markup[];
}

/** By the id of its gate, how each check that did not pass ended, and its log. A search has only its matches. */
export function checkEndings(facts: Facts, files: RunFiles): Map<string, Ending> {
  const unmet = checksOf(facts).filter(({ outcome, search }) => outcome !== "pass" && !search);
  const byId = [...groupedBy(unmet, ({ id }) => id)];
  return new Map(
    byId.map((tries) => [
      `check.${tries[0].id}`,
      {
        namesOffenders: tries.some(({ offenders }) => offenders?.length),
        markup: tries.map((record) => ending(record, files)),
      },
    ]),
  );
}

function ending(record: CheckRecord, files: RunFiles): Markup {
  const { outcome, reason, command, duration_ms } = record;
  const log = logOf(record, files);
  // The error of an inconclusive gate gives the reason already.
  return h`<div class="passage">
${outcome === "fail" && reason && note([oneLine(reason, Infinity)])}
${command && h`<p><code>$ ${oneLine(command, Infinity)}</code>${!!duration_ms && h` <span class="time">took ${duration(duration_ms)}</span>`}</p>`}
${log && errorLinesOf(log.text)}
${log?.text && h`<div class="log" tabindex="0"><pre>${log.text}</pre></div>`}
${log?.cut && h`<p class="cut">${log.cut}</p>`}
</div>`;
}

const LINES_IN_SIGHT = 12;
const ERROR_LINES = 5;

/** A log opens at its end, and what went wrong may be far above that. */
function errorLinesOf(log: string): Markup | undefined {
  const all = log.split("\n").slice(0, -LINES_IN_SIGHT).filter(namesAnError);
  if (all.length === 0) return undefined;
  const first = all.slice(0, ERROR_LINES).map((line) => oneLine(line));
  const some = all.length > first.length ? `The first ${first.length} of ` : "";
  return h`<h4>${some}${counted(all.length, "line")} with an error, further up in the log</h4><pre class="failure">${first.join("\n")}</pre>`;
}

function logOf(record: CheckRecord, { checkLogs, texts }: RunFiles) {
  const path = checkLogs.get(record);
  const kept = path && texts.get(path);
  if (kept) return passageOf(kept, `the pack as ${oneLine(path)} (up to 832 KiB), and in the job's log (up to 4 MiB)`);
  const cut = "Only an excerpt of its output. The whole is in the log of the job that ran it.";
  return record.output_tail ? { text: shortened(record.output_tail), cut } : undefined;
}
