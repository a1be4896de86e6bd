import { UsageError } from "@evidence/core/internal";
import { comparePolicies, policyAt, problemText, z3 } from "@evidence/golden";
import { SOLVER_TIMEOUT } from "../options/table";
import { defineCommand } from "./command";
import { print, printJson } from "./console";
import { comparisonView } from "./views/comparison";

const EXIT_CODES = { proven: 0, looser: 1, unknown: 3 };

export default defineCommand<"compare">({
  args: "<old> <new>",
  summary: "Prove that a new policy is at least as strict as the old, or show a run that gets past it",
  details: "Both arguments are policy files. It needs the solver z3 on the path.",
  exits: {
    0: "The new policy is proven to be at least as strict",
    1: "It is looser",
    3: "Unknown: a gate could not be modelled, or the solver gave no answer",
  },
  examples: ["evidence compare golden/release.yaml golden/stricter.yaml"],

  async run({ args: [oldPath = "", newPath = ""], options }) {
    if (options.smt && options.json) throw new UsageError("--smt cannot go with --json", "Give one of them.");
    const [old, next, today] = [policyAt(oldPath), policyAt(newPath), new Date().toISOString().slice(0, 10)];
    if (options.smt) {
      print(problemText(old.policy, next.policy, today));
      return 0;
    }
    const solver = z3(options.timeout ?? SOLVER_TIMEOUT);
    const comparison = await comparePolicies(old, next, { solver, today });
    if (options.json) printJson(comparison);
    else print(comparisonView(comparison));
    return EXIT_CODES[comparison.result];
  },
});
