// What people have decided, or are asked to: it changes how the rest is read, so it comes first.
import type { Judgement } from "@evidence/core/internal";
import type { RenderContext } from "../output";
import { approvalLines, howToApprove } from "../wording/approval";
import { oneLine } from "../wording/text";
import { isWebLink, type Waiver, waiverStateOf, waiversOf } from "../wording/waivers";
import { h, type Markup, note } from "./markup";
import type { OffenderLists } from "./offenders";

const MOST_WAIVERS = 4;

export function decisions(
  judgements: readonly Judgement[],
  context: RenderContext,
  lists: OffenderLists,
): Markup | undefined {
  const how = howToApprove(judgements, context);
  const approvals = [...new Set(judgements.flatMap(({ verdict }) => approvalLines(verdict)))];
  const waivers = judgements.flatMap((judgement) =>
    waiversOf(judgement).map((waiver) => ({ ...waiver, policy: judgements.length > 1 && judgement.verdict.policy.id })),
  );
  const inState = (wanted: Waiver["state"]) =>
    waivers.filter(({ state }) => state === wanted).map((waiver) => waiverRow(waiver, lists));
  const rows = [...inState("expired"), ...inState("applied"), ...inState("unused")];
  if (!how && approvals.length + rows.length === 0) return undefined;
  // `init` waives each of a project's old failures by name, and they must not push the gates out of sight.
  const folded = rows.length > MOST_WAIVERS ? rows.splice(MOST_WAIVERS - 1) : [];
  return h`<section class="decisions" aria-label="Approvals and waivers">
${how && h`<div class="card padded review"><div class="note"><p>${how.lead}</p><p><code>${how.line}</code></p></div></div>`}
${approvals.length > 0 && h`<div class="card padded approved">${note(approvals)}</div>`}
${rows.length > 0 && h`<div class="card">${rows}${folded.length > 0 && h`<details class="group"><summary>${folded.length} more waivers</summary>${folded}</details>`}</div>`}
</section>`;
}

function waiverRow(waiver: Waiver & { policy: string | false }, lists: OffenderLists): Markup {
  const { state, reason, link, covers, policy } = waiver;
  const reference = link && (isWebLink(link) ? h`<a href="${link}" rel="noreferrer">${link}</a>` : oneLine(link));
  const isMissed = state === "expired" && covers.total > 0;
  const lead = isMissed ? "It no longer covers:" : covers.total === 0 && "Nothing in this run matches it.";
  return h`<details class="row waiver ${state}" ${isMissed && "open"}>
<summary><span class="chip">${state === "applied" ? "waived" : state}</span>
<span><b>${reason}</b> <span class="muted small">${policy && `${policy}: `}waiver ${waiverStateOf(waiver)}</span></span></summary>
<div class="body">${lead && h`<p class="small">${lead}</p>`}${lists.list(covers)}${reference && h`<p class="small">${reference}</p>`}</div>
</details>`;
}
