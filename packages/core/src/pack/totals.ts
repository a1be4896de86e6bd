import type { Problem } from "../diagnostic";
import { STATUSES } from "../status";
import { fieldsOf } from "./manifest";
import type { TestReading } from "./results";

/** Holds the totals that run.yaml declares to the results that could be read. */
export function totalsProblems(totals: unknown, tests: readonly TestReading[]): Problem[] {
  const declared = fieldsOf(totals);
  const counted = new Map<unknown, number>(STATUSES.map((status) => [status, 0]));
  const results = tests.flatMap(({ fields }) => (fields ? [fields] : []));
  for (const { status } of results) if (counted.has(status)) counted.set(status, (counted.get(status) ?? 0) + 1);
  counted.set("tests", results.length);

  const problems = ["tests", ...STATUSES]
    .filter((key) => typeof declared[key] === "number" && declared[key] !== counted.get(key))
    .map((key) => mismatch(key, `\`totals.${key}\` is ${declared[key]}, but the results give ${counted.get(key)}`));

  const parts = STATUSES.map((status) => declared[status]).filter((part) => typeof part === "number");
  const sum = parts.reduce((soFar, part) => soFar + part, 0);
  if (parts.length === STATUSES.length && typeof declared.tests === "number" && declared.tests !== sum) {
    problems.push(mismatch("tests", `\`totals.tests\` is ${declared.tests}, but the four statuses add up to ${sum}`));
  }
  return problems;
}

const mismatch = (key: string, message: string): Problem => ({
  code: "totals.mismatch",
  path: ["totals", key],
  message,
});
