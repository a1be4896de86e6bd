// One run of the pipeline for a stop hook: one at a time, by a deadline, and remembered if another would end alike.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checksOf, combinedResult, isRunError, UsageError, unlessRefused } from "@evidence/core/internal";
import { writeFileAtomic } from "@evidence/core/node/internal";
import { interruptible, shellWords } from "@evidence/host";
import { blockersLine, MAX_BRIEF_BYTES } from "@evidence/report";
import { lockFolder } from "@evidence/run";
import type { Options } from "../options/options";
import { verdictsOf } from "../pipeline/examine";
import { renderRun } from "../pipeline/outputs/render";
import { pipeline } from "../pipeline/pipeline";
import type { Published } from "../pipeline/publish";
import type { Agent } from "./agents";
import { keyOf, type Memory, type WorkResult } from "./memory";
import type { Project } from "./project";
import { installedCommand, timeoutOf } from "./settings";
import type { Work } from "./work";

export interface Judging {
  agent: Agent;
  options: Options<"hook"> & Pick<Options<"run">, "onWarning">;
  project: Project;
  memory: Memory;
  /** None where there is no commit to compare with. */
  work: Work | undefined;
}

/** Seconds of the agent's timeout that are kept for ending the checks and replying. */
const MARGIN = 20;
const WAIT_MS = 250;
/** For the lines that the hook puts after the brief. */
const ROOM = 400;

export async function judge(judging: Judging): Promise<WorkResult> {
  const { agent, project, memory } = judging;
  const timeout = await timeoutOf(agent, project.folder);
  const seconds = Math.max(timeout - MARGIN, timeout / 2);
  const deadline = new AbortController();
  const hint = `If nothing hangs, ask the user to raise the hook's \`timeout\` in ${agent.settingsFile}.`;
  const late = new UsageError(`the checks were stopped at the hook's deadline, after ${seconds} s`, hint);
  const timer = setTimeout(() => deadline.abort(late), seconds * 1000);
  try {
    return await interruptible(async (interrupt) => {
      const signal = AbortSignal.any([interrupt, deadline.signal]);
      const unlock = await whenFree(memory.folder, signal);
      try {
        // The hook that this one waited for may have judged it, and files may have changed meanwhile.
        const work = judging.work?.again();
        return work?.judgedIn(memory) ?? (await run({ ...judging, work }, signal));
      } finally {
        unlock();
      }
    });
  } finally {
    clearTimeout(timer);
  }
}

async function whenFree(folder: string, signal: AbortSignal): Promise<() => void> {
  mkdirSync(folder, { recursive: true });
  for (; ; await sleep(WAIT_MS)) {
    signal.throwIfAborted();
    const unlock = await unlessRefused(() => lockFolder(folder));
    if (unlock) return unlock;
  }
}

async function run(judging: Judging, signal: AbortSignal): Promise<WorkResult> {
  const { options, project, memory, work } = judging;
  const { policies, onWarning } = options;
  const trees = memory.trees();
  process.chdir(project.folder);
  const { last } = await pipeline({
    command: "run",
    inputs: [],
    options: { policies, base: work?.commits.base, signal, onWarning },
    isAgentWork: true,
  });
  if (!last) throw new Error("nothing was judged");
  const judged = await resultOf(last, judging);
  const now = work?.again();
  if (work && now && isRepeatable(last) && isUnchangedExcept(last.inputFiles, work, now)) trees.set(now.key, judged);
  await memory.keepTrees(trees);
  return judged;
}

async function resultOf(run: Published, { options, project, memory, work }: Judging): Promise<WorkResult> {
  const result = combinedResult(verdictsOf(run));
  if (result === "pass") return { result, brief: "", summary: "" };
  const flags = [
    ...(work ? ["--base", work.commits.base.slice(0, 12)] : []),
    ...(options.policies ?? []).flatMap((path) => ["--policy", path]),
  ];
  const program = installedCommand(project.folder) ? ["npx", "evidence"] : ["evidence"];
  const rerunCommand = `${shellWords(["cd", project.folder])} && ${shellWords([...program, "run", ...flags])}`;

  const whole = await renderRun(run, "correction", { rerunCommand, maxLength: Number.POSITIVE_INFINITY });
  const wholeBrief = join(memory.folder, `${keyOf(whole)}.md`);
  const brief = await renderRun(run, "correction", { rerunCommand, wholeBrief, maxLength: MAX_BRIEF_BYTES - ROOM });
  if (brief !== whole) await writeFileAtomic(wholeBrief, whole);
  const searched = checksOf(run.facts).some(({ search, outcome }) => search && outcome !== "pass");
  return {
    result,
    brief,
    summary: `${blockersLine(run.judgements)}. To see it: ${rerunCommand}`,
    review: result === "review" ? keyOf(toReview(run)) : undefined,
    head: searched ? work?.commits.head : undefined,
  };
}

/** Without lines, which move as the work goes on. */
const toReview = ({ judgements }: Published) =>
  judgements.flatMap(({ verdict, gates }) =>
    verdict.gates.flatMap(({ id, status, actual }, index) =>
      status === "review"
        ? [id, actual, gates[index]?.offenders.listed.map(({ name, message, expected }) => [name, message, expected])]
        : [],
    ),
  );

/** A tool that is missing, a test that does not load or a timeout may be gone next time, with no file changed. */
function isRepeatable({ judgements, facts, context }: Published): boolean {
  if (judgements.every(({ verdict }) => verdict.result === "pass")) return true;
  const isTroubled = checksOf(facts).some(
    ({ required, outcome, starved, not_run }) => required && !not_run && (outcome === "inconclusive" || starved),
  );
  return !isTroubled && !context.unusableBase && !facts.tests.some(isRunError);
}

/** Whether no file changed while the checks ran, but for their reports. */
function isUnchangedExcept(reports: readonly string[], before: Work, after: Work): boolean {
  const written = new Set(reports.map((path) => resolve(path)));
  return [...before.files.keys(), ...after.files.keys()].every(
    (path) => written.has(path) || before.files.get(path) === after.files.get(path),
  );
}
