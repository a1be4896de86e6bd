// A misspelt component or owner in a condition keeps nothing, and a gate on findings would pass for it.
import type { ASTNode } from "@marcbachmann/cel-js";
import type { Problem } from "../base/diagnostic";
import type { Gate } from "../base/generated/policy";
import type { Owners } from "../base/owners";
import type { Policy } from "../base/policy";
import { type Path, shown, under } from "../base/shape";
import { didYouMean } from "../base/suggest";
import { nodesOf, textsComparedWith } from "../cel/ast";
import { compile } from "../cel/compile";
import { PACK_SCOPE, TEST_SCOPE } from "../cel/scopes";
import { exceptionOf } from "../gates/unless";
import { findMetric } from "../metrics/lookup";

const FIELDS = {
  component: { code: "policy.unknown_component", lack: "there is no component" },
  owners: { code: "policy.unknown_owner", lack: "CODEOWNERS has no owner" },
} as const;

export function unknownName(field: keyof typeof FIELDS, name: string, known: readonly string[], path: Path): Problem {
  const { code, lack } = FIELDS[field];
  return { code, path, message: `${lack} ${shown(name)}`, hint: didYouMean(name, known) };
}

/** The texts that a gate's conditions compare the field with, and that are not among its `names`. */
export function unknownNamesIn(gate: Gate, field: keyof typeof FIELDS, names: readonly string[]): Problem[] {
  const scopes = {
    where: findMetric(gate.metric ?? "", undefined)?.where ?? TEST_SCOPE,
    each: TEST_SCOPE,
    expr: PACK_SCOPE,
  };
  const problems = (["where", "each", "expr"] as const).flatMap((key) => {
    const source = gate[key];
    const expression = names.length > 0 && source?.includes(field) && compile(source, scopes[key]);
    if (!expression || "kind" in expression) return [];
    const isField = (side: ASTNode) => expression.roles.get(side)?.endsWith(`.${field}`) === true;
    return nodesOf(expression.ast)
      .flatMap((node) => textsComparedWith(node, isField))
      .filter(({ text }) => text !== "" && !names.includes(text))
      .map(({ text, span }) => ({ ...unknownName(field, text, names, [key]), span }));
  });
  const exception = exceptionOf(gate);
  return exception ? [...problems, ...under(["unless"], unknownNamesIn(exception, field, names))] : problems;
}

/** The owners that a policy names and none of these CODEOWNERS files has. */
export function unknownOwners({ gates }: Policy, files: readonly (Owners | undefined)[]): Problem[] {
  const names = [...new Set(files.flatMap((file) => file?.rules ?? []).flatMap(({ owners }) => owners))];
  return gates.flatMap((gate, index) => under(["gates", index], unknownNamesIn(gate, "owners", names)));
}
