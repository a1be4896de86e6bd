// Reports are masked as they are read. A pack that someone else sealed is judged as it is, so what comes of it is masked here.
import { digestOfName, HIDDEN, type Judgement, type Mask, maskStrings, type PackFacts } from "@evidence/core/internal";

/** The verdict says so if anything was hidden, as a replay cannot know what. */
export function maskJudgement(judgement: Judgement, mask: Mask): Judgement {
  const { verdict, gates, ...others } = judgement;
  const withOwnId = <T extends { id: string }>(gate: T) => ({ ...maskStrings(gate, mask), id: gate.id });
  // The rest of a verdict is from the policy, or is ours.
  const { pack, error, rules } = verdict;
  const measured = verdict.gates.map(({ actual, stored, error }) => ({ actual, stored, error }));
  const recorded = { pack, error, ...(rules && { rules }), measured, gates };
  const masked = maskStrings(recorded, mask);
  // Without a pack, a replay reads the reports again, and may know other secrets.
  const cameMasked = pack.sha256 === null && JSON.stringify(recorded).includes(HIDDEN);
  if (masked === recorded && !cameMasked) return { verdict, gates, ...maskStrings(others, mask) };
  const { measured: values, gates: _, ...head } = masked;
  return {
    verdict: {
      ...verdict,
      ...head,
      masked: true,
      gates: verdict.gates.map((gate, index) => ({ ...gate, ...values[index] })),
    },
    gates: gates.map(withOwnId),
    ...maskStrings(others, mask),
  };
}

/** For the history and the page. A test keeps its identity. */
export function maskFacts(facts: PackFacts, mask: Mask): PackFacts {
  const { tests, ...others } = facts;
  return {
    ...maskStrings(others, mask),
    tests: tests.map((test) => {
      const masked = maskStrings(test, mask);
      const isRenamed = masked.name !== test.name || masked.suite !== test.suite;
      return isRenamed ? { identity: digestOfName({ suite: test.suite, name: test.name }), ...masked } : masked;
    }),
  };
}
