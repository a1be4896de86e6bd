// An `expr` gate as terms: logic and linear arithmetic are modelled, and any other part is a fact known by its text.
import {
  type ASTNode,
  accessOf,
  calleeOf,
  compile,
  findMetric,
  literalText,
  metricArguments,
  nodesOf,
  PACK_SCOPE,
} from "@evidence/core/internal";
import { readMetric } from "./metrics";
import type { Operand, Operator } from "./numbers";
import { ANY_WAIVER, type RunView } from "./run";
import { and, equal, isZero, not, or, type Term } from "./smt";

export interface ExprModel {
  holds: Term;
  ok: Term;
  empty: Term;
  /** The metrics that it reads, with `totals.tests` standing for any use of the tests. */
  metrics: string[];
  /** The parts that are not modelled, and are known only by their text. */
  opaque: string[];
}

/** In CEL a condition is true, false or an error, and `||` and `&&` can absorb an error. */
interface Condition {
  yes: Term;
  no: Term;
}

interface Amount extends Operand {
  /** CEL has no arithmetic between the two. */
  type: "int" | "double";

  /** Set if it is a whole number, to the most that its size can be. */
  largest?: number;
  /** A catalog's metric may be text, which cannot be put in order. */
  isNumber?: Term;
}

/** More than any count of tests, lines or findings that fits in a pack. */
const LARGEST_COUNT = 1e10;

const TOTALS = ["tests", "passed", "failed", "broken", "skipped", "waived", "flaky", "ran"];
const ADDED_TOTALS = ["waived", "flaky", "ran"];
const ON_DEMAND = ["baseline", "history"];

/** The same for two parts that differ only in spaces, quotes and brackets. */
const keyOf = (node: ASTNode): string =>
  JSON.stringify(node, (_, value) => {
    if (typeof value === "bigint" || typeof value === "number") return { [typeof value]: String(value) };
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return "op" in value ? [value.op, value.args] : { literal: String(value.valueOf()) };
  });

