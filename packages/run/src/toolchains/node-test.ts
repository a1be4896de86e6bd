import { relative } from "node:path";
import { COVERAGE_SETTINGS, isMeasured, measured, unmeasured, withoutThresholds } from "./c8";
import { hasFlag, mayChooseTests, withoutFlags, withoutOptions, word } from "./call";
import { anyOf, filesOf, literal, titlePattern } from "./filter";
import { isAtLeast, type Project } from "./project";
import type { NamedTest, Tool } from "./toolchain";

const THRESHOLDS = ["lines", "branches", "functions"].map((unit) => `--test-coverage-${unit}`);
const COVERAGE = "--experimental-test-coverage";
/** An option that is not known to take none. At worst a file is taken for its value, and runs too. */
const MAY_TAKE_VALUE =
  /^-(?!-(test(-only|-force-exit)?|no-.*|enable-.*|expose-.*|experimental-(test-coverage|.*-(types|modules|mocks)))?$)[^=]+$/;

const reporter = (name: string, to: string) => [`--test-reporter=${name}`, word(`--test-reporter-destination=${to}`)];

export const nodeTest: Tool = {
  id: "node-test",
  kind: "tests",
  docs: { name: "`node --test`", report: "TAP", coverage: "Built in, or the script's c8 or nyc" },
  program: /(node|tsx)(?= (?!.*\bnode )(.* )?--test( |$))/,
  usual: (project) =>
    project.files().some((path) => /test.*\.[cm]?js$/.test(path) && /["']node:test["']/.test(project.text(path)))
      ? "node --test"
      : undefined,

  ask(given, request) {
    const { project, folder, typed } = request;
    const [report, lcov] = [`${folder}/node.tap`, `${folder}/lcov.info`];
    const isOwn = !isMeasured(given) && request.coverage;
    const coverage = isOwn && isAtLeast(project.output("node --version")?.slice(1), "20.11") ? lcov : undefined;
    const call = withoutFlags(given, "--watch", ...(typed ? [] : [COVERAGE, "--test-update-snapshots", ...THRESHOLDS]));
    const flags = [
      // Reporters and destinations are paired in order, and one reporter alone may have none.
      ...(hasFlag(call.args, "--test-reporter") ? [] : ["--test-reporter=spec"]),
      ...(hasFlag(call.args, "--test-reporter-destination") ? [] : ["--test-reporter-destination=stdout"]),
    ];
    const ours = [...reporter("tap", report), ...(coverage ? [COVERAGE, ...reporter("lcov", coverage)] : [])];
    // Node takes all that follows the first file for files.
    const args = [...ours, ...flags, ...call.args];
    const asked = { call: { ...call, args }, reports: [report], coverage };
    return isMeasured(given) ? measured(asked, request) : asked;
  },

  quick(given) {
    const args = withoutFlags(given, COVERAGE, ...THRESHOLDS).args;
    const at = args.indexOf("--test-reporter=lcov");
    const isPaired = at >= 0 && args[at + 1]?.includes("--test-reporter-destination=");
    return unmeasured({ ...given, args: isPaired ? args.toSpliced(at, 2) : args });
  },

  only(given, { project, tests }) {
    const { args } = withoutOptions(given, "--test-name-pattern", ...THRESHOLDS);
    // A test's own subtests run only if it does, and TAP does not tell it from a `describe`.
    const hasSubtests = (file?: string) =>
      file && /\b(t|ctx|context)\.test\(/.test(project.text(relative(project.cwd, file)));
    const names = tests.flatMap(({ suite, name, file }) => [
      name,
      ...(suite && hasSubtests(file) ? suite.split(" > ") : []),
    ]);
    const pattern = literal(`--test-name-pattern=^\\s*${anyOf(names.map(titlePattern))}\\s*$`);
    const files = mayChooseTests(args) ? [] : testFilesOf(tests, project);
    return withoutThresholds({ ...given, args: [pattern, ...args, ...files] });
  },

  onlyFiles(given, { project, tests }) {
    const files = testFilesOf(tests, project);
    const options = withoutOptions(given, "--test-shard", ...THRESHOLDS).args.filter(
      (arg, at, all) => arg.startsWith("-") || MAY_TAKE_VALUE.test(all[at - 1] ?? ""),
    );
    return files.length > 0 ? withoutThresholds({ ...given, args: [...options, ...files] }) : undefined;
  },

  protect: () => ["node.config.json", ...COVERAGE_SETTINGS],
};

/** None unless every test's is known. A failure's place may be a helper that declares the test. */
function testFilesOf(tests: readonly NamedTest[], project: Project): string[] {
  const isHelper = ({ file = "" }) =>
    !/[._-](test|spec)\.\w+$/.test(file) && /\bexports?\b/.test(project.text(relative(project.cwd, file)));
  return tests.some((test) => !test.file || isHelper(test)) ? [] : filesOf(tests);
}
