import type { Problem } from "../base/diagnostic";
import { orNothing } from "../base/gate-error";
import type { Offenders } from "../base/generated/judgement";
import type { Waiver } from "../base/generated/policy";
import type { WaiverVerdict } from "../base/generated/verdict";
import { isFailing, isRunError, labelledTitleOf, nameOf, titleOf } from "../base/tests";
import { once } from "../base/values";
import { contextNeededBy } from "../cel/compile";
import { conditionProblems } from "../cel/lint";
import { type ContextInput, TEST_SCOPE } from "../cel/scopes";

import { type Finding, findingsIn } from "../facts/findings";
import { testCondition } from "../metrics/expressions";
import { describeFinding, FINDING_SCOPE, findingViewer } from "../metrics/findings";
import { namedTest, offendersOf } from "../metrics/offenders";
import { conditionOn } from "../metrics/source-files";
import { isNewlySkipped } from "../metrics/test-changes";
import type { Test, WaivedRun } from "../metrics/waived-run";

const waive = (test: Test): Test => ({
  ...test,
  status: "waived",
  steps: test.steps.map((step) => (isFailing(step) ? { ...step, status: "waived" } : step)),
});

/** What one waiver covers: failing tests, removed or newly skipped ones, or findings. */
interface Covered {
  failing?: Test[];
  removed?: Test[];
  findings?: Finding[];
}

export function waiverVerdict(
  waiver: Waiver,
  evaluatedAt: string,
  { failing = [], removed = [], findings = [] }: Covered = {},
): WaiverVerdict {
  const { reason, until, link = null } = waiver;
  const tests = [...failing, ...removed].map(({ id }) => id);
  const use = tests.length + findings.length > 0 ? "applied" : "unused";
  const state = isExpired(until, evaluatedAt) ? "expired" : use;
  return { reason, until, link, state, tests, ...(waiver.findings && { findings: findings.length }) };
}

export const waiverNeeds = ({ where, findings }: Waiver): ContextInput[] => [
  ...contextNeededBy(where, TEST_SCOPE),
  ...contextNeededBy(findings, FINDING_SCOPE),
];

export const waiverProblems = ({ where, findings }: Waiver): Problem[] => [
  ...conditionProblems(where, "where", TEST_SCOPE),
  ...conditionProblems(findings, "findings", FINDING_SCOPE),
];

const isExpired = (until: string, evaluatedAt: string) => evaluatedAt.slice(0, until.length) > until;

export interface Waived {
  run: WaivedRun;
  verdicts: WaiverVerdict[];
  /** What each covers, or would if it had not expired, as people know it. */
  covered: Offenders[];
}

/** @param evaluatedAt in UTC. */
export function applyWaivers(run: WaivedRun, waivers: readonly Waiver[], evaluatedAt: string): Waived {
  if (waivers.length === 0) return { run, verdicts: [], covered: [] };
  const failingTests = once(() => withNames(run.tests.filter((test) => isFailing(test) && !isRunError(test))));
  const removedTests = once(() => withNames(removedOrSkipped(run)));

  function coveredBy({ tests = "*", where, removed, findings }: Waiver): Covered {
    if (removed) return { removed: matching(removedTests(), removed) };
    if (findings) {
      const all = findingsIn(run.facts);
      const keeps = conditionOn(findings, FINDING_SCOPE, findingViewer(run), run, all.length);
      return { findings: all.filter((finding) => keeps(finding)) };
    }
    const keeps = testCondition(where, run);
    return { failing: matching(failingTests(), tests).filter((test) => keeps(test)) };
  }

  const hasExpired = ({ until }: Waiver) => isExpired(until, evaluatedAt);
  // What an expired waiver would cover is only shown, so a fault in it errors nothing.
  const matched = waivers.map((waiver) =>
    hasExpired(waiver) ? (orNothing(() => coveredBy(waiver)) ?? {}) : coveredBy(waiver),
  );
  const covered = waivers.map((waiver, index) => (!hasExpired(waiver) && matched[index]) || {});
  const waived = new Set(covered.flatMap(({ failing = [] }) => failing));
  return {
    run: {
      ...run,
      tests: run.tests.map((test) => (waived.has(test) ? waive(test) : test)),
      accepted: new Set(covered.flatMap(({ removed = [], findings = [] }) => [...removed, ...findings])),
    },
    verdicts: waivers.map((waiver, index) => waiverVerdict(waiver, evaluatedAt, covered[index])),
    covered: matched.map(({ failing, removed = [], findings }) =>
      findings ? offendersOf(findings, describeFinding) : offendersOf(failing ?? removed, (test) => namedTest(test)),
    ),
  };
}

function removedOrSkipped({ tests, baseline }: WaivedRun): Test[] {
  if (!baseline) return [];
  const { removed, before } = baseline.tests;
  return [...removed, ...tests.filter((test) => isNewlySkipped(test, before.get(test.id)))];
}

const withNames = (tests: readonly Test[]) =>
  tests.map((test) => {
    const names = [...new Set([test.id, nameOf(test), titleOf(test), labelledTitleOf(test)])].map((name) =>
      name.normalize(),
    );
    return { test, names, text: names.join("\n") };
  });

function matching(candidates: ReturnType<typeof withNames>, written: string | string[]): Test[] {
  const globs = [written].flat().map((text) => {
    const glob = text.normalize();
    return { glob, longestText: glob.split(/[*?]/).reduce((a, b) => (b.length > a.length ? b : a)) };
  });
  // Searching for a glob's longest plain text rules out nearly every test, at a fraction of the cost of matching.
  const matches = ({ names, text }: (typeof candidates)[number]) =>
    globs.some(({ glob, longestText }) => text.includes(longestText) && names.some((name) => matchesGlob(name, glob)));
  return candidates.filter(matches).map(({ test }) => test);
}

/**
 * `*` is any text and `?` any one character. All else is literal, because test names are full of brackets, braces and
 * slashes that a path glob would take for syntax.
 */
export function matchesGlob(text: string, glob: string): boolean {
  let [inText, inGlob, starAt, resumeAt] = [0, 0, -1, 0];
  while (inText < text.length) {
    if (glob[inGlob] === "*") [starAt, resumeAt] = [inGlob++, inText];
    else if (glob[inGlob] === "?")
      [inText, inGlob] = [inText + ((text.codePointAt(inText) ?? 0) > 0xffff ? 2 : 1), inGlob + 1];
    else if (glob[inGlob] === text[inText]) [inText, inGlob] = [inText + 1, inGlob + 1];
    else if (starAt < 0) return false;
    else [inText, inGlob] = [++resumeAt, starAt + 1];
  }
  return /^\**$/.test(glob.slice(inGlob));
}
