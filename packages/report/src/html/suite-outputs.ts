// A pack keeps what a suite printed with one of its tests. The page has it once, and shows it with each of them.
import { getOrAdd, labelsOf, type TestFacts } from "@evidence/core/internal";
import type { RunFiles } from "./files";
import type { Passage } from "./row";
import { isSuiteLog, logsAt, whereToFind } from "./test-details";

const suiteOf = (test: TestFacts) => JSON.stringify([test.report, test.suite, labelsOf(test), test.carried_from]);

interface Suite {
  /** Its place in `passages`. */
  index: number;
  /** Where its output is, if that did not fit. */
  cut?: string;
}

export class SuiteOutputs {
  readonly passages: Passage[][] = [];
  readonly #bySuite = new Map<string, Suite>();

  constructor(tests: readonly TestFacts[], files: RunFiles) {
    for (const test of tests) {
      const paths = files.paths.get(test.id)?.logs.filter(isSuiteLog) ?? [];
      if (paths.length === 0) continue;
      const suite = getOrAdd(this.#bySuite, suiteOf(test), (): Suite => ({ index: this.passages.push([]) - 1 }));
      this.passages[suite.index]?.push(...logsAt(paths, test, files));
      if (!paths.every((path) => files.texts.has(path))) suite.cut = whereToFind(test);
    }
  }

  of(test: TestFacts): Suite | undefined {
    return this.#bySuite.size > 0 ? this.#bySuite.get(suiteOf(test)) : undefined;
  }
}
