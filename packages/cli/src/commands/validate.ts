import { printableLocation, validateAt } from "@evidence/core/node/internal";
import { loadConfig, resolveProfile } from "../api/config";
import { restorePack } from "../pipeline/seal";
import { defineCommand } from "./command";
import { listeners, print, printJson } from "./console";
import { validationView } from "./views/validation";

export default defineCommand<"validate">({
  args: "<pack>",
  summary: "Check that a pack, live, sealed or at a URL, keeps to the format",
  exits: { 0: "It is valid, though there may be warnings", 1: "It is not valid" },
  examples: ["evidence validate nightly.evidence", "evidence validate nightly.evidence --profile L1 --json"],
  async run({ args: [pack = ""], options }) {
    const profile = resolveProfile(options.profile, await loadConfig(options.config));
    await restorePack(pack, listeners.onWarning);
    const report = await validateAt(pack, profile, (done, total) => listeners.onProgress("reading", done, total));
    if (options.json) printJson(report);
    else print(validationView(printableLocation(pack), report));
    return report.valid ? 0 : 1;
  },
});
