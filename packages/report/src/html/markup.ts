import { decimal } from "../wording/numbers";
import { inert } from "../wording/text";

export interface Markup {
  readonly markup: string;
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export const trusted = (markup: string): Markup => ({ markup });

/** A template in which every value is text, unless another `h` made it. */
export const h = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  trusted(parts.map((part, index) => part + markupOf(values[index])).join(""));

/** The page may be printed in a CI log, where `##[` or a `::` that starts a line is a command. */
const ESCAPED = /[&<>"]|#(?=#)|:(?=:)(?<=^[^\S\n]*:)/gm;
/** Between tags these are enough, and `grep` still finds `a && b => "c"`. */
const ESCAPED_IN_CODE = /&(?=[#\w])|<|#(?=#)|:(?=:)(?<=^[^\S\n]*:)/gm;

const NAMES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "#": "num", ":": "colon" };

const escaped = (text: string, pattern: RegExp) => inert(text.replace(pattern, (char) => `&${NAMES[char]};`));

/** Never for an attribute. */
export const sourceCode = (text: string): Markup => trusted(escaped(text, ESCAPED_IN_CODE));

/** Data for the page's script. */
export const json = (value: unknown): Markup =>
  trusted(JSON.stringify(value).replaceAll("<", "\\u003c").replaceAll("##", "\\u0023\\u0023"));

/** Our messages mark code with backticks. */
export const withCode = (text: string): Content =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h`<code>${part}</code>` : part));

export const note = (lines: readonly string[]): Content =>
  lines.length > 0 && h`<div class="note">${lines.map((line) => h`<p>${withCode(line)}</p>`)}</div>`;

/** A part of the page, which its navigation leads to. */
export interface Section {
  id: string;
  title: string;
  /** Beside its title in the navigation. */
  count?: number;
  /** Beside its title on the page. */
  aside?: Content;
  body: Content;
}

export const sectionMarkup = ({ id, title, aside, body }: Section): Markup =>
  h`<section id="${id}"><h2>${title} <span class="muted">${aside}</span></h2>\n${body}</section>\n`;

export const navigation = (sections: readonly Section[]): Markup =>
  h`<nav class="sections" aria-label="Sections"><div>${sections.map(
    ({ id, title, count }) => h`<a href="#${id}">${title}${count !== undefined && h` <b>${decimal(count)}</b>`}</a>`,
  )}</div></nav>`;

function markupOf(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  if (typeof content !== "object") return escaped(String(content), ESCAPED);
  return "markup" in content ? content.markup : content.map(markupOf).join("");
}

/** A length in an SVG. The page's security policy allows no `style` attribute. */
export const percent = (share: number): string => `${(share * 100).toFixed(4).replace(/\.?0+$/, "")}%`;
