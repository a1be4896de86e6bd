// One change removes or skips an assertion, and the other edits a file that the test imports.
import { unpaired } from "@evidence/core/internal";
import { withoutLayout, wordsIn } from "@evidence/source";
import { type Clash, type Edited, type Footprint, firstDifference, placeIn } from "./footprint";
import { isSamePackage, leadsTo, type SourceText } from "./source";

const FRAMEWORK_WORD = /^(assert|expect|require|self$|t$|not$|to[A-Z]|Error|Fatal|\w*[eE]qual$|ok$|await$)/;

interface Assertion {
  at: number;
  key: string;
  words: string[];
}

export function weakenedTests(one: Footprint, other: Footprint, isTest: (path: string) => boolean): Clash[] {
  const tests = one.files.filter(({ path, oldPath }) => isTest(path) || isTest(oldPath));
  // A test that is renamed to something that is no test has lost all its assertions.
  const kept = ({ path, now }: Edited) => (isTest(path) ? assertionsIn(now) : []);
  const changes = tests.map((test) => {
    const [before, after] = [assertionsIn(test.old), kept(test)];
    return { test, before, after, lost: unpaired(before, after, keyOf), gained: unpaired(after, before, keyOf) };
  });
  const gained = changes.flatMap((change) => change.gained);
  const lost = changes.flatMap((change) => change.lost);
  const gone = new Set(notRewritten(unpaired(lost, gained, keyOf), unpaired(gained, lost, keyOf)));

  return changes.flatMap(({ test, before, after, lost }) => {
    const removed = lost.find((assertion) => gone.has(assertion));
    const skip = newSkip(test, before, after);
    const place = removed ? placeIn(test.old, removed.at) : skip !== undefined && placeIn(test.now, skip);
    if (!place) return [];
    const action = { by: one, does: removed ? "removes an assertion" : "skips a test", ...place };
    return other.files
      .filter((file) => !isTest(file.path) && editsCode(file) && isImported(file.oldPath, test.old))
      .map(
        (file): Clash => [action, { by: other, does: "edits a file that the test imports", ...firstDifference(file) }],
      );
  });
}

const keyOf = ({ key }: Assertion) => key;

const editsCode = ({ old, now, before, after, unread }: Edited): boolean =>
  old.family && now.family && !unread
    ? withoutLayout(old.text) !== withoutLayout(now.text)
    : before !== after || unread !== undefined;

const isImported = (path: string, test: SourceText): boolean =>
  isSamePackage(test, path) || test.imports.some((imported) => leadsTo(imported, test, path));

function assertionsIn({ assertions, text }: SourceText): Assertion[] {
  return assertions.map(({ start, end }) => {
    const statement = text.slice(text.lastIndexOf("\n", start) + 1, end);
    const words = [...new Set(wordsIn(statement))].filter((word) => !FRAMEWORK_WORD.test(word));
    return { at: start, key: withoutLayout(text.slice(start, end)), words };
  });
}

/** An assertion was rewritten, not removed, if a new one has at least half of its words. Each stands for one. */
function notRewritten(lost: readonly Assertion[], gained: readonly Assertion[]): Assertion[] {
  const free = new Set(gained);
  return lost.filter(({ words }) => {
    const shared = (other: Assertion) => words.filter((word) => other.words.includes(word)).length;
    const alike = [...free].filter((other) => 2 * shared(other) >= words.length);
    const [closest] = alike.sort((a, b) => shared(b) - shared(a));
    return !closest || !free.delete(closest);
  });
}

/** Where a mark is added that skips an assertion which was there before. A new test may well be skipped. */
function newSkip({ old, now }: Edited, before: Assertion[], after: Assertion[]): number | undefined {
  const marksIn = ({ skips }: SourceText, assertions: Assertion[]) =>
    skips.map((skip) => ({ ...skip, next: assertions.find(({ at }) => at > skip.start)?.key }));
  const [had, has] = [marksIn(old, before), marksIn(now, after)];
  if (before.length === 0) return undefined;
  return unpaired(has, had, ({ mark, next }) => `${mark} ${next}`).find(({ skipsOthers, next }) =>
    skipsOthers ? has.length > had.length : before.some(({ key }) => key === next),
  )?.start;
}
