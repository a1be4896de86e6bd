import { existsSync, readFileSync } from "node:fs";
import { valueAt } from "@evidence/core/values";
import { type Env, fullId, git, knownCommit } from "./git";

export interface Commits {
  head: string | null;
  base: string | null;
  /** Null if git could not tell. */
  dirty: boolean | null;
}

/** GitHub, GitLab, Azure, CircleCI, Buildkite, Bitbucket, Jenkins. */
const HEAD_VARIABLES = [
  "GITHUB_SHA",
  "CI_COMMIT_SHA",
  "BUILD_SOURCEVERSION",
  "CIRCLE_SHA1",
  "BUILDKITE_COMMIT",
  "BITBUCKET_COMMIT",
  "GIT_COMMIT",
];
const BASE_VARIABLES = ["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA", "CI_COMMIT_BEFORE_SHA"];
const BASES_IN_GITHUB_EVENT = ["pull_request.base.sha", "merge_group.base_sha", "before"];

const firstId = (candidates: unknown[]) => candidates.map(fullId).find(Boolean);

/** Those that were named, else the CI's, else git's. */
export function findCommits(named: { head?: string; base?: string }, env: Env, warn: (text: string) => void): Commits {
  const checkedOut = knownCommit("HEAD", env);
  const head = named.head ?? firstId(HEAD_VARIABLES.map((name) => env[name])) ?? checkedOut;
  const base = named.base ?? baseFromCi(env) ?? (head && baseFromGit(head, env));
  const hasMoved = !named.head && checkedOut !== null && head !== checkedOut;
  if (hasMoved) warn(`the CI names commit ${head}, but ${checkedOut} is checked out; --head says which was tested`);

  const changes = git(["status", "--porcelain", "--untracked-files=no"], env);
  if (changes === null && (checkedOut || existsSync(".git")))
    warn("`git status` failed, so the receipt does not say whether the tree was clean");
  // A commit made during the job must not pass as the one that the job was started for.
  const changesSince = hasMoved && head && git(["diff", "--name-only", head, "HEAD", "--"], env);
  return { head, base, dirty: changes === null ? null : Boolean(changes || changesSince) };
}

function baseFromCi(env: Env): string | null | undefined {
  const event = gitHubEvent(env);
  return firstId([
    ...BASES_IN_GITHUB_EVENT.map((path) => valueAt(event, path)),
    ...BASE_VARIABLES.map((name) => env[name]),
  ]);
}

function gitHubEvent({ GITHUB_EVENT_PATH }: Env): unknown {
  try {
    return GITHUB_EVENT_PATH && JSON.parse(readFileSync(GITHUB_EVENT_PATH, "utf8"));
  } catch {
    // A container often inherits the variable without the file, and a base is optional.
    return undefined;
  }
}

/** Where the head left the branch that it is to be merged into. */
function baseFromGit(head: string, env: Env): string | null {
  const base = fullId(git(["merge-base", head, `refs/remotes/origin/${env.GITHUB_BASE_REF || "HEAD"}`], env));
  return base === head ? null : base;
}
