import type { ASTNode } from "@marcbachmann/cel-js";

export function childrenOf(node: ASTNode): readonly ASTNode[] {
  switch (node.op) {
    case "value":
    case "id":
      return [];
    case ".":
    case ".?":
      return [node.args[0]];
    case "!_":
    case "-_":
      return [node.args];
    case "call":
      return node.args[1];
    case "rcall":
      return [node.args[1], ...node.args[2]];
    case "map":
      return node.args.flat();
    default:
      return node.args;
  }
}

export const nodesOf = (node: ASTNode): ASTNode[] => [node, ...childrenOf(node).flatMap(nodesOf)];

export const calleeOf = (node: ASTNode): string | undefined =>
  node.op === "call" || node.op === "rcall" ? node.args[0] : undefined;

export const literalText = (node: ASTNode): string | undefined =>
  node.op === "value" && typeof node.args === "string" ? node.args : undefined;

/** The texts that a node compares a field with, by `==`, `!=` or `in`. None if it is no such comparison. */
export function textsComparedWith(node: ASTNode, isField: (side: ASTNode) => boolean) {
  const sides = ["==", "!=", "in"].includes(node.op) ? childrenOf(node) : [];
  if (!sides.some(isField)) return [];
  return sides
    .flatMap((side) => (side.op === "list" ? side.args : [side]))
    .flatMap((literal) => {
      const text = literalText(literal);
      return text === undefined ? [] : { text, span: literal.range };
    });
}

/** `owner.name`, however it is spelled. */
export function accessOf(node: ASTNode): { owner: ASTNode; name: string } | undefined {
  if (node.op === "." || node.op === ".?") return { owner: node.args[0], name: node.args[1] };
  if (node.op !== "[]" && node.op !== "[?]") return undefined;
  const name = literalText(node.args[1]);
  return name === undefined ? undefined : { owner: node.args[0], name };
}

/** The type that cel-js inferred. It is not in the library's typings. */
export const typeOf = (node: ASTNode): string | undefined =>
  (node as { checkedType?: { name: string } }).checkedType?.name;
