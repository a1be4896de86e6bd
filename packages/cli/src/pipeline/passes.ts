// The passes of `evidence run`: one or, with a fixer, as many as it takes.
import { join, resolve } from "node:path";
import { type CheckRecord, combinedExitCode, UsageError } from "@evidence/core/internal";
import { PACK_NAME } from "@evidence/host";
import type { OutputFolder } from "@evidence/run";
import { DEFAULT_PASSES, DEFAULT_TIMEOUT } from "../options/table";
import { type Judged, verdictsOf } from "./examine";
import { renderRun } from "./outputs/render";
import type { Plan } from "./plan";
import type { Destination, Published } from "./publish";
import type { Resolved } from "./resolve";

const EXIT_NEEDS_OPERATOR = 4;

export interface Outcome {
  /** The last pass that was judged. None if the loop of `fix` stopped before one was. */
  last?: Published;
  /** Why the loop of `fix` stopped without a pass, or why an earlier loop's work stands in the way. */
  needsOperator?: string;
  exitCode: number;
}

/** Is shown a judged run, and may give a failed check that it must be sealed and judged again with. */
type Objection = (run: Judged) => CheckRecord | undefined;

type RunPass = (to: Destination, objectionTo?: Objection) => Promise<Published>;

export async function inPasses(plan: Plan, { checks }: Resolved, runPass: RunPass): Promise<Outcome> {
  const { options, folder, tree, ledger, mask } = plan;
  if (!folder || !checks) {
    const last = await runPass({ directory: plan.directory, pack: options.pack });
    return { last, exitCode: combinedExitCode(verdictsOf(last)) };
  }
  const { fixLoop, LOOP_VARIABLE } = await import("@evidence/run");
  const { work, protect } = checks;

  async function pass(out: OutputFolder, number?: number) {
    const directory = number ? out.ofPass(number) : out.path;
    const previous = number && number > 1 ? out.ofPass(number - 1) : undefined;
    let lost: CheckRecord | undefined;
    const run = await runPass({ directory, pack: join(directory, PACK_NAME), previous }, (judged) => {
      if (number === 1) work.addTests(judged.context.baseline?.tests ?? []);
      lost = combinedExitCode(verdictsOf(judged)) === 0 ? work.objectionTo(judged.facts.tests) : undefined;
      return lost;
    });
    const correction = () => renderRun(run, "correction", { rerunCommand: options.rerunCommand });
    return {
      ...run,
      objection: work.standingObjection() ?? lost,
      correction,
      verdicts: verdictsOf(run),
      tests: run.facts.tests,
      reports: run.inputFiles,
    };
  }

  if (!options.fix) {
    const last = await pass(folder);
    const exitCode = combinedExitCode(last.verdicts);
    // The objection is a gate too, which a person may have overridden.
    const needsOperator = exitCode === 0 ? undefined : last.objection?.reason;
    return { last, needsOperator, exitCode: needsOperator ? EXIT_NEEDS_OPERATOR : exitCode };
  }
  if (plan.repository.top() === undefined)
    throw new UsageError(
      `--fix needs a git work tree, to see what the fixer changes (${plan.repository.whyUnusable()})`,
      "Run it inside a git repository, or make one with `git init`.",
    );
  await work.holdOldTests(tree, checks.checks);
  const ending = await fixLoop({
    fixer: {
      ...tree,
      env: { ...tree.env, [LOOP_VARIABLE]: resolve(folder.path) },
      command: options.fix,
      timeout: options.fixTimeout ?? DEFAULT_TIMEOUT,
      signal: options.signal ?? new AbortController().signal,
      say: (text) => options.onOutput?.(text),
      mask,
      repository: plan.repository.atTop(),
      inputs: ledger.paths("rules", "evidence", "context"),
      reports: ledger.paths("declared"),
      protect,
    },
    maxPasses: options.maxPasses ?? DEFAULT_PASSES,
    work,
    out: folder,
    runPass: (number) => pass(folder, number),
  });
  return { ...ending, exitCode: ending.needsOperator === undefined ? 0 : EXIT_NEEDS_OPERATOR };
}
