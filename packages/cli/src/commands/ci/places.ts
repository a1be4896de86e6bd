// Where a job keeps its files, and what it tells the Action's later steps.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type CiJob, DEFAULT_OUT, type Env, type Repository } from "@evidence/host";

export interface Places {
  /** What its history and its comment go by. */
  job: string;
  /** The same, for an artifact or a cache. */
  name: string;
  /** For the verdicts, the pack and the page. */
  out: string;
  /** For what `publish` takes over. */
  handover: string;
  /** The Action's cache of the history. */
  cache?: string;
}

/** An artifact of the Action's own that is named like the shards' reports, and the one file in it. */
export const PLACEHOLDER = "reports-evidence-placeholder";

export function placesOf({ service }: CiJob, repository: Repository): Places {
  const { env } = repository;
  const job = inOneLine(env.EVIDENCE_JOB || (service === "GitLab" ? env.CI_JOB_NAME : nameOnGitHub(repository)));
  // Caches go by this digest, so another would lose them.
  const digest = repository.text(["hash-object", "--stdin"], `${env.GITHUB_WORKFLOW ?? ""}/${job}\n`) ?? "";
  const name = `${job.replace(/[^\w-]/g, "").slice(0, 60)}-${digest.slice(0, 8)}`;
  // GitLab uploads nothing from outside the checkout.
  const inCheckout = (folder: string) => join(repository.top() ?? "", DEFAULT_OUT, folder);
  if (service === "GitLab") return { job, name, out: inCheckout("out"), handover: inCheckout("handover") };
  const own = (folder: string) => `${env.RUNNER_TEMP}/evidence/${folder}-${digest}`;
  return { job, name, out: own("out"), handover: own("handover"), cache: own("history") };
}

/** The legs of a matrix have one id, and so may the projects of one repository. */
function nameOnGitHub(repository: Repository): string {
  const { GITHUB_JOB, EVIDENCE_MATRIX = "" } = repository.env;
  const leg = EVIDENCE_MATRIX.replace(/^null$|[{}"\r\n]/g, "")
    .replace(/ +/g, " ")
    .trim();
  const subfolder = repository.text(["rev-parse", "--show-prefix"])?.replace(/\/$/, "");
  return [GITHUB_JOB, leg && `(${leg})`, subfolder && `in ${subfolder}`].filter(Boolean).join(" ");
}

type Value = string | number | boolean | undefined;

const inOneLine = (value: Value) => String(value ?? "").replace(/[\r\n]/g, " ");

export function setOutputs({ GITHUB_OUTPUT }: Env, outputs: Record<string, Value>): void {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${inOneLine(value)}\n`);
  if (GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, lines.join(""));
}
