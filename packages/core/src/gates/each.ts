import { contextNeededBy } from "../cel/compile";
import { conditionProblems } from "../cel/lint";
import { TEST_SCOPE } from "../cel/scopes";
import { testCondition } from "../metrics/expressions";
import { testOffenders } from "../metrics/offenders";
import { examinedTestsThatRan, selectTestsThatRan } from "../metrics/selection";
import type { GateKind } from "./kind";

export const EACH_GATE: GateKind = {
  key: "each",
  lint: ({ each, where }) => [
    ...conditionProblems(where, "where", TEST_SCOPE),
    ...conditionProblems(each, "each", TEST_SCOPE),
  ],
  needs: ({ each, where }) => [each, where].flatMap((source) => contextNeededBy(source, TEST_SCOPE)),
  evaluator: ({ each, where }, run) => ({
    about: { expr: each },
    op: "each",
    expected: 0,
    type: "count",
    evaluate() {
      const holdsFor = testCondition(each, run);
      const kept = selectTestsThatRan(run, where);
      const breaking = kept.filter((test) => !holdsFor(test));
      return {
        ...examinedTestsThatRan(kept, run),
        actual: breaking.length,
        holds: breaking.length === 0,
        trust: "recomputed",
        offenders: () => testOffenders(breaking, run),
      };
    },
  }),
};
