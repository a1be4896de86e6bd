import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { stopSubjects } from "./subject";
import { attempt, type Outcome, type Trial } from "./trial";

/** Stands for the scratch folder in all that is reported; `export` lays the cases out the same way. */
export const CASES_FOLDER = "cases";

interface Plan {
  jobs: number;
  expectedFailures: readonly string[];
  onOutcome(outcome: Outcome): void;
}

/** Resolves to the outcomes in the trials' order. */
export async function runTrials(trials: Trial[], { jobs, expectedFailures, onOutcome }: Plan): Promise<Outcome[]> {
  const root = scratchFolder();
  const portable = (lines: string[]) => lines.map((line) => line.replaceAll(root, CASES_FOLDER));
  const outcomes: Outcome[] = [];
  const queue = trials.entries();
  const work = async () => {
    for (const [index, trial] of queue) {
      const raw = await attempt(trial, join(root, trial.id), expectedFailures.includes(trial.id));
      const outcome = { ...raw, problems: portable(raw.problems), commands: portable(raw.commands) };
      outcomes[index] = outcome;
      onOutcome(outcome);
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  return outcomes;
}

/** It goes, with every subject that still runs, however this process ends. */
function scratchFolder(): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "evidence-conformance-")));
  process.once("exit", () => {
    stopSubjects();
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  return root;
}
