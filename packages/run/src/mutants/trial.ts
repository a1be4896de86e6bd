// Tries mutants in order, in one copy for each job, until the budget is spent.
import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { firstFew, getOrAdd, plural } from "@evidence/core/internal";
import { type Copy, withCopy } from "@evidence/host";
import { languageOf } from "@evidence/source";
import type { Check, CheckContext, FinishedCheck, Outcome } from "../check";
import { Project } from "../toolchains/project";
import { testCommands } from "./commands";
import { type Contents, failuresIn, ownCaches, TestedCopy } from "./copy";
import { type Candidate, isSource } from "./find";
import { FailsUnmutated, type Way, type Ways, waysIn } from "./prove";

/** One that does not compile is not counted. */
export type Result = "killed" | "survived" | "not counted";

interface Plan {
  id: string;
  tests: Check;
  ran: FinishedCheck;
  link: string[];
  budgetMs: number;
  /** Whether coverage says that the tests run the mutants' lines. */
  isMeasured: boolean;
}

/** No language parses it. */
const NONSENSE = " )]}( ";

const withText = ({ file, start, end }: Candidate, text: string): Contents =>
  new Map([[file.path, Buffer.from(file.text.slice(0, start) + text + file.text.slice(end), file.encoding)]]);

/** Adds to `results` those that it lacks. Gives the check's outcome if the tests could not judge some mutant. */
export async function tryMutants(
  candidates: readonly Candidate[],
  results: Map<Candidate, Result>,
  plan: Plan,
  context: CheckContext,
): Promise<Outcome | undefined> {
  const { id, tests, ran } = plan;
  const waiting = candidates.filter((candidate) => !results.has(candidate));
  if (waiting.length === 0) return undefined;
  const files = [...new Set(waiting.map(({ file }) => file.path))];
  const jobs = Math.min(context.jobs, waiting.length);
  context.say(`${id}: trying ${plural(waiting.length, "mutant")} in ${plural(files.length, "file")}`);
  const unseen = new Set<string>();
  let deadline: number | undefined;

  async function work(copy: Copy, scratch: string): Promise<void> {
    const tree = { ...copy, env: { ...copy.env, ...ownCaches(copy, scratch) } };
    const known = failuresIn(ran.written, context.cwd);
    const commands = await testCommands(tests, context.checks, tree, known.length === 0);
    const tested = new TestedCopy(tree, { tests, builds: commands.builds, known, scratch }, context);
    const ways = waysIn(tested, commands, { tests, usualMs: ran.record.duration_ms ?? 0, files, jobs });
    const judge = judgeIn(ways, plan.isMeasured ? undefined : new Project(tree.cwd, tree.env));
    await ways.fast(files[0] ?? "");
    deadline ??= performance.now() + plan.budgetMs;
    for (let next = waiting.shift(); next && performance.now() < deadline; next = waiting.shift()) {
      const result = unseen.has(next.file.path) ? undefined : await judge(next);
      if (result) results.set(next, result);
      else unseen.add(next.file.path);
    }
  }

  // Every job must have ended, and its copy be gone, before an error is passed on.
  const stop = (error: unknown) => {
    waiting.length = 0;
    return { error };
  };
  const options = { commit: context.base(), isOld: () => false, differing: files, link: plan.link };
  const ended = await Promise.all(Array.from({ length: jobs }, () => withCopy(context, options, work).catch(stop)));
  context.signal.throwIfAborted();
  const failure = ended.find(Boolean);
  if (failure) {
    const { error } = failure;
    if (!(error instanceof FailsUnmutated)) throw error;
    const { output, output_tail } = error.run;
    return { outcome: "inconclusive", reason: `${error.message}. ${error.hint}`, output, output_tail };
  }
  if (unseen.size === 0) return undefined;
  return {
    outcome: "inconclusive",
    reason: `\`${tests.id}\` passes even with nonsense in ${firstFew([...unseen].sort())}, so it does not test the scratch copy's code. If it tests a build, have it need the check that makes that.`,
  };
}

const RESULTS = { failed: "killed", "did not compile": "not counted" } as const;

/**
 * A mutant survives only if the tests see its file. Otherwise it has no result.
 * @param unmeasured the copy, if no report says which files the tests load.
 */
function judgeIn({ fast, thorough }: Ways, unmeasured: Project | undefined) {
  const seen = new Map<Way, Map<string, boolean>>();
  const seenBy = (way: Way) => getOrAdd(seen, way, () => new Map<string, boolean>());
  async function notices(way: Way, key: string, wrong: () => Contents): Promise<boolean> {
    if (!seenBy(way).has(key)) seenBy(way).set(key, (await way.run(wrong())) !== "passed");
    return seenBy(way).get(key) === true;
  }
  const sees = (way: Way, mutant: Candidate) => notices(way, mutant.file.path, () => withText(mutant, NONSENSE));

  /** Undefined if the tests pass. A failure shows that they see the file. */
  async function attempt(way: Way, mutant: Candidate): Promise<Result | undefined> {
    const { path } = mutant.file;
    const result = seenBy(way).get(path) === false ? "passed" : await way.run(withText(mutant, mutant.text));
    if (result === "passed") return undefined;
    seenBy(way).set(path, true);
    return RESULTS[result];
  }

  /** Tests that see the rest of the code simply never load this file. */
  function seesOtherSource(way: Way, { file }: Candidate, project: Project): Promise<boolean> {
    const family = languageOf(file.path)?.family ?? "";
    const isFile = (path: string) => lstatSync(resolve(project.cwd, path), { throwIfNoEntry: false })?.isFile();
    const others = () =>
      project.files().filter((path) => isSource(path) && languageOf(path)?.family === family && isFile(path));
    return notices(way, `\0${family}`, () => new Map(others().map((path) => [path, Buffer.from(`<?php${NONSENSE}`)])));
  }

  return async (mutant: Candidate): Promise<Result | undefined> => {
    const first = await fast(mutant.file.path);
    const early = await attempt(first, mutant);
    if (early) return early;
    const isSeen = await sees(first, mutant);
    // To call a function unchecked takes every test: one may reach it without importing it.
    if (isSeen && !mutant.empties) return "survived";
    const second = await thorough();
    const late = second === first ? undefined : await attempt(second, mutant);
    if (isSeen) return late === "killed" ? late : "survived";
    if (late) return late;
    const isTested =
      (await sees(second, mutant)) || (unmeasured && (await seesOtherSource(second, mutant, unmeasured)));
    return isTested ? "survived" : undefined;
  };
}
