// The command that a job's inputs stand for.
import { join, resolve } from "node:path";
import { writeFileAtomic } from "@evidence/core/node/internal";
import {
  type CiJob,
  ciCommits,
  DEFAULT_OUT,
  findBase,
  hasComments,
  PACK_NAME,
  type Repository,
  shellWords,
} from "@evidence/host";
import { findDeclared } from "@evidence/run";
import { GIT_HISTORY } from "../../options/table";
import type { Inputs } from "./inputs";
import type { Places } from "./places";

/** The job's own limit ends the command before this does. */
const NO_TIMEOUT = "120h";

export const PAGE = "report.html";
export const annotationsOf = ({ out }: Places): string => `${out}.annotations`;

/** It is `run`, but for a job that has no command and only judges its shards' reports. */
export async function commandLineFor(
  job: CiJob,
  inputs: Inputs,
  places: Places,
  repository: Repository,
): Promise<string[]> {
  const { env } = repository;
  const { out, handover, name } = places;
  const isGiven = (...flags: string[]) => inputs.args.some((word) => flags.includes(word.replace(/=.*/s, "")));
  const onGitLab = [`junit=${join(out, "gates.xml")}`, `gitlab=${join(out, "code-quality.json")}`];
  const flags = {
    out,
    history: places.cache ?? GIT_HISTORY,
    job: places.job,
    report: [`html=${join(out, PAGE)}`, ...(job.service === "GitLab" ? onGitLab : [`github=${annotationsOf(places)}`])],
    "page-url": inputs.upload && !isGiven("--page-url") && pageUrlOf(job, repository),
    policy: inputs.policies,
    label: inputs.label,
    base: !isGiven("--base", "--diff") && baseIfNone(job, repository),
    record: inputs.record,
    comment: hasComments(env) && inputs.comment,
    "comment-file": hasComments(env) && !inputs.comment && join(handover, `${name}.comment.json`),
    sign: inputs.isSigned && "env:EVIDENCE_SIGNING_KEY",
  };
  const common = [...spelled(flags), ...inputs.args];
  if (inputs.checks) return ["run", `--checks=${inputs.checks}`, ...common];
  if (!inputs.run) return ["verdict", `--pack=${join(out, PACK_NAME)}`, ...common, "--", ...inputs.reports];
  const own = spelled({ reports: inputs.reports, timeout: !isGiven("--timeout") && NO_TIMEOUT });
  const script = (await takingEarlierReports(inputs, places, repository)) + inputs.run;
  return ["run", ...own, ...common, "--", "bash", "-eo", "pipefail", "-c", script];
}

const spelled = (flags: Record<string, string | string[] | boolean | undefined>): string[] =>
  Object.entries(flags).flatMap(([flag, values]) =>
    [values || []].flat().map((value) => (value === true ? `--${flag}` : `--${flag}=${value}`)),
  );

/** GitHub gives an artifact its address only after the comment is written, so there it is the run's list of them. */
function pageUrlOf({ service, repositoryUrl }: CiJob, { env }: Repository): string | undefined {
  const url =
    service === "GitHub"
      ? `${repositoryUrl}/actions/runs/${env.GITHUB_RUN_ID}#artifacts`
      : `${env.CI_JOB_URL}/artifacts/file/${DEFAULT_OUT}/out/${PAGE}`;
  return /^https?:/.test(url) ? url : undefined;
}

function baseIfNone({ isOnDefault }: CiJob, repository: Repository): string | undefined {
  const [head, { base, target }] = [repository.head(), ciCommits(repository.env)];
  if (!head || base || findBase(repository).commit !== null) return undefined;
  // A run that no push started names no base, so the last commit is the change.
  if (isOnDefault) return repository.parentsOf(head)[0];
  // A tag or a new branch, on a commit that its target has already, changes nothing.
  return target && repository.mergeBase(head, `refs/remotes/origin/${target}`) === head ? head : undefined;
}

/**
 * `run` reads only what its command writes, and the job's earlier steps may have written reports too. So the script
 * starts with a line that touches those. Their paths are absolute, so that a copy of the base does not take them.
 */
async function takingEarlierReports({ reports }: Inputs, { out }: Places, repository: Repository): Promise<string> {
  const { cwd, env } = repository;
  const found = await Promise.all(reports.map((glob) => findDeclared(glob, { cwd, env, isOurs: () => false })));
  const tracked = new Set(repository.list(["ls-files", "-z"]).map((name) => resolve(cwd, name)));
  const earlier = found.flatMap(({ files, packs }) => [...files, ...packs]).filter((path) => !tracked.has(path));
  if (earlier.length === 0) return "";
  const list = `${out}.earlier-reports`;
  await writeFileAtomic(list, earlier.join("\0"));
  return `xargs -0 touch -c < ${shellWords([list])}\n`;
}
