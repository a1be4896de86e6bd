// The tests that a change leaves with fewer assertions, or fewer exact ones.
import { type ChangedFile, type ChangeSyntax, indexedBy, unpaired, type WeakenedTest } from "@evidence/core/internal";
import { helpersOf, type Routine, scriptOf, testsOf } from "./assertions";
import { type Exactness, literalsIn } from "./exactness";
import { languageOf } from "./languages";
import { withoutLayout } from "./nodes";
import { pairsOf } from "./pair-tests";
import { withSyntax } from "./parse";
import { filesHolding, type Project, type SourceFile } from "./project";
import { isTestFile } from "./roles";

/** `home` is the file's path now, for either version of it. */
interface TestFile extends SourceFile {
  home: string;
  tests: Routine[];
  helpers: Routine[];
}

interface Test extends Routine {
  file: TestFile;
}

interface Assertion {
  exactness: Exactness;
  /** The same for any layout. */
  key: string;
  text: string;
  line: number;
  isRepeated: boolean;
}

async function testFileOf({ path, text }: SourceFile, home = path): Promise<TestFile | undefined> {
  return withSyntax(path, text, (syntax) => {
    const [tests, helpers] = [testsOf(syntax), helpersOf(syntax, !isTestFile(path))];
    if (tests.length > 0 || !isTestFile(path)) return { path, home, text, helpers, tests };
    // It is a plain script, or has helpers whose tests may all be unchanged.
    return { path, home, text, helpers, tests: [...helpers, scriptOf(syntax, helpers)] };
  });
}

/** Undefined if the source is not at hand. */
export async function weakenedBy(files: readonly ChangedFile[], project: Project): Promise<ChangeSyntax["weakened"]> {
  const hasTests = (path: string) => isTestFile(path) || languageOf(path)?.family === "Rust";
  const edited = files.filter(({ path, old_path = path, edits }) => edits[0] && (hasTests(path) || hasTests(old_path)));
  const [before, after, unread]: [TestFile[], TestFile[], string[]] = [[], [], []];
  for (const file of edited) {
    const { path, old_path = path, status } = file;
    const versions = project.versionsOf(file);
    if (!versions && languageOf(path)) return undefined;
    const old = versions && (await testFileOf({ path: old_path, text: versions.before() }, path));
    const now = versions && (await testFileOf({ path, text: versions.after() }));
    if (old) before.push(old);
    if (now) after.push(now);
    const isRead = old && now && !now.tests.some(({ isBroken }) => isBroken);
    if (!isRead && status !== "added" && status !== "deleted") unread.push(path);
  }

  const pairs = pairsOf(testsIn(before), testsIn(after));
  const suspects = compare(pairs, before, after);
  // Their assertions may have gone to a helper in a file that did not change.
  const called = new Set(suspects.flatMap(({ now }) => now.steps.flatMap(({ names }) => names)));
  const isEdited = new Set(edited.map(({ path }) => path));
  const unchanged = called.size > 0 ? project.paths().filter((path) => isTestFile(path) && !isEdited.has(path)) : [];
  const others: TestFile[] = [];
  for (const source of filesHolding(called, after, unchanged, project)) {
    const file = await testFileOf(source);
    if (file) others.push({ ...file, tests: [] });
  }
  const weakened = compare(pairs, [...before, ...others], [...after, ...others]);
  return { tests: weakened.map(({ record }) => record), unread };
}

const testsIn = (files: readonly TestFile[]): Test[] =>
  files.flatMap((file) => file.tests.map((test) => ({ ...test, file })));

/** With those of its helpers, each time that one is called. */
function assertionsAmong(files: readonly TestFile[]): (test: Test) => Assertion[] {
  const helpers = files.flatMap((file) => file.helpers.map((helper) => ({ ...helper, file })));
  const byName = indexedBy(helpers, ({ name }) => name);
  const known = new Map<Test, Assertion[]>();

  function assertionsOf(test: Test): Assertion[] {
    const cached = known.get(test);
    if (cached) return cached;
    // For a helper that calls itself.
    known.set(test, []);
    const all = test.steps.flatMap(({ names, asserts, text, line, isRepeated }): Assertion[] => {
      const named = byName.get(names.at(-1) ?? "") ?? [];
      const helper = named.find(({ file }) => file === test.file) ?? named[0];
      // One that is declared inside the test has been counted there.
      const isInside = helper?.file === test.file && test.text.includes(helper.text);
      const inHelper = helper && !isInside ? assertionsOf(helper) : [];
      if (inHelper.length > 0) return inHelper.map((it) => ({ ...it, line, isRepeated: isRepeated || it.isRepeated }));
      const key = withoutLayout(text);
      return asserts.map((exactness) => ({ exactness, key, text, line, isRepeated }));
    });
    // Helpers that each call the next twice would double the count at each step.
    known.set(test, all.slice(0, MAX_ASSERTIONS));
    return all;
  }
  return assertionsOf;
}

const MAX_ASSERTIONS = 10_000;

const keyOf = ({ key }: Assertion) => key;

const count = (assertions: readonly Assertion[], ...kinds: Exactness[]) =>
  assertions.filter(({ exactness }) => kinds.includes(exactness)).length;

function compare(pairs: Map<Test, Test>, before: readonly TestFile[], after: readonly TestFile[]) {
  const [had, has] = [assertionsAmong(before), assertionsAmong(after)];
  const changes = [...pairs].map(([old, now]) => {
    const [then, today] = [had(old), has(now)];
    return { old, now, then, today, lost: unpaired(then, today, keyOf), gained: unpaired(today, then, keyOf) };
  });
  const isPaired = new Set([...pairs.values()].map(({ steps }) => steps));
  const added = testsIn(after).filter(({ steps }) => !isPaired.has(steps));
  // As when a test is split in two.
  const elsewhere = indexedBy([...changes.flatMap(({ gained }) => gained), ...added.flatMap(has)], keyOf);

  return changes.flatMap(({ old, now, then, today, lost: gone, gained: all }) => {
    if (old.isBroken || now.isBroken) return [];
    const isInTable = ({ exactness, text, isRepeated }: Assertion) =>
      !isRepeated &&
      all.some((it) => it.isRepeated && (exactness !== "exact" || it.exactness === "exact")) &&
      literalsIn(text).every((literal) => now.file.text.includes(literal));
    const unmoved = gone.filter(({ key }) => !elsewhere.get(key)?.pop());
    const lost = unmoved.filter((assertion) => !isInTable(assertion));
    const gained = lost.length < unmoved.length ? all.filter(({ isRepeated }) => !isRepeated) : all;
    const asTruthy = Math.min(count(lost, "boolean"), count(gained, "truthy"));
    const isLooser = count(lost, "exact", "boolean") > count(gained, "exact", "boolean") + asTruthy;
    if (lost.length <= gained.length && !isLooser) return [];
    const counts = (of: Assertion[]) => ({ all: of.length, exact: count(of, "exact", "boolean") });
    const line = gained.find(({ exactness }) => isLooser && exactness !== "exact")?.line ?? now.line;
    const record: WeakenedTest = {
      path: now.file.path,
      line,
      name: now.name,
      before: counts(then),
      after: counts(today),
    };
    return { now, record };
  });
}
