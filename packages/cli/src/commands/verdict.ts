import { UsageError } from "@evidence/core/internal";
import { pipeline } from "../pipeline/pipeline";
import { defineCommand } from "./command";
import { listeners, terminalFor } from "./console";
import { JUDGING_EXITS } from "./exit-codes";

export default defineCommand<"verdict">({
  args: "[...inputs]",
  summary: "Judge reports or packs against a policy",
  details:
    "Each input is a report, a folder, glob or archive of reports, or a pack. Several packs are judged as their merge.",
  exits: JUDGING_EXITS,
  examples: [
    "evidence verdict reports/ --exit-code 0",
    "evidence verdict checkout.evidence --policy release.policy.yaml",
    "evidence verdict failing-reports/ --history .evidence/history",
    "evidence verdict failing-reports/ --baseline reports/ --report html=report.html",
  ],
  withdraws: true,

  async run({ words, args: inputs, options, mistake }) {
    if (options.lint) {
      if (mistake) throw mistake;
      if (inputs.length === 0) return (await import("./lint")).lint(options.policies?.map(String) ?? [], options);
      throw new UsageError(
        "--lint judges nothing, so it takes no pack or reports",
        "Name each policy with --policy, or use `evidence lint <policy>`.",
      );
    }
    const terminal = terminalFor(["verdict", ...words]);
    return (await pipeline({ command: "verdict", inputs, options: { ...options, ...listeners }, mistake, terminal }))
      .exitCode;
  },
});
