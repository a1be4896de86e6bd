import type { Waiver } from "../generated/policy";
import type { WaiverVerdict } from "../generated/verdict";
import { isFailing } from "../status";
import { isRunError, nameOf, titleOf } from "../test-identity";
import { testCondition } from "./expressions";
import { matchesGlob } from "./glob";
import type { Subject, Test } from "./subject";

const waive = (test: Test): Test => ({
  ...test,
  status: "waived",
  steps: test.steps.map((step) => (isFailing(step) ? { ...step, status: "waived" } : step)),
});

export function waiverVerdict(
  { reason, until, link }: Waiver,
  evaluatedAt: string,
  tests: string[] = [],
): WaiverVerdict {
  const state = isExpired(until, evaluatedAt) ? "expired" : tests.length > 0 ? "applied" : "unused";
  return { reason, until, link: link ?? null, state, tests };
}

const isExpired = (until: string, evaluatedAt: string) => evaluatedAt.slice(0, until.length) > until;

/** @param evaluatedAt in UTC. */
export function applyWaivers(
  subject: Subject,
  waivers: readonly Waiver[],
  evaluatedAt: string,
): { subject: Subject; waivers: WaiverVerdict[] } {
  if (waivers.length === 0) return { subject, waivers: [] };
  const candidates = subject.tests
    .filter((test) => isFailing(test) && !isRunError(test))
    .map((test) => ({
      test,
      names: [...new Set([test.id, nameOf(test), titleOf(test)])].map((name) => name.normalize()),
    }));

  const verdicts = waivers.map((waiver) => {
    if (isExpired(waiver.until, evaluatedAt)) return waiverVerdict(waiver, evaluatedAt);
    const keeps = testCondition(waiver.where, subject);
    const globs = [waiver.tests ?? "*"].flat().map((glob) => glob.normalize());
    const covered = candidates.filter(
      ({ test, names }) => globs.some((glob) => names.some((name) => matchesGlob(name, glob))) && keeps(test),
    );
    return waiverVerdict(
      waiver,
      evaluatedAt,
      covered.map(({ test }) => test.id),
    );
  });
  const waived = new Set(verdicts.flatMap(({ tests }) => tests));
  const tests = subject.tests.map((test) => (waived.has(test.id) ? waive(test) : test));
  return { subject: { ...subject, tests }, waivers: verdicts };
}
