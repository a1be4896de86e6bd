import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { printable } from "@evidence/core/internal";
import { CHECKS_FILE, interruptible, POLICY_FILE } from "@evidence/host";
import { agentNamed } from "../agents/agents";
import { planHook } from "../agents/install";
import { hasChecks } from "../agents/project";
import { type Initialized, init, pullRequestFile } from "../api/init";
import type { Options } from "../options/options";
import { defineCommand } from "./command";
import { commandLine, listeners, note, print, reportInterrupt } from "./console";

const MOST_NAMED = 6;

const GET_TESTS_TO_RUN = "Get the tests to run, delete the files that were written, and run this command again.";
const COMMIT_FOR_CI = "Commit these files to the default branch. Its runs are the baselines of pull requests.";
const COMMIT_FOR_AGENT =
  "Commit these files to the default branch. The agent's work is judged by the rules that are there.";

export default defineCommand<"init">({
  args: "",
  summary: "Write a first policy and checks file that fit this project",
  details: "It finds the test runners and linters, and runs each once. It overwrites no file.",
  examples: [
    "evidence init",
    "evidence init --pull-request",
    "evidence init --ci github",
    "evidence init --agent claude",
  ],

  async run({ options }) {
    try {
      const { lines, next } = await (options.agent === undefined ? setUp(options) : setUpFor(options.agent, options));
      print(printable([...lines, "", next].join("\n")));
      return 0;
    } catch (error) {
      return reportInterrupt(error, ", so nothing was written");
    }
  },
});

const write = (options: Options<"init">) =>
  interruptible((signal) => init({ ...options, ...listeners, signal, onOutput: note }));

async function setUp(options: Options<"init">) {
  const written = await write(options);
  if (written.leftOutTests) return withoutTests(written);
  const next = options.ci ? steps([...written.todo, COMMIT_FOR_CI]) : `Next: ${nextStep(written, options.pullRequest)}`;
  return { lines: written.lines, next };
}

/** A project that has its checks gets only the hook, unless more is asked for. */
async function setUpFor(agent: string, options: Options<"init">) {
  const asksForMore = options.pullRequest || options.ci !== undefined;
  const pullRequest = asksForMore || !existsSync(POLICY_FILE) || existsSync(pullRequestFile());
  const hook = await planHook(agentNamed(agent), pullRequest ? pullRequestFile() : POLICY_FILE);
  const written = asksForMore || !hasChecks(".") ? await write({ ...options, pullRequest }) : undefined;
  if (written?.leftOutTests) return withoutTests(written);
  const lines = [...(written?.lines ?? []), ...hook.write()];
  hook.warnings.forEach(listeners.onWarning);
  const checks = hasChecks(".") ? [] : [`Write ${CHECKS_FILE}, which says what the hook runs.`];
  return { lines, next: steps([...checks, ...(written?.todo ?? []), ...hook.todo, COMMIT_FOR_AGENT]) };
}

const withoutTests = ({ lines, todo }: Initialized) => ({ lines, next: steps([GET_TESTS_TO_RUN, ...todo]) });

const steps = (todo: string[]) => ["Next:", ...todo.map((step) => `- ${step}`)].join("\n");

function nextStep({ reports, policyFile, hasChecks, lacks, trunk }: Initialized, pullRequest?: boolean): string {
  if (reports.length === 0 && !hasChecks)
    return "have your test runner write a report, such as JUnit XML, and start it with\n  evidence run --reports <the report> -- <the test command>";
  const policy = policyFile === POLICY_FILE ? [] : ["--policy", policyFile];
  const run = commandLine(["run", ...policy]);
  const verdict = `${commandLine(["verdict", ...inputsFor(reports), ...policy])} --exit-code <the runner's>`;
  if (!hasChecks && !pullRequest) return verdict;
  if (!hasChecks)
    return `keep the reports of ${trunk}, and on your branch run\n  ${verdict} --base ${trunk} --baseline <those reports>`;
  if (pullRequest) return `commit these files to ${trunk}, and on a branch run\n  ${run} --base ${trunk}`;
  if (lacks === "commit") return `make a first commit, and run\n  ${run} --base HEAD`;
  return lacks === "base" ? `${run} --base HEAD` : run;
}

/** A few reports by name; many, by their folders. */
function inputsFor(paths: string[]): string[] {
  if (paths.length <= MOST_NAMED) return paths;
  return [...new Set(paths.map((path) => (dirname(path) === "." ? path : dirname(path))))];
}
