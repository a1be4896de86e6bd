import type { ASTNode } from "@marcbachmann/cel-js";
import type { Problem } from "../base/diagnostic";
import { orNothing } from "../base/gate-error";
import { shown } from "../base/shape";
import { childrenOf, literalText } from "../cel/ast";
import { compile, contextNeededBy, type Expression, metricArguments } from "../cel/compile";
import { metricValues } from "../cel/environment";
import { asCondition, compiled } from "../cel/evaluate";
import { conditionProblems } from "../cel/lint";
import { PACK_SCOPE } from "../cel/scopes";
import { testsOf } from "../metrics/components";
import { packEvaluator, readsTests } from "../metrics/expressions";
import { findMetric } from "../metrics/lookup";
import { testOffenders } from "../metrics/offenders";
import { examinedTests, WHOLE_RUN } from "../metrics/selection";
import type { Test, WaivedRun } from "../metrics/waived-run";
import type { GateKind, KnownCatalog } from "./kind";
import { nameProblems, noCatalog } from "./metric";

export const EXPR_GATE: GateKind = {
  key: "expr",
  lint: ({ expr }, catalog) => [
    ...conditionProblems(expr, "expr", PACK_SCOPE),
    ...metricsIn(expr).flatMap((node) => metricProblems(node, catalog)),
  ],
  needs: ({ expr }, catalog) => [
    ...contextNeededBy(expr, PACK_SCOPE),
    ...metricsIn(expr).flatMap((node) => findMetric(literalText(node) ?? "", catalog)?.needs?.() ?? []),
  ],
  evaluator: ({ expr = "" }, run) => ({
    about: { expr },
    op: "expr",
    expected: true,
    type: null,
    evaluate() {
      const expression = compiled(expr, PACK_SCOPE);
      const whyMetricEmpty = readMetrics(expression, run);
      const holds = asCondition(packEvaluator(expression, run)(testsOf(run)));
      const examined = readsTests(expression) ? examinedTests(testsOf(run), run) : WHOLE_RUN;
      return {
        ...examined,
        whyEmpty: examined.whyEmpty ?? whyMetricEmpty,
        actual: holds,
        holds,
        trust: "recomputed",
        note: holds ? undefined : valuesIn(expr, expression, run),
        offenders: () => testOffenders(counterexamples(expression, run), run),
      };
    },
  }),
};

export function metricsIn(source: string | undefined): ASTNode[] {
  const expression = source?.includes("metric") ? compile(source, PACK_SCOPE) : undefined;
  return expression && !("kind" in expression) ? metricArguments(expression) : [];
}

function metricProblems(argument: ASTNode, catalog: KnownCatalog): Problem[] {
  const name = literalText(argument);
  const place = { path: ["expr"], span: argument.range };
  if (name === undefined) {
    const hint = "Write the name itself, as in `metric('coverage.lines')`.";
    return [{ code: "policy.expr_type", ...place, message: "the argument of `metric()` must be a literal", hint }];
  }
  return findMetric(name, catalog ?? undefined)
    ? []
    : nameProblems(name, catalog).map((problem) => ({ ...problem, ...place }));
}

/** Before the expression starts, so that `||` cannot swallow one that is missing. Says why one checked nothing. */
function readMetrics(expression: Expression, run: WaivedRun): string | undefined {
  const readings = metricArguments(expression).map((argument) => {
    const name = literalText(argument) ?? "";
    const metric = findMetric(name, run.catalog);
    if (!metric) throw noCatalog(name);
    return { name, ...metric.read(run, undefined) };
  });
  metricValues.clear();
  for (const { name, value } of readings) metricValues.set(name, value);
  return readings.find(({ whyEmpty }) => whyEmpty)?.whyEmpty;
}

const CONNECTIVES = ["&&", "||", "!_", "?:"];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "in"];

/** What a condition compares, leaving out its literals. */
function operandsOf(node: ASTNode): ASTNode[] {
  if (CONNECTIVES.includes(node.op)) return childrenOf(node).flatMap((child) => operandsOf(child));
  const parts = COMPARISONS.includes(node.op) ? childrenOf(node) : [node];
  return parts.filter(({ op }) => !["value", "list", "map"].includes(op));
}

/** As in "`totals.failed` is 3". One that cannot be worked out by itself is left out. */
function valuesIn(source: string, { ast }: Expression, run: WaivedRun): string | undefined {
  const operands = operandsOf(ast).filter((node) => node !== ast);
  const texts = new Set(operands.map(({ range }) => withParentheses(source.slice(range.start, range.end))));
  const values = [...texts].flatMap((text) => {
    const value = orNothing(() => packEvaluator(compiled(text, PACK_SCOPE), run)(testsOf(run)));
    if (value === undefined || typeof value === "object" || text === String(value)) return [];
    return `\`${text.replace(/\s+/g, " ")}\` is ${typeof value === "string" ? shown(value) : value}`;
  });
  return values.join(", ") || undefined;
}

/** A node's range leaves out the parentheses at its ends, as in `a + b) * c`. */
function withParentheses(text: string): string {
  let [depth, lowest] = [0, 0];
  for (const char of text.replace(/"[^"]*"|'[^']*'/g, "")) {
    depth += Number(char === "(") - Number(char === ")");
    lowest = Math.min(lowest, depth);
  }
  return "(".repeat(-lowest) + text + ")".repeat(depth - lowest);
}

/** For `tests.all(…)` and `!tests.exists(…)`, the tests that make it false: those for which, alone, it is false. */
function counterexamples(expression: Expression, run: WaivedRun): Test[] {
  const { ast, roles } = expression;
  const loop = ast.op === "!_" ? ast.args : ast;
  if (loop.op !== "rcall" || loop.args[0] !== (loop === ast ? "all" : "exists") || roles.get(loop.args[1]) !== "tests")
    return [];
  const runWideUses = [...roles].filter(
    ([node, role]) => node.op === "id" && ["tests", "totals", "failures"].includes(role),
  );
  if (runWideUses.length > 1 || metricArguments(expression).length > 0) return [];
  const evaluate = packEvaluator(expression, run);
  return orNothing(() => testsOf(run).filter((test) => evaluate([test]) === false)) ?? [];
}
