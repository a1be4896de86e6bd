// What each line of a file is: a part of a statement, a mere frame such as `} else {`, or nothing that runs.

import type { LineSet } from "@evidence/core/internal";
import type { Node } from "web-tree-sitter";
import { bodyOf } from "./functions";
import type { Language } from "./language";
import { isBesideCode, lastLineOf, lineOf } from "./nodes";
import type { Syntax } from "./parse";

export interface Lines {
  /** The lines of each statement that has one of those asked about, without the lines of the statements inside it. */
  statements: number[][];
  /** Of those asked about: comments, blank lines, imports, types, declarations, tests, and the brace that ends a block. */
  inert: number[];
}

/** `first` is its first line of code, which it may share. */
type Statement = { first?: number };

/** Where tokens of several statements share a line, it goes to the first with the highest claim. */
const CLAIMS = { punctuation: 1, closing: 2, frame: 3, code: 4, start: 5 };

const FRAME = /^(else|try|finally|do|end|begin|ensure)$/;
/** Their braces hold statements, though not all their children are statements. */
const BRACED = /^block$|switch_(statement|block)$|^select_statement$/;
const PUNCTUATION = /^[()[\]{};:,]$/;

export function linesOf(syntax: Syntax, wanted: LineSet): Lines {
  const owners = ownersOf(syntax, wanted);
  const statements = new Map<Statement, number[]>();
  for (const line of wanted.lines) {
    const owner = owners.get(line)?.statement;
    if (owner) statements.set(owner, [owner.first ?? line]);
  }
  for (const [line, { statement }] of owners)
    if (statement && line !== statement.first) statements.get(statement)?.push(line);
  const inert = wanted.lines.filter((line) => (owners.get(line)?.claim ?? CLAIMS.closing) === CLAIMS.closing);
  return { statements: [...statements.values()], inert };
}

/** With no `statement`, a node is in a declaration. */
type Visit = { node: Node; statement?: Statement; isStatement?: boolean; isInBraces?: boolean };

function ownersOf({ root, language }: Syntax, wanted: LineSet) {
  const owners = new Map<number, { claim: number; statement?: Statement }>();
  function give(first: number, last: number, claim: number, statement?: Statement) {
    for (let line = first; line <= last; line++) {
      const isStart = statement && statement.first === undefined;
      if (isStart) statement.first = line;
      const highest = isStart ? CLAIMS.start : claim;
      if (highest > (owners.get(line)?.claim ?? 0)) owners.set(line, { claim: highest, statement });
    }
  }

  const { hasError } = root;
  // A loop, as a long chain of calls or operators would overflow the stack.
  const pending: Visit[] = [{ node: root }];
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { node } = visit;
    const [first, last] = [lineOf(node), lastLineOf(node)];
    // Nothing takes a line from the statement that starts on it.
    const hasStarted = !visit.statement || visit.statement.first !== undefined;
    if (first === last && hasStarted && owners.get(first)?.claim === CLAIMS.start) continue;
    const { type } = node;
    if (!node.isNamed) {
      if (!visit.statement) continue;
      if (type === "}" && visit.isInBraces) give(first, last, CLAIMS.closing);
      else if (visit.isStatement || FRAME.test(type)) give(first, last, CLAIMS.frame);
      else give(first, last, PUNCTUATION.test(type) ? CLAIMS.punctuation : CLAIMS.code, visit.statement);
      continue;
    }
    if (isBesideCode(node, language, type)) continue;
    if (hasError && isBroken(node, language)) {
      // Each line stands alone, and so is taken as its report gives it.
      for (let line = first; line <= last; line++) give(line, line, CLAIMS.code, {});
      continue;
    }

    const body = bodyOf(node, language);
    const isBlock = language.blocks.includes(type);
    let { statement } = visit;
    if (language.declarations[type]?.(node) || (!body && language.functions.includes(type))) statement = undefined;
    else if (!isBlock && (visit.isStatement || language.statements.test(type) || (body && !statement))) {
      statement = {};
      if (first === last || !wanted.hasAny(first, last)) {
        give(first, last, CLAIMS.code, statement);
        continue;
      }
    }
    if (statement && !isBlock && (node.childCount === 0 || isText(type))) give(first, last, CLAIMS.code, statement);
    const isInBraces = isBlock || BRACED.test(type);
    for (const child of node.children.toReversed())
      pending.push({ node: child, statement, isInBraces, isStatement: isBlock || child.id === body?.id });
  }
  return owners;
}

/** Grammars give no node to some of the text in these. */
const isText = (type: string) => /string|heredoc|nowdoc/.test(type);

/** What could not be parsed, or the nearest function around that. */
function isBroken(node: Node, { functions }: Language): boolean {
  if (!node.hasError || node.isError) return node.isError;
  const pending = functions.includes(node.type) ? [node] : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.isError || next.isMissing) return true;
    for (const child of next.children) if (child.hasError && !functions.includes(child.type)) pending.push(child);
  }
  return false;
}
