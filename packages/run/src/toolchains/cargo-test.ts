import { type Call, hasFlag, lineOf, withArgs, withArgsAfterDashes, withoutFlags, withoutOptions, word } from "./call";
import { cargoLine, commandsText, hasDocTests, missingForCoverage } from "./cargo-workspace";
import { literal } from "./filter";
import { helperFile, keptIn, wholePath } from "./helper";
import type { Project } from "./project";
import type { Asked, NamedTest, Protected, Request, Tool } from "./toolchain";

const NEXTEST_CONFIG = ".config/nextest.toml";

/** With one of these `cargo test` leaves out the doc tests. */
const TARGET_FLAG = /^--(lib|all-targets|bins?|tests?|examples?|bench(es)?)(=|$)/;

const DECISIVE: Protected[] = [
  ".cargo/config{,.toml}",
  {
    files: "**/Cargo.toml",
    keys: ["package.autotests", "lib.test", "lib.doctest", "lib.harness", "workspace.default-members"],
  },
];

const usesNextest = (project: Project): boolean =>
  (project.has(NEXTEST_CONFIG) || /\bnextest\b/.test(commandsText(project))) &&
  project.output("cargo nextest --version") !== undefined;

const failingFast: Tool["quick"] = (call, { stopsEarly }) => (stopsEarly ? withoutFlags(call, "--no-fail-fast") : call);

const stopsEarly: Tool["stopsEarly"] = ({ args }) => !hasFlag(args, "--no-fail-fast", "--ignore-run-fail");

const THRESHOLDS = ["lines", "functions", "regions"].flatMap((unit) => [
  `--fail-under-${unit}`,
  `--fail-uncovered-${unit}`,
]);

/** Undefined if one is a doc test, or has a name that a harness of its own gave it. */
function pathsOf(tests: readonly NamedTest[]): string[] | undefined {
  const isPlain = ({ suite, name }: NamedTest) => /^[\p{L}_][\p{L}\d_:#]*$/u.test(name) && !suite.endsWith(" (doc)");
  return tests.every(isPlain) ? [...new Set(tests.map(({ name }) => name))] : undefined;
}

export const cargoTest: Tool = {
  id: "cargo-test",
  kind: "tests",
  docs: {
    name: "`cargo test`",
    report: "Its output",
    coverage: "With cargo-llvm-cov and `llvm-tools`",
    notes: "Doc tests run, but cover nothing",
  },
  program: /cargo( \+\S+)? t(est)?(?!.* --no-run\b)/,
  programInChecks: /cargo( \+\S+)? (t|(llvm-cov )?test)(?!.* --no-run\b)/,

  usual(project, only) {
    if (!usesNextest(project)) return cargoLine(project, "test", only);
    // nextest runs all but these.
    const line = cargoLine(project, "test --doc", only);
    return hasDocTests(project, line.split(" ")) ? line : undefined;
  },

  ask(given, request) {
    const { project, folder, typed } = request;
    const [report, docReport] = [`${folder}/cargo-test.log`, `${folder}/cargo-test-doc.log`];
    // When it is quiet it does not name the tests that pass.
    const named = withoutOptions(withoutFlags(given, "-q", "--quiet"), "--message-format");
    const call = typed ? named : withArgs(withoutFlags(named, "--no-fail-fast"), "--no-fail-fast");
    const plain = { call: { ...call, output: keptIn(report) }, reports: [report] };
    if (hasFlag(call.args, "--doc")) return plain;

    const asked = measured(plain, "test", request);
    if (!asked.coverage || call.args.some((arg) => TARGET_FLAG.test(arg)) || !hasDocTests(project, call.args))
      return asked;
    // Stable Rust cannot measure doc tests, so they run afterwards.
    const docTests = { ...withArgs(call, "--doc"), before: lineOf(asked.call), output: keptIn(docReport) };
    return { ...asked, call: docTests, reports: [report, docReport] };
  },

  quick: failingFast,

  only(given, { tests }) {
    const paths = pathsOf(tests);
    const call = withoutOptions(withoutFlags(given, "--exact"), ...THRESHOLDS);
    return paths && withArgsAfterDashes(call, "--exact", ...paths.map(literal));
  },

  stopsEarly,
  protect: () => DECISIVE,
};

export const nextest: Tool = {
  id: "nextest",
  kind: "tests",
  docs: {
    name: "cargo-nextest",
    report: "JUnit XML",
    coverage: "With cargo-llvm-cov and `llvm-tools`",
    notes: "Used if it is installed, and has settings or is named in CI. `cargo test --doc` goes with it",
  },
  program: /cargo( \+\S+)? nextest r(un)?(?!.* --no-run\b)/,
  programInChecks: /cargo( \+\S+)? (nextest r(un)?|llvm-cov nextest)(?!.* --no-run\b)/,
  // A crate may have no tests yet.
  usual: (project, only) =>
    usesNextest(project) ? cargoLine(project, `nextest run${only ? " --no-tests=pass" : ""}`, only) : undefined,

  ask(given, request) {
    const { project, folder, typed } = request;
    // The project's settings come before a tool's, and may name the file or the folder.
    const ownStore = /^\s*(?:store\.)?dir\s*=\s*["'](.+)["']/m.exec(project.text(NEXTEST_CONFIG))?.[1];
    const settings = [`store.dir = '${folder}'`, "profile.default.junit.path = 'junit.xml'"];
    const { path, before } = helperFile(request, "nextest.toml", settings);
    const whole = withArgs(
      withoutOptions(withoutFlags(given, "--fail-fast", "--no-fail-fast"), "--max-fail"),
      "--no-fail-fast",
    );
    const call = withArgs(typed ? given : whole, "--tool-config-file", wholePath(path, "evidence:"));
    return measured({ call: { ...call, before }, reports: [`${ownStore ?? folder}/**/*.xml`] }, "nextest", request);
  },

  quick: failingFast,

  only(given, { tests }) {
    const filter = pathsOf(tests)
      ?.map((path) => `test(=${path})`)
      .join(" | ");
    const call = withoutOptions(given, "-E", "--filterset", "--filter-expr", "--partition", ...THRESHOLDS);
    return filter ? withArgs(call, "-E", literal(filter)) : undefined;
  },

  stopsEarly,
  protect: () => [...DECISIVE, NEXTEST_CONFIG],
};

/** Through cargo-llvm-cov, which writes nothing after a failed test unless it may exit with 0. The report still has the failure. */
function measured(asked: Asked, subcommand: string, { project, folder, coverage }: Request): Asked {
  if (!coverage) return asked;
  const missing = missingForCoverage(project);
  if (missing) return { ...asked, missing };
  const report = `${folder}/lcov.info`;
  const cargo = asked.call.program.filter((name, at) => at === 0 || name.startsWith("+"));
  const call: Call = { ...withoutFlags(asked.call, "--no-fail-fast"), program: [...cargo, "llvm-cov", subcommand] };
  return {
    ...asked,
    call: withArgs(call, "--ignore-run-fail", "--lcov", word(`--output-path=${report}`)),
    coverage: report,
  };
}
