import { withArgs, withoutFlags, withoutOptions } from "./call";
import { execLine, versionOf } from "./npm";
import { isAtLeast } from "./project";
import type { Tool } from "./toolchain";

const CONFIGS = ["biome.json", "biome.jsonc"];
const EDITS = ["--write", "--fix", "--unsafe", "--apply", "--apply-unsafe", "--staged", "--changed"];

export const biome: Tool = {
  id: "biome",
  kind: "findings",
  docs: {
    name: "Biome",
    report: "SARIF; before 2.4, Code Quality",
    notes:
      "1.9 or later. Biome 1 cannot be told to skip `.evidence/`, so its check leaves JSON formatting out; add the folder to `files.ignore` for your own runs",
  },
  program: /biome (check|lint|ci)/,
  failureCodes: [1],
  usual: (project) => (project.has(...CONFIGS) ? execLine(project, "biome lint .") : undefined),

  ask(given, { project, folder }) {
    const plain = withoutOptions(withoutFlags(given, ...EDITS), "--reporter", "--reporter-file", "--max-diagnostics");
    const call = withArgs(plain, "--max-diagnostics=none");
    const version = versionOf(project, "@biomejs/biome") ?? "2.4";
    if (isAtLeast(version, "2.4")) {
      const report = `${folder}/biome.sarif`;
      return { call: withArgs(call, "--reporter=sarif", `--reporter-file=${report}`), reports: [report] };
    }
    const report = `${folder}/code-quality.json`;
    // Biome 1 reads no settings but the project's, so it would format the reports.
    const isFirst = !isAtLeast(version, "2") && call.program.at(-1) !== "lint";
    const flags = ["--reporter=gitlab", ...(isFirst ? ["--json-formatter-enabled=false"] : [])];
    return { call: { ...withArgs(call, ...flags), output: `> ${report}` }, reports: [report] };
  },

  settings: () => CONFIGS,
};
