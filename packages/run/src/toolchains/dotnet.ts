import { hasFlag, withArgs, withoutOptions, word } from "./call";
import { literal, methodsOf } from "./filter";
import type { Project } from "./project";
import type { Tool, Toolchain } from "./toolchain";

const SOLUTION = /\.slnx?$/;
const PROJECT = /\.(cs|fs|vb)proj$/;

/** The solution that is nearest to the top, or else a project of tests, or else any. */
function entryOf(project: Project): string | undefined {
  const files = project.files().toSorted((a, b) => a.split("/").length - b.split("/").length);
  const [solutions, projects] = [SOLUTION, PROJECT].map((kind) => files.filter((path) => kind.test(path)));
  // One that is deep in another language's project is a fixture or a binding.
  const near = [...(solutions ?? []), ...(projects ?? []).filter((path) => /test/i.test(path)), ...(projects ?? [])];
  return near.find(
    (path) => path.split("/").length <= (project.has("package.json", "Cargo.toml", "go.mod", "pyproject.toml") ? 1 : 3),
  );
}

const usesTestingPlatform = (project: Project) => project.text("global.json").includes("Microsoft.Testing.Platform");

const dotnetTest: Tool = {
  id: "dotnet-test",
  kind: "tests",
  docs: {
    name: "`dotnet test`",
    report: "TRX",
    coverage: "With `coverlet.collector` (only checked against its docs)",
    notes:
      "Tried with the SDK's runner and an adapter of our own, not with xUnit.net, NUnit or MSTest. Microsoft.Testing.Platform, chosen in `global.json`, is only checked against its docs, and needs `Microsoft.Testing.Extensions.TrxReport`",
  },
  program: /dotnet test/,

  usual(project) {
    const entry = entryOf(project) ?? "";
    const flag = usesTestingPlatform(project) ? `--${SOLUTION.test(entry) ? "solution" : "project"} ` : "";
    return `dotnet test ${flag}${word(entry)}`;
  },

  ask(given, { project, folder, coverage, typed }) {
    const packages = project.text(
      ...project.files().filter((path) => PROJECT.test(path) || /\.(props|targets)$/.test(path)),
    );
    const platform = usesTestingPlatform(project) ? TESTING_PLATFORM : VSTEST;
    const call = withArgs(
      withoutOptions(given, "--results-directory"),
      ...(typed && /\btrx\b/.test(String(given.args)) ? [] : platform.trx),
      "--results-directory",
      word(folder),
    );
    const asked = { call, reports: [`${folder}/*.trx`] };
    if (!coverage) return asked;
    if (!platform.comesWith.test(packages)) {
      const tests = project.files().find((path) => PROJECT.test(path) && /test/i.test(path)) ?? "<test project>";
      return {
        ...asked,
        missing: { name: platform.package, install: `dotnet add ${word(tests)} package ${platform.package}` },
      };
    }
    const flags = hasFlag(call.args, "--collect", "--coverage") ? [] : platform.coverage;
    return { ...asked, call: withArgs(call, ...flags), coverage: `${folder}/${platform.report}` };
  },

  quick: (call) => ({ ...call, args: call.args.filter((arg) => !VSTEST.coverage.includes(arg)) }),

  only(call, { project, tests }) {
    // On the testing platform, each framework has a filter of its own.
    const methods = usesTestingPlatform(project) ? undefined : methodsOf(tests);
    const names = methods?.map(({ type, method }) => `FullyQualifiedName~${type}.${method ?? ""}`);
    return names && withArgs(withoutOptions(call, "--filter"), "--filter", literal([...new Set(names)].join("|")));
  },

  protect: () => ["**/*.runsettings", "**/{xunit.runner,testconfig}.json"],
};

const VSTEST = {
  trx: ["--logger", "trx"],
  package: "coverlet.collector",
  comesWith: /coverlet\.collector/i,
  coverage: ['--collect:"XPlat Code Coverage"'],
  // Deeper down, the TRX logger keeps a copy.
  report: "*/coverage.cobertura.xml",
};

const TESTING_PLATFORM = {
  trx: ["--report-trx"],
  package: "Microsoft.Testing.Extensions.CodeCoverage",
  comesWith: /Microsoft\.Testing\.Extensions\.CodeCoverage|"(MSTest(\.Sdk\b[^"]*)?|TUnit)"/i,
  coverage: ["--coverage", "--coverage-output-format", "cobertura"],
  report: "*.cobertura.xml",
};

export const dotnet: Toolchain = {
  isUsed: (project) => entryOf(project) !== undefined,
  tools: [dotnetTest],
  // `dotnet test` exits with 1 for a project that does not build too, which a known failure would then explain.
  scripts: (project) => [{ id: "build", role: "build", line: `dotnet build ${word(entryOf(project) ?? "")}` }],
  tests: ["**/{test,tests,*.Test,*Tests}/**"],
  extensions: ["cs", "fs", "vb"],
  testDetection: ['\\b(StartsWith|Contains)\\("(xunit|nunit|testhost)'],
  suppressions: [
    "#(pragma\\s+warning\\s+disable|nullable\\s+disable|nowarn|Disable\\s+Warning)",
    "[\\[<:,]\\s*([\\w.]+\\.)?(SuppressMessage|ExcludeFromCodeCoverage)",
  ],
};
