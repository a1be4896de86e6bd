// What the Action and the GitLab template need to know of the job that they run in.
import { UsageError, valueAt } from "@evidence/core/internal";
import type { Env } from "../tree";
import { gitHubEvent } from "./ci";

export interface CiJob {
  service: "GitHub" | "GitLab";
  /** It has the default branch's own code. */
  isOnDefault: boolean;
  /** A push to a branch started it. */
  isPush: boolean;
  isProtected: boolean;
  /** For git. */
  repositoryUrl: string;
  /** For git, to read with. */
  login: Login;
}

export interface Login {
  /** The only one that is given the token. */
  server: string;
  user: string;
  token: string;
}

/** Throws a `UsageError` anywhere else. */
export function thisJob(env: Env): CiJob {
  if (env.GITLAB_CI) return onGitLab(env);
  if (env.GITHUB_ACTIONS) return onGitHub(env);
  throw new UsageError(
    "this is not a job on GitHub or GitLab",
    "Use `evidence run` here. `evidence init --ci` writes a workflow for those two.",
  );
}

function onGitHub(env: Env): CiJob {
  const { GITHUB_EVENT_NAME: event = "", GITHUB_REF: ref = "", GITHUB_SERVER_URL: server = "" } = env;
  const trunk = `refs/heads/${valueAt(gitHubEvent(env), "repository.default_branch")}`;
  return {
    service: "GitHub",
    // Other events, such as pull_request_target, name the default branch while they test other code.
    isOnDefault: ref === trunk && ["push", "schedule", "workflow_dispatch"].includes(event),
    isPush: event === "push" && ref.startsWith("refs/heads/"),
    isProtected: env.GITHUB_REF_PROTECTED === "true",
    repositoryUrl: `${server}/${env.GITHUB_REPOSITORY}`,
    login: { server, user: "x-access-token", token: env.GITHUB_TOKEN ?? "" },
  };
}

function onGitLab(env: Env): CiJob {
  const branch = env.CI_COMMIT_BRANCH;
  return {
    service: "GitLab",
    isOnDefault: Boolean(branch) && branch === env.CI_DEFAULT_BRANCH,
    isPush: Boolean(branch) && env.CI_PIPELINE_SOURCE === "push",
    isProtected: env.CI_COMMIT_REF_PROTECTED === "true",
    repositoryUrl: `${env.CI_PROJECT_URL}.git`,
    login: { server: env.CI_SERVER_URL ?? "", user: "gitlab-ci-token", token: env.CI_JOB_TOKEN ?? "" },
  };
}

/** The repository that a change is for. On GitLab a fork's pipeline runs in the fork, whose `origin` is the fork. */
export function targetRemote({ CI_MERGE_REQUEST_PROJECT_URL: target, CI_PROJECT_URL: own }: Env): string {
  return target && target !== own ? target : "origin";
}
