// The functions of a file, and the names that they call.
import type { Node } from "web-tree-sitter";
import type { Language } from "./language";
import { childOf, field, lastLineOf, lineOf, partsOf, wordsIn } from "./nodes";
import type { Syntax } from "./parse";

export interface Func {
  node: Node;
  /** A block, or an expression. */
  body: Node;
  /** Its own, or that of the variable or key that it is given to. */
  name: string | undefined;
  line: number;
  lastLine: number;
}

export const bodyOf = (node: Node, { functions }: Language): Node | undefined =>
  node.isNamed && functions.includes(node.type) ? (field(node, "body") ?? childOf(node, "block")) : undefined;

export const funcOf = (node: Node, body: Node): Func => ({
  node,
  body,
  name: nameOf(node),
  line: lineOf(node),
  lastLine: lastLineOf(node),
});

/** Those that have a body, in order, each before those inside it. */
export const functionsOf = ({ root, language }: Syntax): Func[] =>
  root.descendantsOfType([...language.functions]).flatMap((node) => {
    const body = bodyOf(node, language);
    return body ? funcOf(node, body) : [];
  });

const GIVES_A_NAME = /declarator$|^assignment|^pair$|field_definition$|^let_declaration$/;

function nameOf(node: Node): string | undefined {
  let name = field(node, "name") ?? field(node, "declarator");
  // In C the name is inside what is declared, as in `*name(int)`.
  while (name?.type.endsWith("declarator")) name = field(name, "declarator") ?? partsOf(name)[0];
  const { parent } = node;
  if (!name && parent && GIVES_A_NAME.test(parent.type))
    name = ["name", "left", "key", "property", "pattern", "declarator"].map((key) => field(parent, key)).find(Boolean);
  return wordsIn(name?.text).at(-1);
}

const CALLEE = ["function", "method", "name", "macro", "constructor", "type"];

/** The last name of what is called: `c` for `a.b().c<T>(d)`. */
function calleeOf(call: Node): string | undefined {
  const callee = CALLEE.map((key) => field(call, key)).find(Boolean) ?? call;
  return /([\p{L}\p{N}_$]+)[?!]?(?:(?:::)?<[^()]*>)?$/u.exec(callee.text.slice(-200))?.[1];
}

export const calledIn = (node: Node, { calls }: Language): string[] =>
  node.descendantsOfType([...calls]).flatMap((call) => calleeOf(call) ?? []);
