import { clip, UsageError } from "@evidence/core/internal";
import { type Duration, execute, interruptible } from "@evidence/host";
import type { Model } from "./demands";
import { comment, type Term } from "./smt";

/** What a solver printed, and how it ended if that was not well. */
export type Solver = (script: string) => Promise<{ output: string; fault?: string }>;

export const z3 =
  (timeout: Duration): Solver =>
  async (input) => {
    const chunks: Buffer[] = [];
    const onOutput = (chunk: Buffer) => chunks.push(chunk);
    const { exitCode, isMissing, description } = await interruptible((signal) =>
      execute(["z3", "-in"], { cwd: ".", env: process.env, timeout, signal, input, onOutput }),
    );
    if (isMissing) {
      throw new UsageError(
        "`evidence compare` needs the z3 solver, which is not on the PATH",
        "Install it: `apt-get install z3`, `brew install z3` or `conda install -c conda-forge z3`.",
      );
    }
    return { output: Buffer.concat(chunks).toString(), fault: exitCode === 0 ? undefined : description };
  };

/** z3's default arithmetic can search for ever among the whole numbers of quite small problems. */
const SIMPLEX = "(set-option :smt.arith.solver 2)";

export class SolverError extends Error {}

export interface Question {
  title: string;
  /** Can a run that passes the new policy meet it? */
  condition: Term;
  /** Whose values in that run are wanted. Only for a question that is known to have one. */
  terms?: Term[];
}

export function scriptOf({ run, newPasses }: Model, questions: readonly Question[]): string {
  const asked = questions.flatMap(({ title, condition, terms = [] }) => [
    comment(title),
    `(push) (assert ${condition}) (check-sat)`,
    ...terms.map((term) => `(eval ${term} :completion true)`),
    "(pop)",
  ]);
  return `${[SIMPLEX, ...run.shared.problem.lines, `(assert ${newPasses})`, ...asked].join("\n")}\n`;
}

/** Each answer, followed by the values that its question wants. Throws a `SolverError` unless there are just those. */
export async function ask(model: Model, questions: readonly Question[], solver: Solver): Promise<string[]> {
  const { output, fault } = await solver(scriptOf(model, questions));
  const count = questions.length + questions.flatMap(({ terms = [] }) => terms).length;
  const lines = output.split(/\r?\n/).filter(Boolean);
  // z3 goes on after an error, and answers what is left of the problem.
  const error = lines.find((line) => line.includes("(error"));
  if (error) throw new SolverError(`z3 reported ${clip(error, 200)}`);
  if (fault) throw new SolverError(`z3 ${fault}`);
  if (lines.length !== count) throw new SolverError(`z3 gave ${lines.length} answers to ${count} questions`);
  return lines;
}
