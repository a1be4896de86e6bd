// YAML that yamllint and formatters accept by default: in blocks, with short lines and few quotes.

export type Value = string | number | boolean | undefined | Value[] | { [key: string]: Value };

const WIDTH = 80;

/** Any other empty list is left out. */
export const EMPTY_LIST: Value[] = [];

/** A key that starts with `#` holds a comment, and a list's entry with one gets a blank line before it. */
export function yamlLines(mapping: Record<string, Value>, indent = ""): string[] {
  return Object.entries(mapping).flatMap(([key, value]) => {
    if (value === EMPTY_LIST) return [`${indent}${key}: []`];
    if (value === undefined || (Array.isArray(value) && value.length === 0)) return [];
    if (key.startsWith("#")) return wrapped(String(value).split(" "), `${indent}# `);
    // A component may be named `2024` or `no`.
    const head = `${indent}${isPlain(key) ? key : JSON.stringify(key)}:`;
    if (typeof value !== "object") return scalarLines(head, value, `${indent}  `);
    const inner = Array.isArray(value) ? listLines(value, `${indent}  `) : yamlLines(value, `${indent}  `);
    return [head, ...inner];
  });
}

function listLines(items: readonly Value[], indent: string): string[] {
  return items.flatMap((item, index) => {
    if (typeof item !== "object") return item === undefined ? [] : scalarLines(`${indent}-`, item, `${indent}  `);
    const { "#": comment, ...rest } = item as Record<string, Value>;
    const [first = "", ...others] = yamlLines(rest, `${indent}  `);
    const gap = comment && index > 0 ? [""] : [];
    return [...gap, ...yamlLines({ "#": comment }, indent), `${indent}- ${first.trimStart()}`, ...others];
  });
}

const isPlain = (text: string) =>
  /^([a-z_(]|\.[a-z/])/i.test(text) &&
  !/:\s|\s#|[:\s]$|[^ -~]|^(true|false|null|yes|no|on|off|y|n|\.inf|\.nan)$/i.test(text);

function scalarLines(head: string, value: string | number | boolean, indent: string): string[] {
  if (typeof value !== "string" || /^\d{4}-\d\d-\d\d$/.test(value)) return [`${head} ${value}`];
  const line = `${head} ${isPlain(value) ? value : JSON.stringify(value)}`;
  const mayBeBlock = /^\S+( \S+)*$/.test(value) && !/\p{C}/u.test(value);
  if (!mayBeBlock || (line.length <= WIDTH && !/^[^"]*".*\\/.test(line))) return [line];
  // A line that starts with a flag or an operator plainly goes on with the one before.
  const parts = value.split(head.endsWith(" run:") ? / (?=[-|>]|\d>)/ : " ");
  const words = parts.flatMap((part) => (indent.length + part.length > WIDTH ? part.split(" ") : part));
  return [`${head} >-`, ...wrapped(words, indent)];
}

function wrapped(words: readonly string[], prefix: string): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(prefix + word);
  }
  return lines;
}
