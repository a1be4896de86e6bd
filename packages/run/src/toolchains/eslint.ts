import { withArgs, withoutFlags, withoutOptions } from "./call";
import { dependsOn, execLine, manifestOf, scriptsOf } from "./npm";
import type { Tool } from "./toolchain";

const CONFIGS = ["eslint.config.*", ".eslintrc*"];
const BUILDS = ["dist/", "build/", "lib/", "out/", "coverage/"];

export const eslint: Tool = {
  id: "eslint",
  kind: "findings",
  docs: { name: "ESLint", report: "JSON" },
  program: /eslint/,
  failureCodes: [1],

  usual(project) {
    const isSetUp = project.named(...CONFIGS).length > 0 && dependsOn(project, "eslint");
    if (!isSetUp) return undefined;
    // A script under another name knows which files are meant.
    const scripts = [...scriptsOf(project).values()].filter((text) => /(^|\s)eslint /.test(text));
    const script = scripts.find((text) => /^eslint [^&|;$]*$/.test(text));
    if (!script && scripts.length > 0) return undefined;
    return execLine(project, script ?? "eslint .");
  },

  ask(given, { project, folder }) {
    const report = `${folder}/eslint.json`;
    // A cache would be left in the project.
    const call = withoutOptions(
      withoutFlags(given, "--fix", "--cache"),
      ...["--format", "-f", "--output-file", "-o", "--fix-type"],
    );
    // ESLint does not read .gitignore, and the findings in a stale build would be new against every baseline.
    const builds = project.ignored(BUILDS).filter((build) => !call.args.some((arg) => `${arg}/`.startsWith(build)));
    const ignored = [".evidence/", ...builds].map((path) => `--ignore-pattern=${path}`);
    return {
      call: withArgs(call, ...ignored, "--format=json", `--output-file=${report}`),
      reports: [report],
    };
  },

  settings: (project) => [
    ...CONFIGS,
    ".eslintignore",
    "eslint-suppressions.json",
    ...(manifestOf(project).eslintConfig ? [{ files: "package.json", keys: ["eslintConfig", "eslintIgnore"] }] : []),
  ],
};
