import { escapeMarkup } from "./text";

type Attributes = Record<string, string | number>;

// Jenkins and GitLab attach the file that `[[ATTACHMENT|path]]` names.
const escaped = (text: string) => escapeMarkup(text).replaceAll("[[ATTACHMENT|", "[[ATTACHMENT\\u007c");

const opening = (tag: string, attributes: Attributes) =>
  [`<${tag}`, ...Object.entries(attributes).map(([name, value]) => `${name}="${escaped(`${value}`)}"`)].join(" ");

export const element = (tag: string, attributes: Attributes, children: readonly string[]): string[] =>
  children.length === 0
    ? [`${opening(tag, attributes)}/>`]
    : [`${opening(tag, attributes)}>`, ...children.map((line) => `  ${line}`), `</${tag}>`];

export const textElement = (tag: string, attributes: Attributes, lines: readonly string[]) =>
  `${opening(tag, attributes)}>${escaped(lines.join("\n"))}</${tag}>`;
