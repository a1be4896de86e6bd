// The pull or merge request that this job runs for, and how its service differs from the other.
import { UsageError, valueAt } from "@evidence/core/internal";
import type { Env } from "../tree";
import { gitHubEvent } from "./ci";

/** The variables that hold the token which writes the comment and reads approvals. */
export const FORGE_TOKENS = ["GITHUB_TOKEN", "GITLAB_TOKEN"];

export interface Service {
  service: "GitHub" | "GitLab";
  api: URL;
  token: string;
  headers?: Record<string, string>;
  /** The path of the repository, below the API's. */
  project: string;
  /** Where the answer to `GET /user` has the name. */
  nameField: string;
  /** Who writes with a token that may not ask for its own name. */
  bot?: string;
  /** What to do when the service refuses the token. */
  tokenHint: string;
}

export interface PullRequest extends Service {
  /** The paths, below the API's, of its comments and of one of them. */
  comments: string;
  comment(id: number): string;
  editMethod: "patch" | "put";
  /** Where a comment has its author's name. */
  authorField: string;
}

const isGitLab = (env: Env) => Boolean(env.CI_MERGE_REQUEST_IID || env.CI_API_V4_URL);

export const hasForgeToken = (env: Env): boolean =>
  Boolean(env[isGitLab(env) ? "GITLAB_TOKEN" : "GITHUB_TOKEN"]?.trim());

/** Throws a `UsageError` if a variable is missing. */
export const serviceOf = (env: Env): Service => (isGitLab(env) ? gitLab(env) : gitHub(env));

function numberOnGitHub(env: Env): unknown {
  const event = gitHubEvent(env);
  // A comment on a pull request starts a workflow as a comment on an issue does.
  return valueAt(event, valueAt(event, "issue.pull_request") ? "issue.number" : "pull_request.number");
}

/** Whether the job has a request to comment on, which one in a merge queue has not. */
export const hasComments = (env: Env): boolean => Boolean(env.CI_MERGE_REQUEST_IID || numberOnGitHub(env));

/** Throws a `UsageError` if there is none, or no token for it. */
export function pullRequestOf(env: Env, number = numberOnGitHub(env)): PullRequest {
  if (env.CI_MERGE_REQUEST_IID) return onGitLab(gitLab(env), env.CI_MERGE_REQUEST_IID);
  if (typeof number === "number") return onGitHub(gitHub(env), number);
  throw new UsageError(
    "this is not a job for a pull request on GitHub or a merge request on GitLab",
    "Ask for a comment only in a `pull_request` workflow or a merge request pipeline.",
  );
}

const onGitHub = (service: Service, number: number): PullRequest => ({
  ...service,
  comments: `${service.project}/issues/${number}/comments`,
  comment: (id) => `${service.project}/issues/comments/${id}`,
  editMethod: "patch",
  authorField: "user.login",
});

function onGitLab(service: Service, number: string): PullRequest {
  const notes = `${service.project}/merge_requests/${number}/notes`;
  return {
    ...service,
    comments: notes,
    comment: (id) => `${notes}/${id}`,
    editMethod: "put",
    authorField: "author.username",
  };
}

const gitHub = (env: Env): Service => ({
  service: "GitHub",
  project: `repos/${variable(env, "GITHUB_REPOSITORY")}`,
  api: addressIn("GITHUB_API_URL", env.GITHUB_API_URL || "https://api.github.com"),
  token: tokenIn(env, "GITHUB_TOKEN", "Set it in the step's `env`, from `github.token`."),
  headers: { accept: "application/vnd.github+json" },
  nameField: "login",
  bot: "github-actions[bot]",
  tokenHint:
    "Give the job the permission `pull-requests: write`. A fork's token can only read, so see the job's summary there.",
});

function gitLab(env: Env): Service {
  // A fork's pipeline runs in the fork, and the request is in the project that it targets.
  const project = env.CI_MERGE_REQUEST_PROJECT_ID || variable(env, "CI_PROJECT_ID");
  const tokenHint =
    "Use an access token with the role Reporter: GITLAB_TOKEN reads approvals with the `read_api` scope, and a comment takes the `api` scope.";
  return {
    service: "GitLab",
    project: `projects/${encodeURIComponent(project)}`,
    api: addressIn("CI_API_V4_URL", variable(env, "CI_API_V4_URL")),
    token: tokenIn(env, "GITLAB_TOKEN", tokenHint),
    nameField: "username",
    tokenHint,
  };
}

function variable(env: Env, name: string, hint = "If this runs in a container, pass the variable on to it."): string {
  const value = env[name]?.trim();
  if (!value) throw new UsageError(`${name} is not set`, hint);
  return value;
}

function addressIn(name: string, value: string): URL {
  if (/^https?:/i.test(value) && URL.canParse(value)) return new URL(value.replace(/\/*$/, "/"));
  throw new UsageError(`${name} is not a URL`, "Set it to the API's address, with https:// in front.");
}

function tokenIn(env: Env, name: string, hint: string): string {
  const token = variable(env, name, hint);
  // fetch would refuse it with a message that quotes it.
  if (/[^!-~]/.test(token)) throw new UsageError(`${name} holds more than a token`, hint);
  return token;
}
