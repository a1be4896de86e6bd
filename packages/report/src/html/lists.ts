// Lists and texts that are too long to show at once.
import { counted, decimal } from "../wording/numbers";
import { oneLine } from "../wording/text";
import { type Content, h, type Markup } from "./markup";

const SHOWN_AT_ONCE = 5;
const SHORT_TEXT = /^.{0,200}(\n.{0,200}){0,2}$/;

/** The first few items, with the others a click away. `rest` stands for those that the page does not have. */
export function foldedList(items: readonly Content[], rest?: Content, shown = SHOWN_AT_ONCE): Markup {
  const list = (part: readonly Content[]) => h`<ul class="items">${part.map((item) => h`<li>${item}</li>`)}</ul>`;
  const folded = items.length > shown + 1 ? items.slice(shown) : [];
  return h`${items.length > 0 && list(items.slice(0, items.length - folded.length))}
${folded.length > 0 && h`<details class="more"><summary>Show ${decimal(folded.length)} more</summary>${list(folded)}</details>`}
${rest && h`<p class="cut">${rest}</p>`}`;
}

/** Undefined if all are listed. @param where says where the others are. */
export const notListed = (total: number, listed: number, where: Content): Markup | undefined =>
  total > listed ? h`${decimal(total - listed)} more of ${decimal(total)} are not listed here. ${where}` : undefined;

/** A long text shows its start, and opens to the whole. */
export function foldedText(text: string, start = oneLine(text)): Markup {
  if (SHORT_TEXT.test(text)) return h`<pre>${text}</pre>`;
  const lines = text.split("\n").length;
  return h`<details class="whole"><summary><code>${start}</code><span>${lines > 1 ? `All ${counted(lines, "line")}` : "All of it"}</span></summary><pre>${text}</pre></details>`;
}
