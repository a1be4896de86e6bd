// Runs the drafted checks once, and keeps those that work.

import { statSync } from "node:fs";
import { join } from "node:path";
import { firstFew, isFailing } from "@evidence/core/internal";
import { type Duration, type Repository, withScratch } from "@evidence/host";
import { type FoundReport, findReports, reportReader } from "@evidence/import";
import { type CommandContext, type Outcome, testsIn } from "../check";
import { makeOwnFolder } from "../own-folder";
import { runCommand } from "../run-command";
import type { Project } from "../toolchains/project";
import { type Command, type Draft, type Drafted, writing } from "./draft";
import { watchTree } from "./undo";

export interface Trial extends Pick<CommandContext, "signal" | "say" | "mask"> {
  repository: Repository;
  timeout: Duration;
}

const MANY_CHECKS = 20;

export async function tried(draft: Draft, project: Project, trial: Trial): Promise<Draft> {
  const checks: Drafted[] = [];
  const notes = [...draft.notes];
  if (draft.checks.length > MANY_CHECKS)
    trial.say(`Trying ${draft.checks.length} checks, which takes as long as a whole run. \`--no-try\` skips this.`);
  await makeOwnFolder(project.cwd);
  const whole = watchTree(trial.repository);
  try {
    for (const drafted of draft.checks) {
      const own = watchTree(trial.repository);
      const { check, outcome, note } = await runOnce(drafted, project, trial);
      const edited = own.changed().filter((path) => !check.reports.includes(path));
      const fault = faultOf(check, outcome, edited);
      if (fault) {
        own.undo();
        notes.push(`Left out \`${check.id}\`, which ${fault}`);
      } else {
        checks.push(check);
        notes.push(...(note ? [note] : []), ...warningsOn(check, outcome, edited));
      }
    }
  } finally {
    whole.undo(checks.flatMap(({ reports }) => reports));
  }
  return { ...draft, checks, notes };
}

/** Runs it, and gives it the reports that it turns out to write. */
async function runOnce(check: Drafted, { cwd, env }: Project, { timeout, signal, say, mask }: Trial) {
  const attempt = ({ run, reports, coverage }: Command) =>
    withScratch((scratch) => {
      say(`Trying ${check.id}: ${mask(run)}`);
      const readReports = reportReader({ cwd, env, mask });
      const context = { cwd, env, isOurs: () => false, signal, say() {}, mask, scratch, readReports };
      const command = { line: run, reports: [reports, coverage ?? []].flat(), failureCodes: check.tool?.failureCodes };
      return runCommand(command, { id: check.id, timeout }, context);
    });
  const started = Date.now();
  const outcome = await attempt(check);
  if (check.role === "test" && !check.tool) return { check: writing(check, await reportsSince(started, cwd)), outcome };
  if (!check.coverage || !check.plain || outcome.supplied?.includes("coverage")) return { check, outcome };
  const plain = check.plain(check.id);
  const note = `Left out the coverage of \`${check.id}\`, so no gate is on it: ${whyOf(outcome)}`;
  return { check: { ...check, ...plain, coverage: undefined }, outcome: await attempt(plain), note };
}

/** Why a check is to be left out, if it is. Failing tests and findings are for the policy to judge. */
function faultOf({ role, tool, kinds, isForTests }: Drafted, outcome: Outcome, edited: string[]): string | undefined {
  if (edited.length > 0 && role !== "test" && !isForTests) return `changes ${firstFew(edited)}. That is undone.`;
  if (outcome.outcome === "pass" || kinds?.includes("tests")) return undefined;
  if (tool && outcome.supplied?.includes(tool.kind) && (role === "test" || outcome.explainable)) return undefined;
  return `does not ${outcome.outcome === "fail" && !tool ? "pass" : "run"} today: ${whyOf(outcome)}`;
}

function warningsOn({ id, role, tool }: Drafted, outcome: Outcome, edited: string[]): string[] {
  const isUnexplained =
    outcome.outcome !== "pass" && role === "test" && tool && !testsIn(outcome.written?.reports).some(isFailing);
  return [
    ...(edited.length > 0
      ? [`\`${id}\` changes ${firstFew(edited)}. Have git ignore that, or each run leaves it behind.`]
      : []),
    ...(isUnexplained ? [`\`${id}\` fails today, though no test does, and so will every run: ${whyOf(outcome)}`] : []),
  ];
}

/** With the line of its output that is likeliest to say why. */
function whyOf({ reason = "", output_tail = "" }: Outcome): string {
  const lines = output_tail
    .split("\n")
    .filter((line) => /\w/.test(line) && !/^(npm|>|\s*ELIFECYCLE|\[WARNING)/.test(line));
  const cause = lines.find((line) => /error|not found|no module|cannot|missing/i.test(line)) ?? lines.at(-1);
  // Its own output then says more than the list of missing reports.
  const hasSaidWhy = output_tail && /exited with [1-9]/.test(reason);
  const ending = hasSaidWhy ? reason.replace(/, and did not write .*/, "") : reason;
  return `${ending}${cause ? ` (${cause.trim().slice(0, 160)})` : ""}.`;
}

/** Those that a runner which we do not know writes by itself. */
async function reportsSince(time: number, cwd: string): Promise<FoundReport[]> {
  const found = await findReports(cwd);
  return found.filter(({ path }) => statSync(join(cwd, path)).mtimeMs >= time);
}
