import { compile, type Flaw } from "../cel/compile";
import type { ScopeName } from "../cel/environment";
import { mistakesIn, notACondition } from "../cel/inspect";
import type { Code, Problem } from "../diagnostic";

const CODE_OF: Record<Flaw["kind"], Code> = {
  syntax: "policy.expr_syntax",
  type: "policy.expr_type",
  suspect: "policy.suspect_field",
};

export function conditionProblems(source: string | undefined, key: string, scope: ScopeName): Problem[] {
  if (source === undefined) return [];
  const expression = compile(source, scope);
  const flaws = "kind" in expression ? [expression] : [...notACondition(expression), ...mistakesIn(expression)];
  return flaws.map(({ kind, ...flaw }) => ({ code: CODE_OF[kind], path: [key], ...flaw }));
}
