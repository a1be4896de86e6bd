import { withArgs, withoutFlags, withoutOptions, word } from "./call";
import { anyOf, literal, titlePattern } from "./filter";
import { dependsOn, execLine, versionOf } from "./npm";
import { isAtLeast } from "./project";
import type { Tool } from "./toolchain";

const PACKAGE = "@playwright/test";

export const playwright: Tool = {
  id: "playwright",
  kind: "tests",
  docs: {
    name: "Playwright",
    report: "JSON",
    notes: "Its reporters are those on the command line. Added only if no `test` script runs other tests",
  },
  program: /playwright test/,
  usual: (project) => (dependsOn(project, PACKAGE) ? execLine(project, "playwright test") : undefined),

  ask(given, { project, folder, typed }) {
    const report = `${folder}/playwright.json`;
    const shown = (typed && /--reporter[= ]["']?([^\s"']+)/.exec(given.args.join(" "))?.[1]) || "list";
    const once = withoutOptions(
      withoutFlags(given, "--ui", "-x", "-u", "--update-snapshots"),
      "--max-failures",
      "--output",
    );
    // A known failure must not hide the tests after it.
    const whole = withArgs(once, "--max-failures=0", `--output=${folder}/results`);
    const call = withArgs(withoutOptions(typed ? given : whole, "--reporter"), word(`--reporter=${shown},json`));
    const setting = isAtLeast(versionOf(project, PACKAGE) ?? "1.45", "1.45") ? "FILE" : "NAME";
    return {
      call: { ...call, env: [...call.env, `PLAYWRIGHT_JSON_OUTPUT_${setting}=${word(report)}`] },
      reports: [report],
    };
  },

  quick: (call, { stopsEarly }) => (stopsEarly ? withArgs(withoutOptions(call, "--max-failures"), "-x") : call),

  // Its report says so if it stopped early.
  only(given, { tests, attempt }) {
    // It empties the folder of traces, so this attempt's are kept inside it.
    const output = /--output[= ]["']?([^\s"']+)/.exec(given.args.join(" "))?.[1] ?? "test-results";
    const call = withoutOptions(given, "--grep", "-g", "--output", "--shard");
    // It matches the project, the file, each title and each one's tags, with spaces between.
    const titles = tests.map(({ suite, name }) =>
      [...suite.split(" > ").slice(-1), name].map(titlePattern).join("(?:\\s+@\\S+)*\\s+"),
    );
    const pattern = `(?:^|\\s)${anyOf(titles)}(?:\\s+@\\S+)*\\s*$`;
    return withArgs(call, literal(`--grep=${pattern}`), literal(`--output=${output}/attempt-${attempt}`));
  },

  protect: () => ["**/playwright.config.*"],
};
