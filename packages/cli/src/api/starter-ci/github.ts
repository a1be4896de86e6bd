import { join } from "node:path";
import {
  INSTALL_TODO,
  indented,
  ownersTodo,
  type Project,
  pathFor,
  scalar,
  type Workflow,
  withSuffix,
} from "./project";

export function github(project: Project): Workflow {
  const { top, subfolder, setUps, trunk } = project;
  const path = pathFor(join(top, ".github/workflows"), subfolder, folderOf(project)[0]);
  return {
    files: [
      { path, text: gating(project, trunk.name) },
      { path: path.replace(/\.yml$/, "-forks.yml"), text: forForks(project) },
    ],
    todo: [
      ...(trunk.isGuess
        ? [`The default branch is a guess. If it is not \`${trunk.name}\`, correct \`branches\` in ${path}.`]
        : []),
      ...(setUps.length > 0 ? [] : [INSTALL_TODO]),
      `Make \`${withSuffix("gate", subfolder)}\` a required check.`,
      // Any workflow can give a check that name.
      ownersTodo(".github/CODEOWNERS", [".github/workflows/"], project),
    ],
  };
}

const folderOf = ({ subfolder }: Project) => (subfolder ? [`working-directory: ${JSON.stringify(subfolder)}`] : []);

const uses = ({ origin }: Project, folder = "") => `- uses: ${origin.repository}${folder}@${origin.commit}`;

function stepsOf(project: Project): string[] {
  const { checksFile, policyFile, setUps } = project;
  const setUp = setUps.flatMap(({ action, commands }) => [
    ...(action ? [`- uses: ${action[0]}`, "  with:"] : []),
    ...Object.entries(action?.[1] ?? {}).map(([name, value]) => `    ${name}: ${JSON.stringify(value)}`),
    ...commands.flatMap((command) => [`- run: ${scalar(command)}`, ...folderOf(project).map((line) => `  ${line}`)]),
  ]);
  const inputs = [
    ...folderOf(project),
    ...(checksFile ? [`checks: ${checksFile}`] : ["run: YOUR TEST COMMAND", "reports: reports/"]),
    ...(policyFile ? [`policy: ${policyFile}`] : []),
    "comment: false",
  ];
  return [
    "- uses: actions/checkout@v7",
    ...(setUps.length > 0 ? setUp : ["# Install here what the tests need."]),
    uses(project),
    "  with:",
    ...inputs.map((line) => `    ${line}`),
  ];
}

const gating = (project: Project, trunk: string) => `name: ${withSuffix("Evidence", project.subfolder)}
on:
  pull_request:
  merge_group:
  push:
    branches: [${JSON.stringify(trunk)}]
  workflow_dispatch:
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
permissions: {}
jobs:
  # Only this job runs the project's code, and its token can only read.
  gate:
    if: \${{ !github.event.review && !github.event.comment }}
    # A skipped job counts as passed, so then it must not have the check's name.
    name: >-
      \${{ (github.event.review || github.event.comment) && 'skipped' ||
      '${withSuffix("gate", project.subfolder)}' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    steps:
${indented(6, stepsOf(project))}
  record:
    needs: gate
    if: \${{ !cancelled() && github.event_name == 'push' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      ${uses(project, "/ci/publish")}

  comment:
    needs: gate
    if: >-
      !cancelled() && github.event_name == 'pull_request'
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      ${uses(project, "/ci/publish")}

  # Runs the gate again when an approval is given or taken back.
  rejudge:
    if: >-
      github.event.issue.pull_request
      && (startsWith(github.event.comment.body, '/evidence')
      || startsWith(github.event.changes.body.from, '/evidence'))
      || github.event.review && github.event.review.state != 'commented'
      && github.event.review.commit_id == github.event.pull_request.head.sha
    runs-on: ubuntu-latest
    permissions:
      actions: write
      pull-requests: read
    steps:
      ${uses(project, "/ci/rejudge")}
`;

const forForks = (project: Project) => `# A fork's token cannot comment. This can, and runs none of the fork's code.
name: ${withSuffix("Evidence", project.subfolder)} for forks
on:
  workflow_run:
    workflows: [${withSuffix("Evidence", project.subfolder)}]
    types: [completed]
permissions: {}
jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request'
      && github.event.workflow_run.head_repository.full_name
      != github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: read
      pull-requests: write
    steps:
      ${uses(project, "/ci/publish")}
`;
