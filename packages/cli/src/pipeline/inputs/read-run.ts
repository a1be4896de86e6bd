// For a run that is only read: a baseline, or one that is replayed or tested.
import {
  type Change,
  type PackFacts,
  type Policy,
  requireUsable,
  UsageError,
  whyUnfinished,
} from "@evidence/core/internal";
import { rootOf } from "@evidence/host";
import { pick } from "../../options/options";
import { Components } from "../components/components";
import type { Machine } from "../machine";
import { type Run, type Sealing, seal } from "../seal";
import { acquireInputs, packsAmong, type ReadOptions } from "./acquire-inputs";

export async function readRun(
  inputs: readonly string[],
  options: ReadOptions,
  policies: readonly Policy[],
  machine: Machine,
  change: () => Promise<Change | undefined> = async () => undefined,
): Promise<Run> {
  const sealing: Sealing = { options, policies: { valid: policies }, mask: machine.mask, cleanUps: [] };
  const components = Components.of(policies, machine.cwd, rootOf({ ...options, ...machine }));
  try {
    const acquired = await acquireInputs(inputs, { ...options, components }, machine);
    return await seal(sealing, { change }, { ...acquired, complete: components?.withoutCarrying(null) });
  } finally {
    for (const cleanUp of sealing.cleanUps) await cleanUp();
  }
}

/** For `test` and `backtest`, which read many. */
export function runReader(options: ReadOptions, machine: Machine) {
  return async (inputs: readonly string[], policies: readonly Policy[]): Promise<PackFacts> =>
    (await readRun(inputs, options, policies, machine)).facts;
}

/** @param mayBeUnusable for a caller that first checks that it is the right one. */
export async function readBaseline(
  options: ReadOptions,
  policies: readonly Policy[],
  machine: Machine,
  mayBeUnusable = false,
): Promise<Run | undefined> {
  const { baseline, onWarning, onProgress } = options;
  if (baseline === undefined) return undefined;
  const reading = (await packsAmong(baseline)).length > 0 ? { onWarning, onProgress } : pick("baseline", options);
  const run = await readRun(baseline, reading, policies, machine);
  if (!mayBeUnusable) requireUsable(run.facts, `the baseline ${run.name}`);
  return run;
}

/** A baseline that did not finish may lack tests, whose loss could then not be seen. */
export function requireFinished(baseline: Run | undefined): void {
  const why = baseline && whyUnfinished(baseline.facts);
  if (why)
    throw new UsageError(`the baseline ${baseline.name} cannot be used: ${why}`, "Give a run that went to its end.");
}
