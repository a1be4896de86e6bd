// Before judging: git is given the base and the history, and the Action's steps their names and folders.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { createFile } from "@evidence/core/node/internal";
import { gitStore, pullRuns, runsOfJob } from "@evidence/history";
import {
  asMergeRequest,
  type CiJob,
  fetchBase,
  Repository,
  targetRemote,
  trustCheckout,
  withLogin,
} from "@evidence/host";
import { thisMachine } from "../../pipeline/machine";
import { warnIfItFails } from "../console";
import { inputsOf } from "./inputs";
import { PLACEHOLDER, placesOf, setOutputs } from "./places";

export async function prepare(job: CiJob): Promise<number> {
  const { cwd, env, ownEnv } = thisMachine();
  // `judge` gives its warnings.
  const request = await asMergeRequest(ownEnv, () => {});
  const repository = withLogin(new Repository(cwd, { ...env, ...request }), job.login);
  trustCheckout(repository);
  const head = repository.head();
  if (!head) {
    const why = repository.whyUnusable() ?? "the repository has no commit";
    throw new UsageError(`there is no checkout here: ${why}`, "Check the project out first, in a job that has git.");
  }
  const places = placesOf(job, repository);
  const history = gitStore(repository);
  // A runner of your own keeps files from job to job, with whatever their code wrote there.
  repository.ask(["update-ref", "-d", history.name]);
  for (const folder of [places.out, places.handover]) rmSync(folder, { recursive: true, force: true });
  await warnIfItFails(() => fetchBase(repository, head));
  await warnIfItFails(() => pullRuns(repository, targetRemote(env)));
  if (job.service === "GitLab") return 0;

  const placeholder = join(`${places.out}.placeholder`, PLACEHOLDER);
  await createFile(placeholder, "A lone artifact is downloaded without its folder, so this one keeps it company.\n");
  setOutputs(env, {
    ...places,
    placeholder,
    downloads: resolve(inputsOf(job, env).reports[0] ?? ""),
    // The cache serves until `publish` has pushed this job's runs, those of the cache among them.
    "needs-cache": runsOfJob(history, places.job).length === 0,
  });
  return 0;
}
