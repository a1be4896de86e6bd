// Step 7, for each pass: the run goes into the history, and its verdicts, traces and receipts into their folder.
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { once, traceOf, traceText, UsageError, type Verdict, verdictFileName } from "@evidence/core/internal";
import { writeFileAtomic } from "@evidence/core/node/internal";
import type { Judged } from "./examine";
import { maskFacts } from "./outputs/secrets";
import type { Plan } from "./plan";
import type { Resolved } from "./resolve";
import { refuseInsidePack } from "./withdraw";

/** Where one pass writes. */
export interface Destination {
  directory: string | undefined;
  pack: string | undefined;
  /** The folder of the pass before, whose receipts these follow. */
  previous?: string;
}

export interface Published extends Judged {
  /** The paths of its pack and its results. */
  written: string[];
}

export async function publish(plan: Plan, resolved: Resolved, run: Judged, to: Destination): Promise<Published> {
  const { options, ledger } = plan;
  const { history, receipts, checkout } = resolved;
  if (options.signal?.aborted && to.pack) rmSync(to.pack);
  options.signal?.throwIfAborted();
  const state = once(() => checkout.state());
  const bindings = await receipts?.bindings(run, await state(), resolved);
  const recorded =
    options.record && history
      ? await history.record(maskFacts(run.facts, plan.mask), await state(), resolved.baselines.digest)
      : [];

  const written = to.pack === undefined ? [] : [to.pack];
  const { directory, previous } = to;
  if (directory !== undefined)
    for (const judgement of run.judgements) {
      const { verdict } = judgement;
      const events = options.trace || receipts ? traceOf(judgement) : [];
      const receipt = `${verdict.policy.id}.receipt.json`;
      const files = new Map<string, string>();
      if (options.trace) files.set(`${verdict.policy.id}.trace.jsonl`, traceText(events));
      if (receipts && bindings)
        files.set(receipt, await receipts.signer.sign(verdict, events, bindings, previous && join(previous, receipt)));
      // The verdict goes last, so that none stands without the proof that was asked for.
      files.set(verdictFileName(verdict), verdictText(verdict));
      for (const [name, text] of files) {
        written.push(join(directory, name));
        await writeFileAtomic(join(directory, name), text);
      }
    }
  for (const path of written) {
    // The latest pass of a loop is the command's result too.
    const copy =
      plan.directory === undefined || directory === plan.directory ? path : join(plan.directory, basename(path));
    if (copy !== path) await writeFileAtomic(copy, readFileSync(path));
    ledger.wrote(copy);
  }
  return { ...run, written, preamble: [...run.preamble, ...recorded] };
}

const verdictText = (verdict: Verdict) => `${JSON.stringify(verdict, null, 2)}\n`;

/** Writes each as `<policy id>.verdict.json` in `directory`, atomically. Resolves to the paths. */
export async function writeVerdicts(verdicts: readonly Verdict[], directory: string): Promise<string[]> {
  refuseInsidePack(directory);
  const paths: string[] = [];
  for (const verdict of verdicts) {
    const name = verdictFileName(verdict);
    if (basename(name) !== name) throw new UsageError(`\`${verdict.policy.id}\` is not a policy id`);
    paths.push(join(directory, name));
    await writeFileAtomic(join(directory, name), verdictText(verdict));
  }
  return paths;
}
