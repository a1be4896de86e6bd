import {
  ChangeIndex,
  Components,
  changeFor,
  HistoryIndex,
  isFailing,
  type Judgement,
  labelsOf,
  newFailuresOf,
  placeOf,
  type TestFacts,
  titleOf,
} from "@evidence/core/internal";
import { MAX_DETAIL_LENGTH } from "../limits";
import type { Facts, RenderContext } from "../output";
import { counted, decimal } from "../wording/numbers";
import { flakinessOf } from "../wording/offenders";
import { shortCommit } from "../wording/summary";
import { inert, oneLine, present } from "../wording/text";
import { plain } from "./content";
import { type RunFiles, textPaths } from "./files";
import { type Row, type Shared, STATUSES } from "./row";
import { SuiteOutputs } from "./suite-outputs";
import { type Details, detailsOf, unlessEmpty, whereToFind } from "./test-details";

const MAX_TITLE_LENGTH = 1000;
const RECENT_RUNS = 20;

/** Every test, failures first. Their details are kept in that order until the page has no more room. */
export function rowsOf(
  facts: Facts,
  judgements: readonly Judgement[],
  files: RunFiles,
  context: RenderContext,
): { rows: Row[]; shared: Shared } {
  const waivers = judgements.filter(({ run }) => run).map(waiversByTest);
  // A test that any policy holds against the run is not shown as waived. Nor is one whose skip was accepted.
  const statusOf = (test: TestFacts) =>
    isFailing(test) && waivers.every((waived) => waived.has(test.id)) ? "waived" : test.status;
  const ordered = STATUSES.flatMap((status) => facts.tests.filter((test) => statusOf(test) === status));
  const newFailures = newFailuresIn(judgements, context);
  const history = historyIn(context);

  let room = MAX_DETAIL_LENGTH;
  function detailsWithinRoom(test: TestFacts): Details {
    // Most tests of a large run have nothing to show, and are spared the work.
    const isBare = test.steps.length === 0 && !test.attempts && !facts.screenshots.has(test.id);
    const paths = files.paths.get(test.id);
    if (isBare && !paths) return {};
    const isUnread = !paths?.attachments.length && !textPaths(paths).some((path) => files.texts.has(path));
    if (room <= 0 || (isBare && isUnread && textPaths(paths).length > 0)) return { cut: whereToFind(test) };
    const details = detailsOf(test, facts, files);
    room -= JSON.stringify([details.errors, details.steps]).length;
    return details;
  }

  const components = new Components(context.components ?? {});
  const suites = new SuiteOutputs(facts.tests, files);
  const rows = ordered.map((test): Row => {
    const [suite, component] = [suites.of(test), components.ofTest(test)];
    const details = detailsWithinRoom(test);
    const status = statusOf(test);
    const message = isFailing(test) ? facts.failureNotes.get(test.id)?.[0]?.message : details.skipReason;
    const { flaky_commits = 0, commits = 0 } = history?.flakinessOf(test) ?? {};
    const failing_since = isFailing(test) ? history?.failingSince(test) : undefined;
    const notes = present([
      ...waivers.map((waived) => waived.get(test.id)),
      flaky_commits &&
        `It both passed and failed on ${decimal(flaky_commits)} of ${counted(commits, "earlier commit")}.`,
      failing_since && `It has been ${flakinessOf({ failing_since })}.`,
      typeof test.carried_from === "string" && carriedNote(test.carried_from),
      details.skipReason && `Skipped: ${details.skipReason}`,
    ]);
    const { file, line } = placeOf(test);
    // One literal: spreading parts into it takes seconds on a large run.
    return {
      id: inert(test.id),
      title: oneLine(titleOf(test), MAX_TITLE_LENGTH),
      status,
      ms: test.duration_ms,
      place: file && oneLine(line ? `${file}:${line}` : file),
      flaky: test.flaky || undefined,
      wasFlaky: flaky_commits > 0 || undefined,
      recent: history?.resultsOf(test).slice(-RECENT_RUNS).join(""),
      isNewFailure: (status !== "waived" && newFailures.has(test.id)) || undefined,
      labels: unlessEmpty(labelsOf(test).map(([name, value]) => oneLine(`${name}=${value}`))),
      tags: unlessEmpty((test.tags ?? []).map((tag) => oneLine(tag))),
      summary: message && oneLine(plain(message)),
      notes: unlessEmpty(notes),
      component: component ? oneLine(component) : undefined,
      isCarried: test.carried_from !== undefined || undefined,
      suiteOutput: suite?.index,
      errors: details.errors,
      output: details.output,
      pictures: details.pictures,
      files: details.files,
      steps: details.steps,
      attempts: details.attempts,
      cut: details.cut ?? suite?.cut,
    };
  });
  const commits = (context.history?.runs ?? []).slice(-RECENT_RUNS).map(({ commit }) => shortCommit(commit));
  return { rows, shared: { suiteOutputs: suites.passages, commits } };
}

const carriedNote = (origin: string) =>
  `It did not run this time. Its result is carried from the run ${/^[\da-f]{40,}$/.test(origin) ? `of ${shortCommit(origin)}` : oneLine(origin)}, and its logs are there.`;

function historyIn({ facts, history, change }: RenderContext): HistoryIndex | undefined {
  if (!facts || !history?.runs.length) return undefined;
  const moves = changeFor(facts, { change });
  return new HistoryIndex(history, facts, moves && new ChangeIndex(moves));
}

/** A judgement lists only the first of them. */
function newFailuresIn(judgements: readonly Judgement[], { facts, baseline, change }: RenderContext): Set<string> {
  const found = judgements.flatMap(({ changes }) => changes?.new_failures ?? []);
  const areAllListed = found.every(({ total, listed }) => total === listed.length);
  const tests =
    !areAllListed && facts && baseline
      ? newFailuresOf(facts, { baseline, change })
      : found.flatMap(({ listed }) => listed);
  return new Set(tests.map(({ id }) => id));
}

function waiversByTest({ verdict: { policy, waivers = [] } }: Judgement): Map<string, string> {
  return new Map(
    waivers.flatMap(({ reason, until, tests }) => {
      const note = oneLine(`Waived by ${policy.id} until ${until}: ${reason}`);
      return tests.map((id) => [id, note] as const);
    }),
  );
}
