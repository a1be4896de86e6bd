// Step 7, however the command ends: the Markdown report, kept as one comment on the pull or merge request.
import { existsSync } from "node:fs";
import { UsageError, withHint } from "@evidence/core/internal";
import { keepComment, MAX_COMMENT_LENGTH } from "@evidence/host";
import type { Judged } from "../examine";
import type { Plan } from "../plan";
import { markerOf } from "./comment-file";
import { saveOutput } from "./outputs";
import { renderRun } from "./render";

const MAX_JOB_NAME = 150;

const NO_VERDICT = "## 🚫 No verdict\n\nThe latest run was stopped, or ended with an error. The job's log says why.\n";

/** With no run it only edits, so that an earlier run's pass does not stand. If it cannot, that is a warning. */
export async function publishComment({ options, policies, ledger, ownEnv, warn }: Plan, run?: Judged): Promise<void> {
  if (!options.comment && options.commentFile === undefined) return;
  const { job = "" } = options;
  const marker = markerOf([job, ...policies.ids.toSorted()]);
  const heading = job && `Job \` ${job.replace(/[\s`\p{C}]+/gu, " ").slice(0, MAX_JOB_NAME)} \`\n\n`;
  const maxLength = MAX_COMMENT_LENGTH - `${marker}\n\n${heading}`.length;
  const report = run ? await renderRun(run, "markdown", { maxLength }) : NO_VERDICT;
  const comment = { marker, text: heading + report, onlyEdit: !run };
  try {
    // An earlier one has been set aside. A file that is still there may be an input, and the reason why there is no run.
    if (options.commentFile !== undefined && (run || !existsSync(options.commentFile))) {
      await saveOutput(options.commentFile, JSON.stringify(comment));
      ledger.wrote(options.commentFile);
    }
    if (options.comment) await keepComment(comment, ownEnv);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    warn(`the comment was not posted: ${withHint(error)}`);
  }
}
