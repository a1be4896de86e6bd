import { isMap, isNode, isScalar, parseDocument } from "yaml";
import { yamlInline } from "../yaml-text";
import { type Change, linesFor } from "./splice-lines";

/** Any layout, flow maps and JSON included. Returns the text as it was if the map is not written out in it. */
export function spliceByTree(text: string, change: Change): string {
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
