import { lineOf, withArgs, withoutFlags, withoutOptions } from "./call";
import { wholePath } from "./helper";
import type { Project } from "./project";
import type { Tool } from "./toolchain";

const CONFIG = ".golangci.*";

/** A module of a workspace may have the top's. */
function configOf(project: Project): string | undefined {
  const owner = [project, project.top].find((one) => one.named(CONFIG).length > 0);
  return owner?.text(...owner.named(CONFIG));
}

export const golangciLint: Tool = {
  id: "golangci-lint",
  kind: "findings",
  docs: {
    name: "golangci-lint",
    report: "SARIF",
    notes: "Versions 1 and 2, if the project has settings for it. Its limits on findings are lifted",
  },
  program: /(go tool )?golangci-lint run/,
  failureCodes: [1],

  usual(project) {
    if (!configOf(project)) return undefined;
    const isGoTool = /^(tool|\t) ?\S+\/cmd\/golangci-lint$/m.test(project.text("go.mod"));
    return `${isGoTool ? "go tool " : ""}golangci-lint run`;
  },

  ask(given, { project, folder }) {
    const report = `${folder}/golangci-lint.sarif`;
    // A build from source does not know its version, but its help has its flags.
    const help = project.output(lineOf({ ...given, args: ["--help"] }));
    const isFirstVersion = help?.includes("--out-format") ?? !/^\W*version\W+2/m.test(configOf(project) ?? "");
    const call = withArgs(
      withoutOptions(withoutFlags(given, "--fix"), "--out-format"),
      ...(isFirstVersion
        ? [`--out-format=line-number,sarif:${report}`]
        : ["--output.text.path=stdout", `--output.sarif.path=${report}`]),
      "--fix=false",
      // Under a limit, mending one finding would bring another to light, and a new one could hide.
      "--max-issues-per-linter=0",
      "--max-same-issues=0",
      "--allow-parallel-runners",
    );
    // A shared cache gives the paths of whichever copy of the project it saw first.
    const env = [...call.env, `GOLANGCI_LINT_CACHE=${wholePath(`${folder}/cache`)}`];
    return { call: { ...call, env }, reports: [report] };
  },

  settings: () => [CONFIG],
};
