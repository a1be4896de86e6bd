import { escapeMarkup } from "../wording/text";

export interface Markup {
  readonly markup: string;
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export const trusted = (markup: string): Markup => ({ markup });

/** A template in which every value is text, unless another `h` made it. */
export const h = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  trusted(parts.map((part, index) => part + markupOf(values[index])).join(""));

function markupOf(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  if (typeof content !== "object") return escapeMarkup(String(content));
  return "markup" in content ? content.markup : content.map(markupOf).join("");
}

/** A length in an SVG. The page's security policy allows no `style` attribute. */
export const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;
