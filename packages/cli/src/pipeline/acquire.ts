// Step 4. The evidence: what the user named, or what the checks give in a tree.
import type { Tree } from "@evidence/host";
import { Carrying } from "./components/carrying";
import { acquireInputs } from "./inputs/acquire-inputs";
import { asksForPage } from "./outputs/outputs";
import type { Plan } from "./plan";
import type { Resolved } from "./resolve";
import type { Acquired } from "./seal";

/** It may be called again, for another pass or another tree. */
export async function acquire(plan: Plan, resolved: Resolved, tree: Tree): Promise<Acquired> {
  const { inputs, options, keepOutput } = plan;
  const { checks, monorepo } = resolved;
  const carrying = monorepo && new Carrying(plan, { ...resolved, ...monorepo });
  const isKept = keepOutput || asksForPage(options) || options.pack !== undefined;
  const acquired = checks
    ? await (await import("./checks/acquire-checks")).acquireChecks(plan, resolved, checks, tree, carrying)
    : await acquireInputs(
        inputs,
        { ...options, keepOutput: isKept, components: monorepo?.components },
        { ...plan, ...tree },
      );
  return { ...acquired, complete: carrying?.complete };
}
