// Runs and judges as `evidence run` does, and leaves the results where the job's later steps look.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { combinedExitCode, isUserFixable, VERDICT_RESULTS } from "@evidence/core/internal";
import { exportRuns, folderStore, gitStore, runsOfJob } from "@evidence/history";
import { asMergeRequest, type CiJob, isFolder, PACK_NAME, type Repository } from "@evidence/host";
import { makeOwnFolder } from "@evidence/run";
import { thisMachine } from "../../pipeline/machine";
import { parseInvocation } from "../command";
import { observer, print, warnIfItFails } from "../console";
import { EXIT_BUG, EXIT_USAGE } from "../exit-codes";
import run from "../run";
import verdict from "../verdict";
import { annotationsOf, commandLineFor, PAGE } from "./command-line";
import { inputsOf } from "./inputs";
import { PLACEHOLDER, type Places, placesOf, setOutputs } from "./places";
import { WRITING_TOKENS } from "./publish";

export async function judge(job: CiJob): Promise<number> {
  for (const name of Object.values(WRITING_TOKENS).filter((name) => process.env[name])) {
    observer.onWarning(`this job's code can read ${name}. Limit that variable to the environment \`evidence\`.`);
    delete process.env[name];
  }
  Object.assign(process.env, await asMergeRequest(process.env, observer.onWarning));
  const { env, repository } = thisMachine();
  const places = placesOf(job, repository);
  let code = EXIT_BUG;
  try {
    code = await judgeIn(places, job, repository);
    return code;
  } catch (error) {
    if (isUserFixable(error)) code = EXIT_USAGE;
    throw error;
  } finally {
    const written = (name: string) => [join(places.out, name)].find(existsSync);
    const result = VERDICT_RESULTS.find((result) => combinedExitCode([{ result }]) === code) ?? "errored";
    setOutputs(env, {
      result,
      "exit-code": code,
      directory: places.out,
      pack: written(PACK_NAME),
      html: written(PAGE),
    });
  }
}

async function judgeIn(all: Places, job: CiJob, repository: Repository): Promise<number> {
  const inputs = inputsOf(job, process.env);
  const hasOwnRuns = runsOfJob(gitStore(repository), all.job).length > 0;
  const places = hasOwnRuns ? { ...all, cache: undefined } : all;
  if (job.service === "GitLab") await makeOwnFolder(repository.top() ?? "");
  removePlaceholders(inputs.reports[0] ?? "");

  const [name, ...words] = await commandLineFor(job, inputs, places, repository);
  const code = await (name === "run" ? runWith(words) : verdict.run(parseInvocation("verdict", verdict, words)));
  if (existsSync(annotationsOf(places))) print(readFileSync(annotationsOf(places), "utf8"));
  if (inputs.record) await warnIfItFails(() => handOverRuns(places, repository));
  return code;
}

/** The forge may have pasted a secret into the script, which no mask would know. So only the job's log shows it. */
function runWith(words: string[]): Promise<number> {
  const invocation = parseInvocation("run", run, words);
  return run.run({ ...invocation, options: { ...invocation.options, commandName: "(the job's script)" } });
}

function removePlaceholders(downloads: string): void {
  const names = isFolder(downloads) ? readdirSync(downloads) : [];
  for (const name of names.filter((name) => name.startsWith(PLACEHOLDER)))
    rmSync(join(downloads, name), { recursive: true });
}

async function handOverRuns({ cache, handover }: Places, repository: Repository): Promise<void> {
  if (cache === undefined) await exportRuns(repository, folderStore(handover));
  else if (existsSync(cache)) {
    cpSync(cache, handover, { recursive: true });
    setOutputs(repository.env, { "save-cache": true });
  }
}
