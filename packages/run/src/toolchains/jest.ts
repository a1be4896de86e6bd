import { hasFlag, mayChooseTests, withArgs, withoutFlags, withoutOptions, word } from "./call";
import { filesOf, fullTitles, literal } from "./filter";
import { dependsOn, execLine, manifestOf, sourceGlob } from "./npm";
import type { Tool } from "./toolchain";

const COVERAGE_FLAGS = ["--coverage", "--collectCoverage", "--collect-coverage"];

export const jest: Tool = {
  id: "jest",
  kind: "tests",
  docs: {
    name: "Jest",
    report: "JSON",
    coverage: "Built in",
    notes: "Also through `react-scripts` and `craco`, which were not tried",
  },
  program: /jest|(react-scripts|craco) test/,
  takesFolder: true,
  usual: (project) => (dependsOn(project, "jest") ? execLine(project, "jest") : undefined),

  ask(given, { project, folder, coverage, only, typed }) {
    const report = `${folder}/jest.json`;
    let call = withoutOptions(withoutFlags(given, "--watch", "--watchAll", "--json"), "--outputFile");
    if (!typed) call = withoutFlags(call, "--updateSnapshot", "-u", "--onlyChanged", "-o", "--bail", "-b");
    call = withArgs(
      call,
      // These wrappers watch by default.
      ...(call.program.length > 1 ? ["--watchAll=false"] : []),
      // It then writes no new snapshot.
      ...(typed || hasFlag(call.args, "--ci") ? [] : ["--ci"]),
      "--json",
      word(`--outputFile=${report}`),
      "--testLocationInResults",
    );
    const config = project.text(...project.named("jest.config.*")) + JSON.stringify(manifestOf(project).jest);
    if (typed && (hasFlag(call.args, ...COVERAGE_FLAGS) || /collectCoverage\W+true/.test(config)))
      return { call, reports: [report], coverage: "coverage/{coverage-final.json,lcov.info}" };

    call = withoutOptions(withoutFlags(call, ...COVERAGE_FLAGS), "--coverageDirectory", "--coverageThreshold");
    if (hasFlag(call.args, "--no-coverage")) return { call, reports: [report] };
    if (!coverage) return { call: withArgs(call, "--coverage=false"), reports: [report] };
    const source = /collectCoverageFrom|rootDir['"]?:|projects/.test(config + call.args)
      ? undefined
      : sourceGlob(project, only);
    const flags = [
      "--coverage",
      "--coverageReporters=lcovonly",
      `--coverageDirectory=${folder}/coverage`,
      // The policy judges coverage. A threshold would fail the check.
      "--coverageThreshold={}",
      ...(source ? [`--collectCoverageFrom=${source}`] : []),
    ];
    return { call: withArgs(call, ...flags.map(word)), reports: [report], coverage: `${folder}/coverage/lcov.info` };
  },

  quick(given, { files, stopsEarly }) {
    const call = withoutFlags(given, ...COVERAGE_FLAGS, "--bail", "-b");
    const related = files && !mayChooseTests(call.args) ? ["--passWithNoTests", "--findRelatedTests", ...files] : [];
    return withArgs(call, "--coverage=false", ...(stopsEarly ? ["--bail=1"] : []), ...related.map(word));
  },

  // Its report says so if it stopped early.
  only(given, { tests }) {
    const call = withoutOptions(given, "-t", "--testNamePattern", "--coverageThreshold", "--shard");
    const choosesFiles =
      mayChooseTests(call.args) || /--(testPathPattern|onlyChanged|changedSince)/.test(String(call.args));
    const files = choosesFiles ? [] : filesOf(tests);
    const flags = [`--testNamePattern=${fullTitles(tests)}`, "--passWithNoTests", "--coverageThreshold={}"];
    return withArgs(call, ...flags.map(literal), ...(files.length > 0 ? ["--runTestsByPath", ...files] : []));
  },

  protect: () => ["**/jest.config.*", { files: "package.json", keys: ["jest"] }],
};
