import { plural, printable, UsageError } from "@evidence/core/internal";
import { importAs } from "../api/import";
import { whatWasRead } from "../pipeline/outputs/what-was-read";
import { defineCommand } from "./command";
import { listeners, print, printJson } from "./console";

export default defineCommand<"import">({
  args: "<...reports>",
  summary: "Turn test, coverage and SARIF reports into a sealed pack",
  details: "Each argument is a report, or a folder, glob or archive of reports.",
  examples: [
    "evidence import reports/ -o run.evidence",
    "evidence import 'reports/*.xml' --title Nightly -o run.evidence",
  ],
  withdraws: true,

  async run({ args, options, mistake }) {
    const { out } = options;
    if (!out) throw mistake ?? new UsageError("`evidence import` needs a pack to write", "Add -o run.evidence.");
    const imported = await importAs(args, { options: { ...options, ...listeners }, mistake });
    const { tests = 0, ...byStatus } = imported.totals ?? {};
    const counts = Object.entries(byStatus).map(([status, count]) => `${count} ${status}`);
    const wrote = `Wrote ${out}: ${plural(tests, "test")} (${counts.join(", ")})`;
    if (options.json) printJson(imported);
    else print(printable([...whatWasRead(imported), wrote].join("\n")));
    return 0;
  },
});
