// Small questions about nodes, which every language asks.
import type { Node } from "web-tree-sitter";
import type { ByType, Language } from "./language";

export const isComment = ({ type }: Node): boolean => type.endsWith("comment");

/** A comment, an import, or a test beside the code that it tests. The caller has its `type`, which is slow to ask for. */
export const isBesideCode = (node: Node, { imports, testCode }: Language, type: string): boolean =>
  type.endsWith("comment") || Boolean(imports[type]?.(node) || testCode?.[type]?.(node));

export const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;

export const partsOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter((child) => !isComment(child)) ?? [];

export const childOf = (node: Node | null | undefined, type: string): Node | undefined =>
  node?.children.find((child) => child.type === type);

export const wordsIn = (text = ""): string[] => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];

/** The same for any layout that a formatter may choose. */
export const withoutLayout = (text: string): string => text.replace(/[\s,;]/g, "").replace(/['`]/g, '"');

export const unquoted = (node: Node | null | undefined): string => node?.text.slice(1, -1) ?? "";

export const lineOf = (node: Node): number => node.startPosition.row + 1;

/** A node may end with its line's end. */
export function lastLineOf(node: Node): number {
  const { row, column } = node.endPosition;
  return column === 0 ? Math.max(row, lineOf(node)) : row + 1;
}

/** The same answer for each of `types`. */
export const each = <T>(types: string, answer: (node: Node) => T | undefined): ByType<T> =>
  Object.fromEntries(types.split(/\s+/).map((type) => [type, answer]));

export const always = (types: string): ByType<boolean> => each(types, () => true);

/** The nodes under `root` that the table has an answer for, in order. */
export const found = <T>(root: Node, table: ByType<T>): [Node, T][] =>
  root.descendantsOfType(Object.keys(table)).flatMap((node): [Node, T][] => {
    const answer = node.isNamed ? table[node.type]?.(node) : undefined;
    return answer === undefined ? [] : [[node, answer]];
  });

/** The name of a function, if it or what is written before it marks a test. */
export function testNamed(node: Node, name: RegExp | undefined, mark?: RegExp): string | undefined {
  const own = field(node, "name");
  const isMarked = own && mark?.test(node.text.slice(0, own.startIndex - node.startIndex));
  return own && (isMarked || name?.test(own.text)) ? own.text : undefined;
}

/** The title of a call such as `it("adds", …)`. */
export function titleOf(call: Node): string {
  const title = partsOf(field(call, "arguments"))[0]?.text ?? "";
  return /^["'`]/.test(title) ? title.slice(1, -1) : title;
}

export function ancestorOf(node: Node, types: readonly string[]): Node | undefined {
  let above = node.parent;
  while (above && !types.includes(above.type)) above = above.parent;
  return above ?? undefined;
}
