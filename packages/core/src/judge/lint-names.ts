// A misspelt component in a condition keeps nothing, and a gate on findings would pass for it.

import type { ASTNode } from "@marcbachmann/cel-js";
import type { Problem } from "../base/diagnostic";
import type { Gate } from "../base/generated/policy";
import { shown, under } from "../base/shape";
import { didYouMean } from "../base/suggest";
import { childrenOf, literalText } from "../cel/ast";
import { compile } from "../cel/compile";
import { PACK_SCOPE, TEST_SCOPE } from "../cel/scopes";
import { exceptionOf } from "../gates/unless";
import { findMetric } from "../metrics/lookup";

export function unknownComponentsIn(gate: Gate, names: readonly string[]): Problem[] {
  const exception = exceptionOf(gate);
  return [...inConditions(gate, names), ...(exception ? under(["unless"], inConditions(exception, names)) : [])];
}

function inConditions(gate: Gate, names: readonly string[]): Problem[] {
  const scopes = {
    where: findMetric(gate.metric ?? "", undefined)?.where ?? TEST_SCOPE,
    each: TEST_SCOPE,
    expr: PACK_SCOPE,
  };
  return (["where", "each", "expr"] as const).flatMap((key) => {
    const source = gate[key];
    const expression = names.length > 0 && source?.includes("component") && compile(source, scopes[key]);
    if (!expression || "kind" in expression) return [];
    const compared = (node: ASTNode): ASTNode[] => {
      const sides = childrenOf(node);
      const isOnComponent = sides.some((side) => expression.roles.get(side)?.endsWith(".component"));
      if (!isOnComponent || !["==", "!=", "in"].includes(node.op)) return sides.flatMap(compared);
      return sides.flatMap((side) => (side.op === "list" ? side.args : [side]));
    };
    return compared(expression.ast).flatMap((node): Problem | [] => {
      const name = literalText(node);
      if (!name || names.includes(name)) return [];
      const message = `there is no component ${shown(name)}`;
      return {
        code: "policy.unknown_component",
        path: [key],
        span: node.range,
        message,
        hint: didYouMean(name, names),
      };
    });
  });
}
