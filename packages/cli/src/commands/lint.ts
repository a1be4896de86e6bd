import { defineCommand, JSON_FLAG } from "../command";
import { lintFiles } from "../lint-files";

export default defineCommand({
  args: "[...policies]",
  summary: "List every problem in policies, a catalog, or a *.checks.yaml file",
  flags: {
    catalog: { value: "file", help: "The catalog that `metrics.*` and `requires` are checked against" },
    ...JSON_FLAG,
  },
  examples: ["evidence lint release.policy.yaml"],
  run: async ({ args, flags }) => lintFiles(args, flags),
});
