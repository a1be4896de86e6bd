// Two kinds of job belong to a pull or merge request that their variables do not name.
import { valueAt } from "@evidence/core/internal";
import type { KyInstance } from "ky";
import type { Env } from "../tree";
import { gitHubEvent } from "./ci";
import { everyItem, textAt, textIn, withClient } from "./client";
import { hasForgeToken, serviceOf } from "./pull-request";

async function ask<T>(env: Env, question: (http: KyInstance, project: string) => Promise<T>): Promise<T> {
  const service = serviceOf(env);
  return withClient(service, (http) => question(http, service.project));
}

/**
 * For a branch's pipeline on GitLab, the variables that a merge request's would have. A branch with no request counts as
 * one for the default branch, since a request that is opened later takes this pipeline's result.
 */
export async function asMergeRequest(env: Env, warn: (text: string) => void): Promise<Env> {
  const { CI_COMMIT_BRANCH: branch, CI_DEFAULT_BRANCH: trunk } = env;
  if (!branch || branch === trunk || env.CI_MERGE_REQUEST_IID) return {};
  const prefix = `${env.CI_PROJECT_PATH}!`;
  const open = (env.CI_OPEN_MERGE_REQUESTS ?? "").split(",").filter((name) => name.startsWith(prefix));
  const numbers = open.map((name) => name.slice(prefix.length));
  const toTrunk = { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: trunk };
  if (!numbers[0]) return env.CI_COMMIT_REF_PROTECTED === "true" ? {} : toTrunk;

  const lookUp = (http: KyInstance, project: string) =>
    Promise.all(numbers.map((number) => http.get(`${project}/merge_requests/${number}`).json()));
  const requests = await (hasForgeToken(env) ? ask(env, lookUp) : Promise.resolve([])).catch((error) => {
    warn(`the merge request's target is taken to be ${trunk}: ${error.message}. ${error.hint}`);
    return [];
  });
  // All its requests share this result, so the one for the default branch decides.
  const request = requests.find((one) => textIn(one, "target_branch") === trunk) ?? requests[0];
  if (!request) return { ...toTrunk, CI_MERGE_REQUEST_IID: numbers[0] };
  if (textIn(request, "head_pipeline.source") === "merge_request_event")
    warn("the merge request has its own pipeline, which alone can block it. Extend `.evidence-merge-requests` too.");
  return {
    CI_MERGE_REQUEST_IID: String(valueAt(request, "iid")),
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: textIn(request, "target_branch") || trunk,
  };
}

/**
 * For a `workflow_run` on GitHub, the open pull requests whose head that run judged. GitHub names none for a fork, and
 * what the run left behind is not to be believed.
 */
export function requestsOfRun(env: Env): Promise<number[]> {
  return ask(env, async (http, project) => {
    const ofRun = (path: string) => textAt(gitHubEvent(env), `workflow_run.${path}`);
    const [repository, commit] = [ofRun("head_repository.full_name"), ofRun("head_sha")];
    const head = `${repository.split("/")[0]}:${ofRun("head_branch")}`;
    return (await everyItem(http, `${project}/pulls`, { state: "open", head }))
      .filter((one) => textIn(one, "head.sha") === commit && textIn(one, "head.repo.full_name") === repository)
      .map((one) => Number(valueAt(one, "number")));
  });
}
