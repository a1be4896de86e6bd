import { UsageError } from "@evidence/core/internal";
import { backtest, policyAt } from "@evidence/golden";
import { defaultFile, POLICY_FILE } from "@evidence/host";
import { readBaseline, requireFinished, runReader } from "../pipeline/inputs/read-run";
import { thisMachine } from "../pipeline/machine";
import { defineCommand } from "./command";
import { listeners, print, printJson } from "./console";
import { backtestView } from "./views/backtest";

export default defineCommand<"backtest">({
  args: "<...runs>",
  summary: "List the past runs whose result a new policy would change",
  details: "Each argument is one past run: a pack, a report or a folder of reports.",
  exits: { 0: "No result changes", 1: "A result changes", 2: "A run could not be judged; the others are still listed" },
  examples: ["evidence backtest checkout.evidence reports --policy golden/stricter.yaml --against golden/release.yaml"],

  async run({ args, options }) {
    if (!options.against) throw new UsageError("`evidence backtest` needs the old policy", "Name it with --against.");
    const [old, next] = [
      policyAt(options.against),
      policyAt(options.policy ?? defaultFile(POLICY_FILE) ?? POLICY_FILE),
    ];
    const machine = thisMachine();
    const baseline = await readBaseline({ ...options, ...listeners }, [old.policy, next.policy], machine);
    requireFinished(baseline);
    const context = { evaluatedAt: options.evaluatedAt ?? new Date().toISOString(), baseline: baseline?.facts };
    const report = await backtest(args, { old, next, context, readRun: runReader(listeners, machine) });
    if (options.json) printJson(report);
    else print(backtestView(report));

    const [error] = report.errors;
    if (error) throw new UsageError(`${error.input} could not be judged`, "Correct it, or leave it out.");
    return report.runs.some(({ flipped }) => flipped) ? 1 : 0;
  },
});
