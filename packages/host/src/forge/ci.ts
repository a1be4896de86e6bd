import { readFileSync } from "node:fs";
import { valueAt } from "@evidence/core/internal";
import { fullId } from "../commit-id";
import type { Env } from "../tree";

/** But for `provider` and `destination`, each field names the variables that may hold it, the best first. */
interface CiSystem extends Record<"commit" | "branch" | "job" | "run", string> {
  provider: string;
  /** Set in every job of this system. */
  mark: string;
  destination?(env: Env): Destination;
}

/** What a system says about where a job's commit is going. */
interface Destination {
  /** What may be the id of a pull request's base commit, the best first. */
  bases: unknown[];
  /** The branch that a pull request is to be merged into. */
  target?: string;
  /** The branch or tag that was pushed, and its commit before that. */
  pushed?: string;
  before: unknown;
  defaultBranch: unknown;
}

// biome-ignore format: a table
const SYSTEMS: CiSystem[] = [
  { provider: "github", mark: "GITHUB_ACTIONS", commit: "GITHUB_SHA", branch: "GITHUB_HEAD_REF GITHUB_REF_NAME GITHUB_REF", job: "GITHUB_JOB", run: "GITHUB_RUN_ID",
    destination: onGitHub },
  { provider: "gitlab", mark: "GITLAB_CI", commit: "CI_COMMIT_SHA", branch: "CI_COMMIT_REF_NAME CI_COMMIT_BRANCH", job: "CI_JOB_NAME", run: "CI_PIPELINE_ID",
    destination: onGitLab },
  { provider: "azure", mark: "TF_BUILD", commit: "BUILD_SOURCEVERSION", branch: "SYSTEM_PULLREQUEST_SOURCEBRANCH BUILD_SOURCEBRANCH", job: "SYSTEM_JOBDISPLAYNAME", run: "BUILD_BUILDID" },
  { provider: "circleci", mark: "CIRCLECI", commit: "CIRCLE_SHA1", branch: "CIRCLE_BRANCH", job: "CIRCLE_JOB", run: "CIRCLE_WORKFLOW_ID" },
  { provider: "buildkite", mark: "BUILDKITE", commit: "BUILDKITE_COMMIT", branch: "BUILDKITE_BRANCH", job: "BUILDKITE_LABEL", run: "BUILDKITE_BUILD_ID" },
  { provider: "bitbucket", mark: "BITBUCKET_BUILD_NUMBER", commit: "BITBUCKET_COMMIT", branch: "BITBUCKET_BRANCH", job: "BITBUCKET_STEP_UUID", run: "BITBUCKET_BUILD_NUMBER" },
  { provider: "travis", mark: "TRAVIS", commit: "TRAVIS_COMMIT", branch: "TRAVIS_PULL_REQUEST_BRANCH TRAVIS_BRANCH", job: "TRAVIS_JOB_NAME", run: "TRAVIS_BUILD_ID" },
  { provider: "jenkins", mark: "JENKINS_URL", commit: "GIT_COMMIT", branch: "CHANGE_BRANCH BRANCH_NAME GIT_BRANCH", job: "JOB_NAME", run: "BUILD_NUMBER" },
];

export function gitHubEvent({ GITHUB_EVENT_PATH }: Env): unknown {
  if (!GITHUB_EVENT_PATH) return {};
  try {
    return JSON.parse(readFileSync(GITHUB_EVENT_PATH, "utf8"));
  } catch {
    // A container often inherits the variable without the file, and a base is optional.
    return {};
  }
}

function onGitHub(env: Env): Destination {
  const event = gitHubEvent(env);
  return {
    bases: [valueAt(event, "pull_request.base.sha"), valueAt(event, "merge_group.base_sha")],
    target: firstSet("GITHUB_BASE_REF", env),
    pushed: firstSet("GITHUB_REF GITHUB_REF_NAME", env),
    before: valueAt(event, "before"),
    defaultBranch: valueAt(event, "repository.default_branch"),
  };
}

