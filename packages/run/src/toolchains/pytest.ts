import { type Call, hasFlag, lineOf, programName, withArgs, withoutOptions, word } from "./call";
import { withTargets } from "./filter";
import { isAtLeast, type Project } from "./project";
import type { Asked, NamedTest, Request, Tool } from "./toolchain";
import { commandFor, installFor, MANIFESTS } from "./venv";

const CONFIGS = [...MANIFESTS, "pytest.ini", ".pytest.ini", "pytest.toml", ".coveragerc"];

export const pytest: Tool = {
  id: "pytest",
  kind: "tests",
  docs: {
    name: "pytest",
    report: "JUnit XML",
    coverage: "With pytest-cov",
    notes:
      "Found through uv, Poetry, PDM or Pipenv by their lock files (the last three were not tried), else in `.venv`, `venv` or on the path. The commands of tox and make are not read. A `src/` layout need not be installed",
  },
  program: /py\.?test/,

  usual(project) {
    const isNamed = /pytest/.test(project.text(...CONFIGS, ...project.named("requirements*.txt")));
    const isUsed = isNamed || project.matches("**/{test_*,*_test,conftest}.py");
    return isUsed ? withSource(project, commandFor(project, "pytest")) : undefined;
  },

  ask(given, request) {
    const { folder, typed } = request;
    const own = given.args.join(" ").match(/--junit-?xml[= ](\S+)/)?.[1];
    const report = (typed && own) || `${folder}/pytest.xml`;
    if (report === own) return withCoverage({ call: given, reports: [report] }, request);
    // That family has each test's file and line.
    let call = withArgs(
      withoutOptions(given, "--junitxml", "--junit-xml"),
      word(`--junitxml=${report}`),
      "--override-ini=junit_family=xunit1",
    );
    // A known failure must not hide the tests after it.
    if (!typed) call = { ...withArgs(call, "--maxfail=0"), env: [...call.env, "PYTHONDONTWRITEBYTECODE=1"] };
    return withCoverage({ call, reports: [report] }, request);
  },

  quick(given, { project, stopsEarly }) {
    const call = stopsEarly ? withArgs(given, "--maxfail=1") : given;
    return withCoverage({ call, reports: [] }, { project, folder: "", coverage: false }).call;
  },

  only(given, { project, tests }) {
    const ids = tests.flatMap((test) => nodeIdOf(test, project) ?? []);
    if (ids.length < tests.length) return undefined;
    const call = withTargets(given, ids, project);
    return isCovered(call, project) ? withArgs(call, "--cov-fail-under=0") : call;
  },

  stopsEarly: (_call, _project, output) => /stopping after \d+ failures|Interrupted: Test failed/.test(output),

  protect: () => [
    "**/{pytest,.pytest}.{ini,toml}",
    ".coveragerc",
    { files: "pyproject.toml", keys: ["tool.pytest", "tool.coverage"] },
  ],
};

/** Its class is given after its file's path, all with dots. The report's own file may be a base class's. */
function nodeIdOf({ suite, name }: NamedTest, project: Project): string | undefined {
  const parts = suite.split(".");
  const fileAt = (end: number) => `./${parts.slice(0, end + 1).join("/")}.py`;
  const end = parts.findLastIndex((_, at) => project.has(fileAt(at)));
  return end < 0 ? undefined : [fileAt(end), ...parts.slice(end + 1), name].join("::");
}

const isCovered = ({ args }: Call, project: Project): boolean =>
  hasFlag(args, "--cov") || /^\s*addopts\s*=([^\n]|\n[ \t"'])*--cov\b(?!-)/m.test(project.text(...CONFIGS));

/** A package under src/ is then the work tree's, whether it is installed from there, from elsewhere or not at all. */
function withSource(project: Project, command: string): string {
  if (!project.matches("src/**/*.py") || project.has("src/__init__.py") || / run /.test(command)) return command;
  return lineOf({ env: ["PYTHONPATH=src"], launcher: [], program: [command], args: [] });
}

function withCoverage(asked: Asked, { project, folder, coverage, typed }: Request): Asked {
  const { call } = asked;
  // Two tools cannot measure at once.
  if (call.launcher.some((word) => programName(word) === "coverage")) return asked;
  const config = project.text(...CONFIGS);
  const isMeasured = isCovered(call, project);
  if (!coverage) return isMeasured ? { ...asked, call: withArgs(call, "--no-cov") } : asked;
  if (hasFlag(call.args, "--no-cov")) return asked;
  const version = pluginVersion(project, call);
  const install = installFor([...call.launcher, ...call.program], "pytest-cov");
  if (!version) return { ...asked, missing: { name: "pytest-cov", install } };

  // Its JSON has each file's whole path, where XML leaves the reader to choose among several folders.
  const format = isAtLeast(version, "4.1") ? "json" : "xml";
  const report = `${folder}/coverage.${format}`;
  const flag = word(`--cov-report=${format}:${report}`);
  if (typed && isMeasured) {
    const shown = /--cov-report/.test(config + call.args) ? [] : ["--cov-report=term"];
    return { ...asked, call: withArgs(call, ...shown, flag), coverage: report };
  }
  const settings = config.split(/^\[/m).find((section) => /^(tool\.)?(coverage[.:])?run\]/.test(section)) ?? "";
  const namesSource = /^\s*(source|source_pkgs|include)\s*=/m.test(settings);
  const source = namesSource ? "--cov" : `--cov=${project.matches("src/**/*.py") ? "src" : "."}`;
  // The policy judges coverage. A threshold would fail the check.
  const measured = withArgs(call, ...(isMeasured ? [] : [source]), flag, "--cov-fail-under=0");
  const env = [...call.env, `COVERAGE_FILE=${word(`${folder}/.coverage`)}`];
  return { ...asked, call: { ...measured, env }, coverage: report };
}

function pluginVersion(project: Project, call: Call): string | undefined {
  const env = [...call.env, "PYTHONDONTWRITEBYTECODE=1"];
  return project
    .output(lineOf({ ...call, env, args: ["-VV", "--noconftest"] }))
    ?.match(/pytest[-_]cov-(\d[\d.]*)/)?.[1];
}
