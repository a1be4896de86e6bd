import { join } from "node:path";
import { valueAt } from "@evidence/core/internal";
import { isFile, pathFrom, shellWords, slashed, textOf } from "@evidence/host";
import { readDocument } from "@evidence/policy/internal";
import { jobsAskingForMergeRequests } from "./gitlab-jobs";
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

const MAIN_FILE = ".gitlab-ci.yml";

/** For a project that has no pipeline yet. The jobs that it adds later then block a merge too. */
const WORKFLOW = `workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

`;

const SPLIT_TODO = `Only some of your jobs join a merge request's pipeline, as the gate does, and the others then block no merge. \`workflow: rules\` in ${MAIN_FILE} brings in those with no rules of their own.`;

const TOKENS = [
  "Add these masked CI/CD variables, each a project access token:",
  "    GITLAB_TOKEN, to read approvals: role Reporter, scope read_api",
  "    EVIDENCE_COMMENT_TOKEN, to comment: role Reporter, scope api, only for the environment evidence",
  "    EVIDENCE_HISTORY_TOKEN, to record: role Developer, scope write_repository, protected, only for that environment",
].join("\n");

export function gitlab(project: Project): Workflow {
  const { top, subfolder, origin } = project;
  const main = join(top, MAIN_FILE);
  const pipeline = isFile(main) ? textOf(main) : undefined;
  const enter = subfolder ? scalar(shellWords(["cd", subfolder])) : undefined;
  const files = withIncluded(pipeline ?? "", top);
  const asking = jobsAskingForMergeRequests(files);
  const text = `include:
  - remote: https://raw.githubusercontent.com/${origin.repository}/${origin.commit}/ci/gitlab.yml

${pipeline === undefined ? WORKFLOW : ""}${jobsOf(project, files, asking !== "none", enter)}`;
  // A pipeline of the project's own stays as it is, and so does that of another folder.
  const isOurs =
    pipeline === undefined || (/^\s*extends: \[?\.evidence\b/m.test(pipeline) && pipeline.includes(enter ?? ""));
  const path = isOurs ? slashed(main) : pathFor(join(top, ".gitlab"), subfolder, enter);
  const included = pathFrom(top, path);
  return {
    files: [{ path, text }],
    todo: [
      ...(isSetUp(project) ? [] : [INSTALL_TODO]),
      ...(isOurs ? [] : [`Add \`- local: ${included}\` under \`include:\` in ${MAIN_FILE}.`]),
      ...(asking === "some" ? [SPLIT_TODO] : []),
      TOKENS,
      ownersTodo(".gitlab/CODEOWNERS", [...new Set([MAIN_FILE, included])], project),
    ],
  };
}

const isSetUp = ({ setUps }: Project) => setUps.length > 0 && setUps.every(({ debian }) => debian);

function jobsOf(project: Project, files: string[], asksByJob: boolean, enter?: string): string {
  const { checksFile, policyFile, origin, subfolder, setUps } = project;
  const gate = withSuffix("evidence", subfolder);
  const extending = (job: string) => `extends: ${asksByJob ? `[${job}, .evidence-merge-requests]` : job}`;
  const source = [
    `EVIDENCE_REPOSITORY: https://github.com/${origin.repository}.git`,
    `EVIDENCE_COMMIT: ${origin.commit}`,
  ];
  const variables = [
    ...source,
    ...(checksFile ? [`EVIDENCE_CHECKS: ${checksFile}`] : ["EVIDENCE_RUN: YOUR TEST COMMAND"]),
    ...(policyFile ? [`EVIDENCE_POLICY: ${policyFile}`] : []),
    'EVIDENCE_COMMENT: "false"',
  ];
  const packages = setUps.flatMap(({ debian }) => debian?.[0] || []);
  const commands = [
    ...(packages.length > 0 ? ["apt-get update", `apt-get install -y ${packages.join(" ")}`] : []),
    ...setUps.flatMap(({ debian = [], commands }) => [...debian.slice(1), ...commands]),
  ];
  const before = [...(enter ? [enter] : []), ...commands.map(scalar)];
  const stage = stageIn(withoutComments(files.toReversed().join("\n")));
  const keys = [
    extending(".evidence"),
    ...(stage ? [`stage: ${JSON.stringify(stage)}`] : []),
    ...(packages.length > 0 ? ["image: node:24-trixie"] : []),
    ...(isSetUp(project) ? [] : ["# Install what the tests need in a before_script, or name an image with it."]),
    ...(before.length > 0 ? ["before_script:", ...before.map((command) => `  - ${command}`)] : []),
    "variables:",
  ];
  return `${gate}:
${indented(2, keys)}${indented(4, variables)}
${gate}-publish:
  ${extending(".evidence-publish")}
  needs: [${gate}]
  variables:
${indented(4, source)}`;
}

/** After the repository's files that it includes. */
function withIncluded(pipeline: string, top: string): string[] {
  const [included = ""] = /^include:(?:.|\r?\n(?![^\s-]))*/m.exec(withoutComments(pipeline)) ?? [];
  const paths = (included.match(/[\w./-]+\.ya?ml\b/g) ?? []).map((name) => join(top, name));
  return [...paths.filter(isFile).map(textOf), pipeline];
}

const withoutComments = (text: string) => text.replace(/(^| )#.*|^---$/gm, "");

/** Undefined if `test`, where a job goes by default, will do. */
function stageIn(pipeline: string): string | undefined {
  // Only this key is read, as the rest may have GitLab's own tags.
  const [block = ""] = /^stages:.*(?:\r?\n(?:[ \t#\]-].*)?)*/m.exec(pipeline) ?? [];
  const listed = valueAt(readDocument(block, MAIN_FILE, "policy.parse").value, "stages");
  const stages = [listed ?? []]
    .flat(2)
    .map(String)
    .filter((name) => name !== ".pre" && name !== ".post");
  if (stages.includes("test")) return undefined;
  return stages.find((name) => /test|check|verif|valid|qa/i.test(name)) ?? stages[0];
}
