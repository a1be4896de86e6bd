// The mutants of a file's changed lines: each changed function emptied, and then at most one on a line.
import { getOrAdd } from "@evidence/core/internal";
import type { Node } from "web-tree-sitter";
import { bodyOf, type Func, funcOf, functionsOf } from "../functions";
import type { Language } from "../language";
import { isBesideCode, lastLineOf, lineOf } from "../nodes";
import type { Syntax } from "../parse";
import { type Edit, editOf, emptying, type RankedEdit, statementsOf } from "./edits";
import { isLogging, isWorthEmptying } from "./noise";

export interface SourceMutant extends Edit {
  empties?: true;
  /** The text of its function, or else of its statement, and where that starts. */
  within: { text: string; start: number };
}

export interface Wanted {
  /** Whether the change wrote any of these lines. */
  isChanged(first: number, last: number): boolean;
  /** Whether a test ran the line. Undefined if its report does not list it. */
  ran(line: number): boolean | undefined;
  /** The `shapesOf` the code before the change. A function that still has its shape was only moved or laid out anew. */
  oldShapes: ReadonlySet<string>;
}

export interface FileMutants {
  mutants: SourceMutant[];
  /** The first lines of the changed code that does not parse. */
  unparsed: number[];
}

/** A function that can be emptied. Any other, such as a callback, is a part of the one around it. */
type Owner = Func & { emptied: Edit };

/** Asking a node for its parent takes a walk from the root. */
type Visit = { node: Node; parent?: Node; owner?: Owner; ran?: boolean; isInBody?: boolean; isThrown?: boolean };

const RAISES = /^(throw|raise)_/;

export function mutantsOf(syntax: Syntax, wanted: Wanted): FileMutants {
  const { root, language } = syntax;
  const owners = new Map<Owner, boolean>();
  const isNew = (owner: Owner) => getOrAdd(owners, owner, () => !wanted.oldShapes.has(shapeOf(owner, language)));
  const byLine = new Map<number, RankedEdit & Pick<SourceMutant, "within">>();
  const unparsed: number[] = [];

  // A loop, as a long chain of calls or operators would overflow the stack.
  const pending: Visit[] = [{ node: root }];
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { node, owner, isInBody } = visit;
    const line = lineOf(node);
    if (!wanted.isChanged(line, lastLineOf(node)) || isPassedOver(visit, language)) continue;
    if (node.isError || (node.hasError && bodyOf(node, language))) {
      unparsed.push(line);
      continue;
    }
    // Tools count the line of a function's name as run once it is defined, and a block starts on that line.
    const isBlock = language.blocks.includes(node.type);
    const ran = isBlock ? visit.ran : (wanted.ran(line) ?? visit.ran);
    const edit = ran && !visit.isThrown ? editOf(node, language) : undefined;
    const isEdited = edit && wanted.isChanged(edit.line, edit.line);
    const isWritten = ran && isInBody && !isBlock && (isEdited || wanted.isChanged(line, line));
    if (isWritten && owner) isNew(owner);
    if (isEdited && (!owner || isNew(owner)) && !repeatsEmptying(edit, owner, language)) {
      const { text, startIndex: start } = owner?.node ?? node;
      if (edit.rank < (byLine.get(edit.line)?.rank ?? Number.POSITIVE_INFINITY))
        byLine.set(edit.line, { ...edit, within: { text, start } });
    }

    const body = bodyOf(node, language);
    const isThrown = visit.isThrown || RAISES.test(node.type);
    for (const child of node.namedChildren.toReversed()) {
      const inner =
        child.id === body?.id
          ? { owner: ownerOf(node, body, owner, syntax), isInBody: true }
          : { owner, ran, isInBody };
      pending.push({ node: child, parent: node, isThrown, ...inner });
    }
  }

  const emptied = [...owners].flatMap(([owner, isChanged]): SourceMutant[] => {
    const within = { text: owner.node.text, start: owner.node.startIndex };
    return isChanged && isWorthEmptying(owner, language) ? [{ ...owner.emptied, empties: true, within }] : [];
  });
  const inOrder = (mutants: SourceMutant[]) => mutants.sort((a, b) => a.line - b.line);
  return { mutants: [...inOrder(emptied), ...inOrder([...byLine.values()])], unparsed };
}

function isPassedOver({ node, parent, isInBody }: Visit, language: Language): boolean {
  const { type } = node;
  if (isBesideCode(node, language, type)) return true;
  const runsNothing = isInBody && language.declarations[type]?.(node);
  return (
    (runsNothing && node.descendantsOfType([...language.functions]).length === 0) || isLogging(node, parent, language)
  );
}

function ownerOf(node: Node, body: Node, outer: Owner | undefined, syntax: Syntax): Owner | undefined {
  const func = funcOf(node, body);
  // As `onError` in `send({ onError: () => … })`.
  const isCallback = !func.name || node.parent?.type === "pair";
  const emptied = outer && isCallback ? undefined : emptying(func, syntax);
  return emptied ? { ...func, emptied } : outer;
}

const repeatsEmptying = ({ start, text }: Edit, owner: Owner | undefined, language: Language): boolean => {
  const [only, ...more] = owner && text.trim() === language.nothing ? statementsOf(owner.body, language) : [];
  return only !== undefined && more.length === 0 && only.startIndex + "return (".length >= start;
};

/** One for each function of the file. */
export const shapesOf = (syntax: Syntax): string[] => functionsOf(syntax).map((func) => shapeOf(func, syntax.language));

/** A function's name and code, without comments, types, logging, layout and the choice of quotes. */
function shapeOf({ name, body }: Func, language: Language): string {
  const tokens = [name];
  const pending: (Visit | undefined)[] = [{ node: body }];
  while (pending.length > 0) {
    const { node, parent } = pending.pop() ?? {};
    if (!node) tokens.push("");
    else if (/^[(),;]$/.test(node.type) || (node.isNamed && isPassedOver({ node, parent, isInBody: true }, language)))
      continue;
    else if (node.childCount === 0 || /string|heredoc|regex/.test(node.type))
      tokens.push(node.text.replaceAll("'", '"'));
    else {
      if (!/^(parenthesized_expression|formal_parameters)$/.test(node.type)) pending.push(undefined);
      for (const child of node.children.toReversed()) pending.push({ node: child, parent: node });
    }
  }
  return tokens.join("\0");
}
