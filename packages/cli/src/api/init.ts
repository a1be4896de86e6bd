import { existsSync, readFileSync } from "node:fs";
import { plural } from "@evidence/core/internal";
import { createFile } from "@evidence/core/node/internal";
import { findBase, POLICY_FILE, type Repository, textOf } from "@evidence/host";
import { findReports } from "@evidence/import";
import {
  CHECKS_FILE,
  findDeclared,
  formatAsProject,
  loadChecks,
  reportingChecks,
  reportsOf,
  starterChecks,
} from "@evidence/run";
import type { Options } from "../options/options";
import { DEFAULT_TIMEOUT } from "../options/table";
import { copySchemas, schemaLine } from "../pipeline/checks/editor-schemas";
import { thisMachine } from "../pipeline/machine";
import { defaultBranch, workflowWriter } from "./starter-ci";
import { PULL_REQUEST_ID, pullRequestPolicy, starterPolicy, type Today } from "./starter-policy";
import { survey } from "./survey";

interface InitOptions extends Options<"init"> {
  signal: AbortSignal;
  onOutput(text: string): void;
  onWarning(text: string): void;
}

export interface Initialized {
  /** Those that the project had already. */
  reports: string[];
  policyFile: string;
  hasChecks: boolean;
  /** The rules that were written would pass a change without running its tests. */
  leftOutTests: boolean;
  /** What the repository lacks for the checks on a change. */
  lacks: "commit" | "base" | undefined;
  /** The default branch. */
  trunk: string;
  /** What was found and what was written. */
  lines: string[];
  /** What a new workflow still needs. */
  todo: string[];
}

/** Writes a first policy and checks file here, and perhaps a workflow. */
export async function init(options: InitOptions): Promise<Initialized> {
  const { cwd, repository, mask } = thisMachine();
  const workflowFor = options.ci === undefined ? undefined : workflowWriter(options.ci, repository);
  const forPullRequests = options.pullRequest || workflowFor !== undefined;
  const policyFile = forPullRequests ? pullRequestFile() : POLICY_FILE;
  const found = await findReports(".");
  const reports = found.map(({ path }) => path);

  const keepsChecks = existsSync(CHECKS_FILE);
  const trial =
    options.noTry || keepsChecks
      ? undefined
      : { signal: options.signal, say: options.onOutput, mask, timeout: DEFAULT_TIMEOUT };
  const withComponents = keepsChecks ? hasKey(textOf(CHECKS_FILE), "component") : !existsSync(policyFile);
  const checks = await starterChecks(repository, { found, forPullRequests, withComponents, trial });
  const declared = keepsChecks ? declaredReports() : checks?.reports;
  const { description, ...surveyed } = await survey(
    declared ? await written(declared, cwd) : reports,
    options.onWarning,
  );
  // Reports that no run has written yet are taken on trust.
  const expected: Today["kinds"] = !keepsChecks ? (checks?.kinds ?? []) : declared?.length ? ["tests"] : [];
  const fed = trial || surveyed.kinds.length > 0 ? surveyed.kinds : expected;
  const checksText = keepsChecks ? textOf(CHECKS_FILE) : (checks?.text ?? "");
  const kinds = [
    ...fed.filter((kind) => kind !== "mutants"),
    ...(hasKey(checksText, "mutate") ? (["mutants"] as const) : []),
  ];
  const today = {
    ...surveyed,
    kinds,
    lintSettings: checks?.lintSettings ?? [],
    components: checks?.components,
    date: new Date(),
  };

  const policy = `${schemaLine("policy")}---\n${(forPullRequests ? pullRequestPolicy : starterPolicy)(today)}`;
  const created: string[] = [];
  async function create(path: string, text: string): Promise<string> {
    if (!(await createFile(path, text))) return `Kept ${path}, which is already there`;
    created.push(path);
    return `Wrote ${path}`;
  }
  const lines = [
    ...description,
    await create(policyFile, policy),
    checks
      ? await create(CHECKS_FILE, `${schemaLine("checks")}---\n${checks.text}`)
      : `Found no test runner and no script to put in ${CHECKS_FILE}`,
  ];
  const hasChecks = existsSync(CHECKS_FILE);
  const trunk = defaultBranch(repository);
  const workflow = workflowFor?.({
    trunk,
    checksFile: hasChecks ? CHECKS_FILE : undefined,
    policyFile: policyFile === POLICY_FILE ? undefined : policyFile,
  });
  const todo = workflow?.files.some(({ path }) => !existsSync(path)) ? workflow.todo : [];
  for (const { path, text } of workflow?.files ?? []) lines.push(await create(path, text));
  await copySchemas(policy, cwd);
  formatAsProject(repository, created);
  if (today.failing.length > 0 && created.includes(policyFile))
    lines.push(`Waived ${plural(today.failing.length, "failing test")} by name, until the date in ${policyFile}.`);
  if (created.includes(CHECKS_FILE)) lines.push(...(checks?.notes ?? []));
  const leftOutTests = checks?.leftOutTests ?? false;
  return { reports, policyFile, hasChecks, leftOutTests, lacks: lackOf(repository), trunk: trunk.name, lines, todo };
}

const hasKey = (yaml: string, key: string) => new RegExp(`^[^#\\n]*\\b${key}:`, "m").test(yaml);

function declaredReports(): string[] {
  const { checks } = loadChecks(readFileSync(CHECKS_FILE), CHECKS_FILE, DEFAULT_TIMEOUT);
  return reportingChecks(checks).flatMap(reportsOf);
}

async function written(globs: readonly string[], cwd: string): Promise<string[]> {
  const found = await Promise.all(globs.map((glob) => findDeclared(glob, { cwd, env: {}, isOurs: () => false })));
  return globs.filter((_, index) => found[index]?.files.length);
}

function lackOf(repository: Repository): Initialized["lacks"] {
  if (repository.top() === undefined) return undefined;
  if (!repository.head()) return "commit";
  return findBase(repository).commit === null ? "base" : undefined;
}

/** Beside the project's policy, if it already has one of another kind. */
export function pullRequestFile(): string {
  const isTaken = existsSync(POLICY_FILE) && !textOf(POLICY_FILE).includes(`policy: ${PULL_REQUEST_ID}`);
  return isTaken ? `${PULL_REQUEST_ID}.policy.yaml` : POLICY_FILE;
}
