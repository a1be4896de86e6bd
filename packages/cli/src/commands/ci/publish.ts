// In a job that may write, and runs nothing of the project's: pushes the runs and posts the comments that gates left.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { plural, UsageError } from "@evidence/core/internal";
import { folderStore, importRuns, isRunFile, pushRuns } from "@evidence/history";
import {
  asMergeRequest,
  type CiJob,
  DEFAULT_OUT,
  type Env,
  hasComments,
  isFolder,
  type KeptComment,
  keepComment,
  MAX_COMMENT_LENGTH,
  Repository,
  requestsOfRun,
  withLogin,
  withScratch,
} from "@evidence/host";
import { thisMachine } from "../../pipeline/machine";
import { readCommentFile } from "../../pipeline/outputs/comment-file";
import { print } from "../console";

/** GitLab's job token can neither push nor comment. */
export const WRITING_TOKENS = { history: "EVIDENCE_HISTORY_TOKEN", comment: "EVIDENCE_COMMENT_TOKEN" };

/** A fork decides how many comments its run leaves. */
const MOST_OF_A_FORK = 20;
const OF_A_FORK = "> From the fork's own run, which its author can change.\n\n";

export async function publish(job: CiJob): Promise<number> {
  const env = thisMachine().ownEnv;
  const folder =
    job.service === "GitLab" ? join(DEFAULT_OUT, "handover") : join(env.RUNNER_TEMP ?? "", "evidence-handover");
  const names = isFolder(folder) ? readdirSync(folder) : [];
  const comments = names.filter((name) => name.endsWith(".comment.json")).map((name) => join(folder, name));
  const hasRuns = job.isPush && names.some(isRunFile);
  if (hasRuns) print(await record(folder, job, env));
  if (comments.length > 0) print(await post(comments.map(readCommentFile), job, env));
  else if (!hasRuns) print("The gate left no run of a pushed branch, and no comment.");
  return 0;
}

async function record(folder: string, { service, login, repositoryUrl }: CiJob, env: Env): Promise<string> {
  const writer =
    service === "GitHub" ? login : { ...login, user: "evidence", token: env[WRITING_TOKENS.history] ?? "" };
  if (!writer.token) return `Nothing is recorded, as ${WRITING_TOKENS.history} is not set.`;
  return withScratch(async (scratch) => {
    const repository = withLogin(new Repository(scratch, env), writer);
    repository.ask(["init", "--quiet", "--bare"]);
    await importRuns(repository, folderStore(folder));
    return `Pushed ${plural(await pushRuns(repository, repositoryUrl), "run")}.`;
  });
}

async function post(comments: KeptComment[], { service }: CiJob, own: Env): Promise<string> {
  if (own.GITHUB_EVENT_NAME === "workflow_run") return postForFork(comments, own);
  let env = own;
  if (service === "GitLab") {
    if (!own[WRITING_TOKENS.comment]) return `No comment is posted, as ${WRITING_TOKENS.comment} is not set.`;
    env = { ...own, GITLAB_TOKEN: own[WRITING_TOKENS.comment] };
    Object.assign(env, await asMergeRequest(env, () => {}));
  }
  if (!hasComments(env)) return "There is no request to comment on.";
  for (const comment of comments) await keepComment(comment, env);
  return `${plural(comments.length, "comment is", "comments are")} up to date.`;
}

async function postForFork(comments: KeptComment[], env: Env): Promise<string> {
  if (comments.length > MOST_OF_A_FORK)
    throw new UsageError(`the fork's run left more than ${MOST_OF_A_FORK} comments`, "See its jobs' summaries.");
  const requests = await requestsOfRun(env);
  for (const request of requests)
    for (const { marker, text, onlyEdit } of comments) {
      const room = MAX_COMMENT_LENGTH - `${marker}\n\n`.length;
      await keepComment({ marker, text: (OF_A_FORK + text).slice(0, room), onlyEdit, request }, env);
    }
  return requests.length > 0 ? "The fork's comment is up to date." : "No open pull request has that run's head.";
}