export function modelExpr(source: string, run: RunView): ExprModel {
  const expression = compile(source, PACK_SCOPE);
  if ("kind" in expression) throw new Error(`\`${source}\` was compared without being linted`);
  const { problem, numbers } = run.shared;
  const opaque: string[] = [];
  const reads = (owner: string, name: string) =>
    expression.fields.some((field) => field.owner === owner && field.name === name);

  const keysOfTests = [
    ...ON_DEMAND.filter((name) => reads("test", name)),
    ...nodesOf(expression.ast)
      .filter((node) => node.op === ".?" || calleeOf(node) === "has")
      .map(keyOf),
  ];

  function condition(node: ASTNode): Condition {
    const { yes, no } = modelled(node) ?? unmodelled(node);
    return { yes: problem.define("is true", yes), no: problem.define("is false", no) };
  }

  function modelled(node: ASTNode): Condition | undefined {
    switch (node.op) {
      case "value":
        return typeof node.args === "boolean" ? certain(String(node.args)) : undefined;
      case "!_": {
        const { yes, no } = condition(node.args);
        return { yes: no, no: yes };
      }
      case "&&":
      case "||": {
        const [a, b] = [condition(node.args[0]), condition(node.args[1])];
        const [ofYes, ofNo] = node.op === "&&" ? [and, or] : [or, and];
        return { yes: ofYes(a.yes, b.yes), no: ofNo(a.no, b.no) };
      }
      case "?:": {
        const [test, a, b] = [condition(node.args[0]), condition(node.args[1]), condition(node.args[2])];
        return { yes: or(and(test.yes, a.yes), and(test.no, b.yes)), no: or(and(test.yes, a.no), and(test.no, b.no)) };
      }
      case "<":
      case "<=":
      case ">":
      case ">=":
      case "==":
      case "!=":
        return comparison(node.op, amount(node.args[0]), amount(node.args[1]));
      default:
        return undefined;
    }
  }

  function unmodelled(node: ASTNode): Condition {
    const text = keyOf(node);
    // The rest of the expression decides which keys `totals` and a test have.
    const keys = [
      ...(text.includes('"totals"') ? ADDED_TOTALS.filter((name) => reads("totals", name)) : []),
      ...(text.includes('"tests"') ? keysOfTests : []),
    ];
    const key = `${text} ${keys.join()}`;
    opaque.push(key);
    const dependsOn = text.includes('"metric"') ? ANY_WAIVER : ANY_WAIVER.slice(0, 1);
    const [isTrue, ok] = [run.fact(key, dependsOn), run.usualFact(`no error in ${key}`, dependsOn)];
    return { yes: and(ok, isTrue), no: and(ok, not(isTrue)) };
  }

  function amount(node: ASTNode): Amount | undefined {
    const access = node.op === "." || node.op === "[]" ? accessOf(node) : undefined;
    if (access?.owner.op === "id" && access.owner.args === "totals" && TOTALS.includes(access.name))
      return { term: readMetric(run, `totals.${access.name}`).value, type: "int", largest: LARGEST_COUNT };
    switch (node.op) {
      case "value":
        return typeof node.args === "bigint" || typeof node.args === "number" ? literal(node.args) : undefined;
      case "-_": {
        const inner = amount(node.args);
        if (!inner || inner.isNumber) return undefined;
        return { ...inner, term: `(- ${inner.term})`, constant: inner.constant && -inner.constant };
      }
      case "call":
        return call(node.args[0], node.args[1][0]);
      case "+":
      case "-":
      case "*":
      case "/":
        return arithmetic(node.op, amount(node.args[0]), amount(node.args[1]));
      default:
        return undefined;
    }
  }

  function literal(value: bigint | number): Amount | undefined {
    const constant = Number(value);
    const size = Math.abs(constant);
    // Far from the ends of what a double holds exactly, or holds at all.
    if (size > 1e15 || (size > 0 && size < 1e-15)) return undefined;

    const type = typeof value === "bigint" ? "int" : "double";
    return { term: numbers.constant(constant), type, constant, largest: Number.isInteger(constant) ? size : undefined };
  }

  function call(name: string, argument: ASTNode | undefined): Amount | undefined {
    if (name === "double" && argument) {
      const inner = amount(argument);
      return inner && !inner.isNumber ? { ...inner, type: "double" } : undefined;
    }
    const metric = name === "metric" && argument ? literalText(argument) : undefined;
    if (metric === undefined) return undefined;
    const type = findMetric(metric, undefined)?.type;
    if (type === "enum" || type === "string") return undefined;
    const isNumber = type ? undefined : isNumeric(metric, run);
    return {
      term: readMetric(run, metric).value,
      type: "double",
      largest: type === "count" ? LARGEST_COUNT : undefined,
      isNumber,
    };
  }

  function arithmetic(op: Operator, a?: Amount, b?: Amount): Amount | undefined {
    if (!a || !b || a.type !== b.type || a.isNumber || b.isNumber) return undefined;
    if (op === "*" && a.constant === undefined && b.constant === undefined) return undefined;
    if (op === "/" && (a.type === "int" || !b.constant)) return undefined;
    const exact = `(${op} ${a.term} ${b.term})`;
    const [left = Infinity, right = Infinity] = [a.largest, b.largest];
    const largest = { "+": left + right, "-": left + right, "*": left * right, "/": Infinity }[op];
    if (largest <= Number.MAX_SAFE_INTEGER) return { term: exact, type: a.type, largest };
    if (a.type === "int") return undefined;

    return { term: numbers.rounded(op, a, b), type: "double" };
  }

  const { yes, no } = condition(expression.ast);
  const metrics = metricArguments(expression).map((argument) => literalText(argument) ?? "");
  const readings = metrics.map((name) => readMetric(run, name));
  const { variables, fields } = expression;
  const readsTests = variables.has("tests") || variables.has("totals");
  return {
    holds: yes,
    // These are read before the expression starts, so nothing absorbs their errors.
    ok: and(
      or(yes, no),
      ...readings.map(({ ok }) => ok),
      ...(variables.has("failures") ? [run.usualFact("the failure index can be read", ["tests"])] : []),
      ...fields
        .filter(({ owner, name }) => owner === "test" && ON_DEMAND.includes(name))
        .map(({ name }) => run.usualFact(`test.${name} can be read`, [])),
    ),
    empty: or(...(readsTests ? [isZero(run.ran())] : []), ...readings.map(({ empty }) => empty)),
    metrics: [
      ...metrics,
      ...TOTALS.filter((name) => reads("totals", name)).map((name) => `totals.${name}`),
      ...(variables.size > 0 ? ["totals.tests"] : []),
    ],
    opaque,
  };
}

export const isNumeric = (metric: string, run: RunView): Term => run.usualFact(`${metric} is a number`, []);

const certain = (term: Term): Condition => ({ yes: term, no: not(term) });

function comparison(op: string, a?: Amount, b?: Amount): Condition | undefined {
  // Two texts can be put in order.
  if (!a || !b || (a.isNumber && b.isNumber)) return undefined;
  const areNumbers = a.isNumber ?? b.isNumber ?? "true";
  if (op !== "==" && op !== "!=") {
    const holds = `(${op} ${a.term} ${b.term})`;
    return { yes: and(areNumbers, holds), no: and(areNumbers, not(holds)) };
  }
  if (a.isNumber || b.isNumber) return undefined;
  return certain(op === "==" ? equal(a.term, b.term) : not(equal(a.term, b.term)));
}
