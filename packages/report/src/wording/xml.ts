import { escapeMarkup } from "./text";

type Attributes = Record<string, string | number>;

const opening = (tag: string, attributes: Attributes) =>
  [`<${tag}`, ...Object.entries(attributes).map(([name, value]) => `${name}="${escapeMarkup(`${value}`)}"`)].join(" ");

export const element = (tag: string, attributes: Attributes, children: readonly string[]): string[] =>
  children.length === 0
    ? [`${opening(tag, attributes)}/>`]
    : [`${opening(tag, attributes)}>`, ...children.map((line) => `  ${line}`), `</${tag}>`];

// Jenkins and GitLab attach the file that `[[ATTACHMENT|path]]` names.
export const textElement = (tag: string, attributes: Attributes, lines: readonly string[]) =>
  `${opening(tag, attributes)}>${escapeMarkup(lines.join("\n").replaceAll("[[ATTACHMENT|", "[[ATTACHMENT\\u007c"))}</${tag}>`;
