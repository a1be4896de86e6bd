// Receipts of 0.1.0 and 0.2.0 bind the bytes of a merged pack, so where a key is put may never change.
import { yamlInline, yamlText } from "../yaml-text";

/** Sets `key` in the map that `parents` lead to. */
export interface Change {
  parents: string[];
  key: string;
  value: unknown;
  isNew: boolean;
}

function linesFor(text: string, { key, value }: Change, indent: string): string {
  const lines = yamlText({ [key]: value }).replace(/^(?=.)/gm, indent);
  return text.includes("\r\n") ? lines.replaceAll("\n", "\r\n") : lines;
}

/** In a plain block map a new key goes last, which takes no syntax tree. Any other text comes back wrong or as it was. */
export function putLast(text: string, change: Change): string {
  const { parents, key, isNew } = change;
  if (parents.length > 1 || !/^\w+$/.test(parents[0] ?? key)) return text;
  if (parents.length === 1) {
    const block = new RegExp(`^${parents[0]}: *\\r?\\n( +).*\\r?\\n(?:\\1.*\\r?\\n)*`, "m");
    return isNew ? text.replace(block, (lines, indent) => lines + linesFor(text, change, indent)) : text;
  }
  const lines = linesFor(text, change, "");
  if (isNew) return `${text}${text.endsWith("\n") ? "" : "\n"}${lines}`;
  return text.replace(new RegExp(`^${key}: +(["']?)[\\w.:+-]+\\1`, "m"), () => lines.trimEnd());
}

/** In any layout, flow maps and JSON included. Returns the text as it was if the map is not written out in it. */
export async function putFirst(text: string, change: Change): Promise<string> {
  const { isMap, isNode, isScalar, parseDocument } = await import("yaml");
  const { parents, key, value } = change;
  const map = parseDocument(text, { version: "1.2", uniqueKeys: false }).getIn(parents, true);
  if (!isMap(map) || !map.range) return text;
  const spliced = (start: number, end: number, piece: string) => text.slice(0, start) + piece + text.slice(end);
  const flowPair = yamlInline({ [key]: value }).slice(1, -1);

  const pair = map.items.find((item) => isScalar(item.key) && item.key.value === key);
  if (isNode(pair?.key) && pair.key.range) {
    const [start, keyEnd] = pair.key.range;
    const end = (isNode(pair.value) && pair.value.range?.[1]) || keyEnd;
    return spliced(start, text.slice(0, end).trimEnd().length, flowPair);
  }

  const [start] = map.range;
  if (map.flow) return spliced(start + 1, start + 1, map.items.length > 0 ? `${flowPair}, ` : flowPair);
  const lineStart = text.lastIndexOf("\n", start) + 1;
  return spliced(lineStart, lineStart, linesFor(text, change, text.slice(lineStart).match(/^ */)?.[0] ?? ""));
}
