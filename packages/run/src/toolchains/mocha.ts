import { COVERAGE_SETTINGS, measured, unmeasured, withoutThresholds } from "./c8";
import { hasFlag, withArgs, withoutFlags, withoutOptions, word } from "./call";
import { fullTitles, literal } from "./filter";
import { dependsOn, execLine, manifestOf, versionOf } from "./npm";
import { isAtLeast } from "./project";
import type { Tool } from "./toolchain";

const REPORTER_FLAGS = ["--reporter", "-R", "--reporter-option", "--reporter-options", "-O"];

/** Mocha takes one reporter. This module adds a second, so that the project's own goes on printing. */
const secondReporter = (reporter: string, output: string) => `
const Mocha = require(require.resolve("mocha", { paths: [process.cwd(), require.main?.path ?? process.argv[1]] }));
const { prototype, reporters } = Mocha.default ?? Mocha;
const { run } = prototype;
const options = { output: require("node:path").resolve(${JSON.stringify(output)}) };
if (!process.env.MOCHA_WORKER_ID)
  prototype.run = function (...args) {
    const runner = run.apply(this, args);
    new reporters.${reporter}(runner, { reporterOption: options, reporterOptions: options });
    return runner;
  };
`;

export const mocha: Tool = {
  id: "mocha",
  kind: "tests",
  docs: {
    name: "Mocha",
    report: "JSON; before 9.1, xunit",
    coverage: "With c8 or nyc",
    notes: "In a check it prints nothing, as it takes one reporter",
  },
  program: /_?mocha/,
  usual: (project) => (dependsOn(project, "mocha") ? execLine(project, "mocha") : undefined),

  ask(given, request) {
    const { project, folder, typed } = request;
    // Its JSON shows retries, but can go to a file only since 9.1.
    const hasJson = isAtLeast(versionOf(project, "mocha") ?? "9.1", "9.1");
    const [reporter, report] = hasJson ? ["json", `${folder}/mocha.json`] : ["xunit", `${folder}/mocha.xml`];
    const once = withoutFlags(given, "--watch", "-w");
    const call = typed
      ? withArgs(once, "--require", word(typed.helper("mocha.cjs", secondReporter(reporter, report))))
      : withArgs(
          withoutOptions(withoutFlags(once, "--bail", "-b"), ...REPORTER_FLAGS),
          // A known failure must not hide the tests after it.
          "--no-bail",
          `--reporter=${reporter}`,
          `--reporter-options=output=${report}`,
        );
    return measured({ call, reports: [report] }, request);
  },

  quick: (call, { stopsEarly }) => unmeasured(stopsEarly ? withArgs(withoutFlags(call, "--no-bail"), "--bail") : call),

  only(given, { tests }) {
    const call = withoutOptions(withoutFlags(given, "--invert", "-i"), "--grep", "-g", "--fgrep", "-f");
    return withoutThresholds(withArgs(call, literal(`--grep=${fullTitles(tests)}`)));
  },

  stopsEarly({ args }, project) {
    const settings =
      project.text(...project.named(".mocharc*"), "test/mocha.opts") + JSON.stringify(manifestOf(project).mocha);
    return !hasFlag(args, "--no-bail") && (hasFlag(args, "--bail", "-b") || /\bbail\b/.test(settings));
  },

  protect: () => ["**/.mocharc*", "test/mocha.opts", { files: "package.json", keys: ["mocha"] }, ...COVERAGE_SETTINGS],
};
