// The one way from a request to its result, for `verdict`, `run`, `metrics` and the library.
import { type MetricRow, measureMetrics } from "@evidence/core/internal";
import { acquire } from "./acquire";
import { contextFor, examine } from "./examine";
import { requireFinished } from "./inputs/read-run";
import { publishComment } from "./outputs/publish-comment";
import { publishOutputs } from "./outputs/publish-outputs";
import { inPasses, type Outcome } from "./passes";
import { type Plan, planFor, type Request } from "./plan";
import { publish } from "./publish";
import { resolve } from "./resolve";
import { seal } from "./seal";
import { withdraw } from "./withdraw";

export async function pipeline(request: Request): Promise<Outcome> {
  const plan = await planFor(request);
  let published: Outcome | undefined;
  try {
    await withdraw(plan);
    const resolved = await resolve(plan);
    const outcome = await inPasses(plan, resolved, async (to, objectionTo) => {
      const acquired = await acquire(plan, resolved, plan.tree);
      let judged = await examine(plan, resolved, await seal(plan, resolved, acquired, to.pack));
      // In the pack, an objection to a fixer's work fails every later verdict too.
      const objection = objectionTo?.(judged);
      if (objection) judged = await examine(plan, resolved, await seal(plan, resolved, acquired, to.pack, [objection]));
      return publish(plan, resolved, judged, to);
    });
    await publishOutputs(plan, resolved, outcome.last);
    published = outcome;
    return outcome;
  } finally {
    await cleanUp(plan);
    await publishComment(plan, published?.last);
  }
}

/** The same steps, as far as the run's metrics. `preamble` says what was read. */
export async function measure(request: Request): Promise<{ rows: MetricRow[]; preamble: string[] }> {
  const plan = await planFor(request);
  try {
    const resolved = await resolve(plan);
    requireFinished(resolved.baseline);
    const run = await seal(plan, resolved, await acquire(plan, resolved, plan.tree));
    const { context } = await contextFor(plan, resolved, run);
    return { rows: measureMetrics(run.facts, context, run.name), preamble: run.preamble };
  } finally {
    await cleanUp(plan);
  }
}

async function cleanUp({ cleanUps }: Plan): Promise<void> {
  for (const undo of cleanUps.toReversed()) await undo();
}
