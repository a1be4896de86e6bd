import { maskStrings, UsageError } from "@evidence/core/internal";
import { openSuites, runSuites } from "@evidence/golden";
import { runReader } from "../pipeline/inputs/read-run";
import { Ledger } from "../pipeline/ledger";
import { thisMachine } from "../pipeline/machine";
import { type Output, parseOutputs, saveOutput } from "../pipeline/outputs/outputs";
import { defineCommand } from "./command";
import { listeners, print, printJson } from "./console";
import { goldenView } from "./views/golden";
import { goldenJunit } from "./views/golden-junit";

export default defineCommand<"test">({
  args: "[...files]",
  summary: "Check that a policy, or a judge, still decides its golden cases as expected",
  details: "Each file is a golden set; by default every *.golden.yaml here.",
  exits: {
    0: "Every case got what it expects",
    1: "A case did not, or could not run, or --require-coverage found a gap",
  },
  examples: [
    "evidence test golden/release.golden.yaml --require-coverage",
    "evidence test golden/release.golden.yaml --policy golden/stricter.yaml",
    "evidence test golden/review.golden.yaml --live",
  ],

  async run({ args, options }) {
    const outputs = junitOutputs(options);
    const suites = openSuites(args, options);
    const machine = thisMachine();
    const { repository, mask } = machine;
    const ledger = new Ledger(repository);
    for (const { file } of outputs) if (file) ledger.add("output", [file]);
    for (const { set, policy } of suites) ledger.add("rules", [set.source, ...(policy ? [policy.source] : [])]);
    ledger.refuseClashes();
    const readRun = runReader(listeners, machine);
    const { live, update, requireCoverage = false } = options;
    const report = await runSuites(suites, { live, update, requireCoverage, readRun });
    if (options.json) printJson(report);
    else if (outputs.every(({ file }) => file)) print(goldenView(report, requireCoverage));
    for (const { file } of outputs) {
      if (file) await saveOutput(file, goldenJunit(maskStrings(report, mask), requireCoverage));
      else print(goldenJunit(report, requireCoverage));
    }
    return report.ok ? 0 : 1;
  },
});

function junitOutputs({ report, json }: { report?: string[]; json?: boolean }): Output[] {
  const other = report?.find((value) => !/^junit(=|$)/.test(value));
  if (other) throw new UsageError(`\`evidence test\` cannot write --report ${other}`, "Write --report junit=<file>.");
  return parseOutputs({ report, json });
}
