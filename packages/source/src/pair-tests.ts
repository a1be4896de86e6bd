// Which test after a change is which test before it.
import { getOrAdd } from "@evidence/core/internal";
import { wordsIn } from "./nodes";

/** `home` is its file's path now. */
type Pairable = { name: string; text: string; file: { home: string } };

const MIN_LIKENESS = 0.6;

/** By file and name; then, for a test that was renamed or moved, by most of its words. */
export function pairsOf<Test extends Pairable>(before: readonly Test[], after: readonly Test[]): Map<Test, Test> {
  const pairs = new Map<Test, Test>();
  const free = new Set(after);
  const words = new Map<Test, Set<string>>();
  const wordsOf = (test: Test) => getOrAdd(words, test, () => new Set(wordsIn(test.text.replace(test.name, ""))));
  function likeness(one: Test, other: Test) {
    const shared = [...wordsOf(one)].filter((word) => wordsOf(other).has(word)).length;
    return shared / (wordsOf(one).size + wordsOf(other).size - shared);
  }
  function pairBy(keyOf: (test: Test) => string, least = 0) {
    const groups = new Map<string, Set<Test>>();
    for (const test of free) getOrAdd(groups, keyOf(test), () => new Set()).add(test);
    for (const old of before.filter((test) => !pairs.has(test))) {
      const group = groups.get(keyOf(old));
      const [best] = [...(group ?? [])]
        .map((now) => ({ now, score: likeness(old, now) }))
        .sort((a, b) => b.score - a.score);
      if (!best || best.score < least) continue;
      pairs.set(old, best.now);
      free.delete(best.now);
      group?.delete(best.now);
    }
  }
  pairBy(({ file, text }) => `${file.home}\n${text}`);
  pairBy(({ file, name }) => `${file.home}\n${name}`);
  pairBy(({ name, text }) => text.replace(name, ""));
  pairBy(({ name }) => name, MIN_LIKENESS);
  pairBy(({ file }) => file.home, MIN_LIKENESS);
  return pairs;
}
