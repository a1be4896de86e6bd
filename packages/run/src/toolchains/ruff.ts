import { withArgs, withoutFlags, withoutOptions } from "./call";
import type { Tool } from "./toolchain";
import { commandFor } from "./venv";

const CONFIGS = ["ruff.toml", ".ruff.toml"];

export const ruff: Tool = {
  id: "ruff",
  kind: "findings",
  docs: {
    name: "Ruff",
    report: "SARIF",
    notes: "`init` adds `ruff format --check` and mypy, if the project is set up for them",
  },
  program: /ruff check/,
  failureCodes: [1],

  usual(project) {
    const isNamed = /\bruff\b/.test(
      project.text("pyproject.toml", ".pre-commit-config.yaml", ...project.named("requirements*.txt")),
    );
    return isNamed || project.has(...CONFIGS) ? `${commandFor(project, "ruff")} check` : undefined;
  },

  ask(given, { folder }) {
    const report = `${folder}/ruff.sarif`;
    const call = withoutOptions(withoutFlags(given, "--fix", "--watch"), "--output-format", "--output-file", "-o");
    // The project's settings may say `fix = true`.
    return { call: withArgs(call, "--no-fix", "--output-format=sarif", `--output-file=${report}`), reports: [report] };
  },

  settings: (project) => [
    ...CONFIGS,
    ...(project.has(...CONFIGS) ? [] : [{ files: "pyproject.toml", keys: ["tool.ruff"] }]),
  ],
};
