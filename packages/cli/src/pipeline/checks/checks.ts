// The checks of `evidence run`: read once, before any of them runs.
import { decodeLossy, UsageError } from "@evidence/core/internal";
import { DEFAULT_OUT, defaultFile } from "@evidence/host";
import {
  CHECKS_FILE,
  type Check,
  type Checks,
  FixersWork,
  loadChecks,
  oneCommand,
  reportingChecks,
  reportsOf,
} from "@evidence/run";
import { DEFAULT_TIMEOUT } from "../../options/table";
import type { Plan } from "../plan";
import { refuseUnknownOverridesEarly } from "../rules/overrides";
import { copySchemas } from "./editor-schemas";
import { addReading, catalogOf } from "./reading";

export interface ResolvedChecks extends Checks {
  /** The checks file, as it was read. */
  file?: { path: string; content: Uint8Array };
  /** The changes of `--with`. */
  others: { name: string; commit: string }[];
  /** Those that write reports, and the commands that they need. */
  reporting: Check[];
  work: FixersWork;
}

export async function resolveChecks(plan: Plan, components?: readonly string[]): Promise<ResolvedChecks> {
  const { options, ledger, repository } = plan;
  const loaded = load(plan, components);
  if (loaded.file) await copySchemas(decodeLossy(loaded.file.content), plan.cwd);
  const { checks } = loaded;
  refuseSelfReview(checks, options.writer);
  for (const { ruleFiles = [] } of checks) ledger.add("rules", ruleFiles);
  ledger.add("declared", checks.flatMap(reportsOf));
  addReading(plan, loaded.reading);
  plan.policies.against(await catalogOf(plan));
  refuseUnknownOverridesEarly(plan, checks);
  const others = options.with?.map((name) => ({ name, commit: repository.requireCommit("--with", name) })) ?? [];
  return {
    ...loaded,
    others,
    reporting: reportingChecks(checks),
    work: await FixersWork.recall(repository, plan.tree, checks),
  };
}

function load(
  { cwd, options, folder, policies: { commit, read } }: Plan,
  components?: readonly string[],
): Checks & Pick<ResolvedChecks, "file"> {
  const { command, checks, reports = [], timeout = DEFAULT_TIMEOUT } = options;
  if (command) return oneCommand(command, reports, timeout, folder?.path ?? DEFAULT_OUT, options.commandName);
  const path = checks ?? defaultFile(CHECKS_FILE, [cwd], commit?.namesIn);
  if (path === undefined)
    throw new UsageError(
      `there is nothing to run: no command is given, and there is no ${CHECKS_FILE} ${commit ? "in the commit of --rules-from" : "here"}`,
      "Give a command, as in `evidence run -- npm test`, or write the file with `evidence init`.",
    );
  const content = read(path, "the checks file");
  return { ...loadChecks(content, path, timeout, components), file: { path, content } };
}

function refuseSelfReview(checks: Checks["checks"], writer: string | undefined): void {
  const plain = (name: string) => name.trim().toLowerCase();
  const own = checks.find(({ model }) => model && writer && plain(model) === plain(writer));
  if (!own) return;
  throw new UsageError(
    `the check \`${own.id}\` would have ${own.model} review its own work`,
    "Give the review another `model`, and a `command` that asks it.",
  );
}
