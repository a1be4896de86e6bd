import { UsageError } from "@evidence/core/internal";
import { verifyTiers } from "../api/ladder";
import { verifyFile } from "../api/verify";
import { valuesFor } from "../options/options";
import { defineCommand } from "./command";
import { listeners, print, printJson } from "./console";
import { ladderView, verificationView } from "./views/verification";

export default defineCommand<"verify">({
  args: "<...files>",
  summary: "Check that a verdict, trace or receipt is authentic",
  details: "It takes one file, or with --ladder the receipts of every tier.",
  exits: {
    0: "It is authentic, and a pass",
    1: "It is authentic, but failed, errored, needs review or rests on an override",
    3: "It is not authentic, or a tier has no authentic receipt for the commit",
  },
  examples: [
    "evidence verify release.verdict.json --pack checkout.evidence --policy release.policy.yaml",
    "evidence verify release.receipt.json --key ci.pub --policy release.policy.yaml --head HEAD",
    "evidence verify unit.receipt.json staging.receipt.json --ladder ladder.yaml --head HEAD",
  ],

  async run({ args, options }) {
    if (options.ladder !== undefined) {
      const [misplaced] = valuesFor("verify", options).find(([{ uses }]) => !uses.includes("ladder")) ?? [];
      const hint = "The ladder names each tier's policy and key. For more, verify that receipt by itself.";
      if (misplaced) throw new UsageError(`--${misplaced.flag} does not apply to --ladder`, hint);
      const ladder = await verifyTiers(args, options);
      if (options.json) printJson(ladder);
      else print(ladderView(ladder));
      return ladder.exit_code;
    }
    const [path = "", another] = args;
    if (another !== undefined)
      throw new UsageError(`unexpected argument \`${another}\``, "Verify one file at a time, or add --ladder <file>.");
    const verification = await verifyFile(path, { ...options, ...listeners });
    if (options.json) printJson(verification);
    else print(verificationView(path, verification));
    return verification.exit_code;
  },
});
