// The workflows that `evidence init --ci` writes.
import { didYouMean, own, UsageError } from "@evidence/core/internal";
import type { Repository } from "@evidence/host";
import { github } from "./github";
import { gitlab } from "./gitlab";
import { type Project, projectAt, type Workflow, type WorkflowOptions } from "./project";

export { defaultBranch } from "./project";

const WRITERS = { github, gitlab };

/** yamllint's default. A line with a commit's id is often longer, and cannot be broken. */
const LONG_LINE = /^(?=.{81})( *)/gm;

/** Throws a `UsageError` for a system that is not known, so call it before anything is written. */
export function workflowWriter(system: string, repository: Repository): (options: WorkflowOptions) => Workflow {
  const writer = own(WRITERS, system);
  if (!writer) {
    const hint = didYouMean(system.toLowerCase(), Object.keys(WRITERS)) ?? "Write --ci github or --ci gitlab.";
    throw new UsageError(`--ci cannot be \`${system}\``, hint);
  }
  return (options) => {
    const project = projectAt(repository, options);
    const { files, todo } = writer(project);
    const excused = (text: string) =>
      `---\n${text.replace(LONG_LINE, "$1# yamllint disable-line rule:line-length\n$1")}`;
    return {
      files: files.map(({ path, text }) => ({ path, text: excused(text) })),
      todo: [...blanksOf(project), ...todo],
    };
  };
}

const blanksOf = ({ origin, checksFile }: Project): string[] => [
  ...(origin.isKnown
    ? []
    : ["Replace OWNER/evidence with the repository that you got evidence from, and COMMIT with a release's commit."]),
  ...(checksFile ? [] : ["Replace YOUR TEST COMMAND with one that writes its reports into reports/."]),
];
