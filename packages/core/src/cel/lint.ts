import type { ASTNode } from "@marcbachmann/cel-js";
import { distance } from "fastest-levenshtein";
import type { Code, Problem } from "../base/diagnostic";
import { didYouMean, quotedList } from "../base/suggest";
import { STATUSES } from "../base/tests";
import { own } from "../base/values";
import { calleeOf, childrenOf, nodesOf, textsComparedWith, typeOf } from "./ast";
import { compile, type Expression, type ExpressionProblem } from "./compile";
import type { CelScope } from "./scopes";
import { STATISTICS } from "./statistics";

const CODE_OF: Record<ExpressionProblem["kind"], Code> = {
  syntax: "policy.expr_syntax",
  type: "policy.expr_type",
  suspect: "policy.suspect_field",
};

export function conditionProblems(source: string | undefined, key: string, scope: CelScope): Problem[] {
  if (source === undefined) return [];
  const expression = compile(source, scope);
  const problems = "kind" in expression ? [expression] : [...notACondition(expression), ...mistakesIn(expression)];
  return problems.map(({ kind, ...problem }) => ({ code: CODE_OF[kind], path: [key], ...problem }));
}

const TEST_STATUSES = [...STATUSES, "waived"];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];

const isStatistic = (node: ASTNode) => STATISTICS.includes(calleeOf(node) ?? "");

export function notACondition({ ast }: Expression): ExpressionProblem[] {
  const type = isStatistic(ast) ? "number" : typeOf(ast);
  return type === "bool" || type === "dyn"
    ? []
    : [{ kind: "type", message: `the expression is of type ${type}, not a condition` }];
}

/** What is valid CEL and almost surely not what was meant. */
const mistakesIn = (expression: Expression): ExpressionProblem[] => [
  ...nodesOf(expression.ast).flatMap((node) => [...truncatedRatio(node), ...unknownStatus(node, expression)]),
  ...suspectFields(expression),
];

function integerDivisionIn(node: ASTNode): ASTNode | undefined {
  if (node.op === "/" && typeOf(node) === "int") return node;
  const carriesValue = ["+", "-", "*", "-_"].includes(node.op) || calleeOf(node) === "double";
  return carriesValue ? childrenOf(node).map(integerDivisionIn).find(Boolean) : undefined;
}

function truncatedRatio(node: ASTNode): ExpressionProblem[] {
  const sides = COMPARISONS.includes(node.op) ? childrenOf(node) : [];
  const isDouble = (side: ASTNode) => typeOf(side) === "double" || (isStatistic(side) && typeOf(side) !== "int");
  const division = sides.some(isDouble) && sides.map(integerDivisionIn).find(Boolean);
  if (!division) return [];
  const message = "an integer division is compared with a double: 1 / 4 is 0";
  return [{ kind: "type", message, hint: "Write `double(a) / double(b)`.", span: division.range }];
}

const unknownStatus = (node: ASTNode, { roles }: Expression): ExpressionProblem[] =>
  textsComparedWith(node, (side) => roles.get(side) === "test.status")
    .filter(({ text }) => !TEST_STATUSES.includes(text))
    .map(({ text, span }) => ({
      kind: "type",
      message: `\`${text}\` is not a status`,
      hint: didYouMean(text, TEST_STATUSES) ?? `A status is one of ${quotedList(TEST_STATUSES)}.`,
      span,
    }));

function suspectFields({ fields, scope }: Expression): ExpressionProblem[] {
  return fields.flatMap(({ owner, name, node }): ExpressionProblem[] => {
    const known = own(scope.fields, owner) ?? [];
    const isNear = (field: string) =>
      distance(name.toLowerCase(), field) <= (name.length > 5 ? 2 : 1) ||
      [...name].sort().join("") === [...field].sort().join("") ||
      field === `${name}_ms`;
    const meant = known.includes(name) ? undefined : known.find(isNear);
    if (!meant) return [];
    const message = `\`${name}\` is not a known field of ${owner}`;
    return [{ kind: "suspect", message, hint: `Did you mean \`${meant}\`?`, span: node.range }];
  });
}