function onGitLab(env: Env): Destination {
  return {
    bases: [env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA, env.CI_MERGE_REQUEST_DIFF_BASE_SHA],
    target: firstSet("CI_MERGE_REQUEST_TARGET_BRANCH_NAME CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME", env),
    pushed: firstSet("CI_COMMIT_BRANCH CI_COMMIT_REF_NAME", env),
    before: env.CI_COMMIT_BEFORE_SHA,
    defaultBranch: env.CI_DEFAULT_BRANCH,
  };
}

/** Where GitHub and GitLab keep what a job runs, from the repository's top. */
export const CI_FILES = [".github/workflows", ".github/actions", ".gitlab-ci.yml", ".gitlab"];

/** Whether the job judges a pull or merge request on GitHub or GitLab, in a merge queue too. */
export function isPullRequest(env: Env): boolean {
  if (env.CI_MERGE_REQUEST_IID || env.GITHUB_BASE_REF || onGitLab(env).target) return true;
  const event = gitHubEvent(env);
  return ["pull_request", "issue.pull_request", "merge_group"].some((path) => valueAt(event, path));
}

export const isDefaultBranchPush = (env: Env): boolean =>
  [onGitHub(env), onGitLab(env)].some(({ pushed, defaultBranch }) => pushed && pushed === defaultBranch);

/** Only the default branch is compared with its last push. On another, what failed would pass with the next push. */
function baseOf({ bases, target, pushed, before, defaultBranch }: Destination): { bases: unknown[]; target?: string } {
  if (target) return { bases, target };
  const isAnother = pushed && defaultBranch && pushed !== defaultBranch;
  return isAnother ? { bases, target: String(defaultBranch) } : { bases: [...bases, before] };
}

/** Whether a merge is the one that GitHub or GitLab made to test a request, and not one that its author made. */
export function isTrialMerge(commit: string, secondParent: string, env: Env): boolean {
  if (fullId(env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA) === secondParent) return true;
  const proposed = fullId(valueAt(gitHubEvent(env), "pull_request.head.sha"));
  if (proposed === secondParent) return true;
  if (commit === proposed || commit !== fullId(env.GITHUB_SHA)) return false;
  if (env.GITHUB_REF) return /^refs\/pull\/\d+\/merge$/.test(env.GITHUB_REF);
  return env.GITHUB_EVENT_NAME === "pull_request";
}

/** The head commit of the pull or merge request that the job is for, which an approval names. */
export function pullRequestHead(env: Env): string | undefined {
  // GitLab sets the first only in a pipeline on the merged result.
  const onGitLab = env.CI_MERGE_REQUEST_IID && (env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || env.CI_COMMIT_SHA);
  return fullId(onGitLab || valueAt(gitHubEvent(env), "pull_request.head.sha")) ?? undefined;
}

function firstSet(names: string | undefined, env: Env): string | undefined {
  const name = names?.split(" ").find((name) => env[name]);
  return name && env[name]?.replace(/^refs\/heads\//, "");
}

/** `environment.ci`, or undefined outside CI. */
export function ciOf(env: Env): Record<string, string> | undefined {
  // A container is often handed the commit without the mark. GIT_COMMIT is too common a name to mean Jenkins.
  const system =
    SYSTEMS.find(({ mark }) => env[mark]) ?? SYSTEMS.find(({ commit }) => commit !== "GIT_COMMIT" && env[commit]);
  if (!system) return undefined;
  const ci: Record<string, string> = { provider: system.provider };
  for (const key of ["commit", "branch", "job", "run"] as const) {
    const value = firstSet(system[key], env);
    if (value) ci[key] = value;
  }
  return ci;
}

/** The full ids of the job's commits, and its target branch. The marked system's variables come before any other's. */
export function ciCommits(env: Env): { head?: string; base?: string; target?: string } {
  const systems = [...SYSTEMS.filter(({ mark }) => env[mark]), ...SYSTEMS.filter(({ mark }) => !env[mark])];
  const firstId = (candidates: unknown[]) => candidates.map(fullId).find(Boolean) ?? undefined;
  const named = systems.flatMap(({ destination }) => (destination ? baseOf(destination(env)) : []));
  return {
    head: firstId(systems.map(({ commit }) => env[commit])),
    base: firstId(named.flatMap(({ bases }) => bases)),
    target: named.map(({ target }) => target).find(Boolean),
  };
}
