// What a file imports.
import type { Node } from "web-tree-sitter";
import type { Imported } from "./language";
import { found } from "./nodes";
import type { Syntax } from "./parse";

/** By indexes of the text. `end` is not a part of it. */
export interface Span {
  start: number;
  end: number;
}

export type Import = Imported & Span;

const spanOf = ({ startIndex, endIndex }: Node): Span => ({ start: startIndex, end: endIndex });

/** Those of statements, and then those of expressions, in which a statement's own may be repeated. */
export const importsOf = ({ root, language }: Syntax): Import[] =>
  [...found(root, language.imports), ...found(root, language.loads ?? {})].flatMap(([node, imports]) =>
    imports.map((imported) => ({ ...imported, ...spanOf(node) })),
  );

/** The statements that only import, or that name the file's package, in order. Undefined if the file does not parse. */
export const importSpans = ({ root, language }: Syntax): Span[] | undefined =>
  root.hasError ? undefined : found(root, language.imports).map(([node]) => spanOf(node));
