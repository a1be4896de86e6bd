// A check that ran its tests again has reports of each attempt. A test is one test, however many of those hold it.
import { constants, copyFileSync, mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import { digestOfName, forEachKey, groupedBy, hasRun, isFailing, Matcher, titleOf } from "@evidence/core/internal";
import type { ReportFile } from "./read-file";
import { describeAttempt, type ImportedTest, isFlaky } from "./tests/describe";

/** One test as each attempt gave it, oldest first. Only the first may be skipped. */
export type TestRuns = [ImportedTest, ...ImportedTest[]];

export const nameKeyOf = (test: { identity?: unknown; suite?: unknown; name?: unknown }): number =>
  Number.parseInt(typeof test.identity === "string" ? test.identity : digestOfName(test), 16);

/** No attempt passed, and one failed. */
export const keepsFailing = (runs: TestRuns): boolean =>
  runs.some(isFailing) && !runs.some(({ status }) => status === "passed");

const identitiesIn = (files: readonly ReportFile[]) =>
  files.flatMap(({ report, path }) =>
    report.tests.map((test) => ({
      test,
      id: test.id,
      title: [titleOf({ ...test }), test.variant, test.framework].join("\0"),
      key: nameKeyOf(test),
      file: test.file,
      report: path,
    })),
  );

/** Of one check's reports, which it leaves as they are. */
export function runsOfTests(files: readonly ReportFile[]): TestRuns[] {
  const all = new Map<ImportedTest, TestRuns>();
  // One run may be reported in two formats.
  for (const ofFormat of groupedBy(files, ({ format }) => format.id)) {
    let known: ReturnType<typeof identitiesIn> = [];
    for (const ofAttempt of groupedBy(ofFormat, ({ attempt }) => attempt?.number)) {
      const only = ofAttempt[0].attempt?.only;
      const keys = new Set(known.map(({ key }) => key));
      // Whatever else a filter let through keeps its result. TAP names a parent only if it fails by itself.
      const asked = identitiesIn(ofAttempt).filter(({ key }) => !only || only.has(key) || !keys.has(key));
      const earlier = known.filter(({ key }) => !only || only.has(key));
      const matcher = new Matcher(asked, earlier);
      const [unpaired, missing] = [new Set(asked), new Set(earlier)];
      forEachKey(asked, earlier, (ours, theirs) => {
        for (const { now, earlier, likeness } of matcher.pair(ours, theirs)) {
          if (likeness !== "same") continue;
          unpaired.delete(now);
          missing.delete(earlier);
          if (hasRun(now.test)) all.get(earlier.test)?.push(now.test);
        }
        // Of tests that are alike, it has more or fewer. Which is which is not known, so no pass counts.
        const twins = theirs.filter((one) => missing.has(one));
        twins.sort((a, b) => Number(isFailing(b.test)) - Number(isFailing(a.test)));
        for (const now of ours.filter((one) => unpaired.has(one))) {
          const twin = twins.find((one) => missing.has(one) && matcher.likeness(now, one) === "same");
          if (!twin) continue;
          unpaired.delete(now);
          missing.delete(twin);
          if (isFailing(now.test)) all.get(twin.test)?.push(now.test);
        }
      });
      // An attempt with no filter may get further than one that stopped at a failure. If it lacks a test, what it has
      // instead may be that test under another name, or the file that ended before it.
      const gotFurther = !only && missing.size === 0;
      const added = [...unpaired].filter(({ test }) => gotFurther || isFailing(test));
      for (const { test } of added) all.set(test, [test]);
      known = [...known, ...added];
    }
  }
  return [...all.values()];
}

/** Leaves each test in the first of one check's reports that holds it, with all its attempts. */
export function uniteAttempts(files: readonly ReportFile[]): void {
  if (!files.some(({ attempt }) => attempt)) return;
  const united = new Map(runsOfTests(files).map((runs) => [runs[0], asOneTest(runs)]));
  for (const { report } of files) {
    const tests = report.tests.splice(0).flatMap((test) => united.get(test) ?? []);
    for (const test of tests) report.tests.push(test);
  }
}

function asOneTest(runs: TestRuns): ImportedTest {
  const ran = runs.filter(hasRun);
  const own = ran.find(({ status }) => status === "passed") ?? ran[0] ?? runs[0];
  if (ran.length < 2) return own;
  // Some formats give only a failure's place.
  const { file, line } = runs.find((run) => run.file) ?? own;
  const attempts = ran.flatMap((run) => run.attempts ?? describeAttempt(run));
  return { ...own, id: runs[0].id, file, line, attempts, flaky: isFlaky(attempts) || ran.some(({ flaky }) => flaky) };
}

/** Screenshots and traces are read only when the pack is written, and the next attempt may remove them. */
export function keepAttachments(files: readonly ReportFile[], scratch: string): void {
  const owners = files.flatMap(({ report }) => report.tests.flatMap((test) => [test, ...(test.attempts ?? [])]));
  for (const attachment of owners.flatMap(({ details }) => details?.attachments ?? [])) {
    if (!("content" in attachment) || typeof attachment.content !== "object" || !("file" in attachment.content))
      continue;
    const file = join(mkdtempSync(join(scratch, "attachment-")), basename(attachment.content.file));
    copyFileSync(attachment.content.file, file, constants.COPYFILE_FICLONE);
    attachment.content = { file };
  }
}
