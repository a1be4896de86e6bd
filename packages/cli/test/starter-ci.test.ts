import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { evidence } from "../../../test/support/cli";
import { git, repository } from "../../../test/support/git";

const init = (system, cwd) => evidence(["init", "--no-try", "--ci", system], { cwd });
const yamlOf = (...path) => parse(readFileSync(join(...path), "utf8"));
const WORKFLOW = ".github/workflows/evidence.yml";

async function stepsFor(files) {
  const cwd = repository(files);
  await init("github", cwd);
  return yamlOf(cwd, WORKFLOW).jobs.gate.steps;
}

test("no job that can write has the project's code, and the workflows get code owners", async () => {
  const cwd = repository({});
  const { stdout } = await init("github", cwd);
  expect(stdout).toMatch(/CODEOWNERS:\n +\/\.github\/workflows\/ @\S+\n +\/evidence\.policy\.yaml @/);
  const [forks, gate] = readdirSync(join(cwd, ".github/workflows")).map((name) =>
    yamlOf(cwd, ".github/workflows", name),
  );
  expect(forks.on.workflow_run.workflows).toEqual([gate.name]);
  const jobs = [gate, forks].flatMap(({ jobs }) => Object.values(jobs));
  const writing = jobs.filter(({ permissions }) => Object.values(permissions).includes("write"));
  expect(writing.map(({ steps }) => steps)).toEqual(Array(4).fill([{ uses: expect.stringContaining("/ci/") }]));
});

test.each(["trunk", "develop"])("the only branch, %s, is the default one", async (branch) => {
  const cwd = repository({});
  git(cwd, "branch", "-m", branch);
  await init("github", cwd);
  expect(yamlOf(cwd, WORKFLOW).on.push.branches).toEqual([branch]);
});

test.each([
  ["stable", true],
  ["master", false],
])("on a feature branch, %s is the default one, which is a guess: %s", async (branch, isGuess) => {
  const cwd = repository({});
  git(cwd, "branch", "-m", branch);
  git(cwd, "switch", "-qc", "add-gate");
  const { stdout } = await init("github", cwd);
  expect([yamlOf(cwd, WORKFLOW).on.push.branches, stdout.includes("is a guess")]).toEqual([[branch], isGuess]);
});

const ID = "ab".repeat(20);

test.each([
  ["pnpm-lock.yaml", `packages:\n\n  evidence@https://codeload.github.com/acme/evidence/tar.gz/${ID}:\n`],
  [
    "yarn.lock",
    `"evidence@github:acme/evidence":\n  version "1"\n  resolved "https://codeload.github.com/acme/evidence/tar.gz/${ID}"\n`,
  ],
  [
    "yarn.lock",
    `"evidence@acme/evidence":\n  resolution: "evidence@https://github.com/acme/evidence.git#commit=${ID}"\n`,
  ],
])("the Action's commit is read from %s", async (name, text) => {
  expect((await stepsFor({ [name]: text })).at(-1).uses).toBe(`acme/evidence@${ID}`);
});

const checks = (run) => ({ "evidence.checks.yaml": `checks:\n  - id: test\n    run: ${run}\n` });

test.each([
  [{ "package.json": "{}", "pnpm-lock.yaml": "", ".nvmrc": "22" }, /setup-node.*\.nvmrc.*pnpm install --frozen/],
  [{ "package.json": "{}", "package-lock.json": "{}" }, /"npm ci"/],
  [{ "package.json": "{}", "package-lock.json": "{}", ".gitignore": "package-lock.json" }, /"npm install /],
  [{ "pyproject.toml": "", ...checks("uv run --frozen pytest") }, /setup-python.*pip install uv.*uv sync/],
  [
    {
      "pyproject.toml": "[build-system]\n[project.optional-dependencies]\ndocs = []\ntest = []\n[tool.x]\ndev = 1\n",
      "requirements-dev.txt": "",
      ...checks(".venv/bin/python -m pytest"),
    },
    /venv \.venv.*\.venv\/bin\/python -m pip install -r requirements-dev\.txt -e '\.\[test\]' pytest pytest-cov"/,
  ],
  [{ "go.mod": "", ".golangci.yml": 'version: "2"', ...checks("golangci-lint run") }, /setup-go.*golangci-lint\/v2/],
  [{ "Cargo.toml": "", ...checks("cargo llvm-cov nextest") }, /cargo-llvm-cov.*cargo-nextest/],
  [{ "build.gradle.kts": "", ...checks("./gradlew test") }, /setup-java/],
  [checks("dotnet test"), /setup-dotnet/],
  [{ Gemfile: "", ...checks("bundle exec rspec") }, /setup-ruby.*bundle install/],
  [{ "composer.json": "{}", ...checks("php vendor/bin/phpunit") }, /setup-php.*composer install/],
])("the workflow sets up the toolchain of %j", async (files, steps) => {
  expect(JSON.stringify(await stepsFor(files))).toMatch(steps);
});

async function jobsFor(pipeline, more?) {
  const cwd = repository({ ".gitlab-ci.yml": pipeline, "web/": "", ...more });
  await init("gitlab", join(cwd, "web"));
  return yamlOf(cwd, ".gitlab/evidence.yml");
}

test.each([
  ["stages: [build, test, deploy]", undefined],
  ["stages:\n- .pre\n# Compile\n- build\n- verify\n- deploy\na: {script: !reference [.b, script]}", "verify"],
  ["stages: [\n  build,\n  deploy\n]", "build"],
  ["include: [{local: /ci/stages.yml}]", "qa"],
  ["lint: {script: echo}", undefined],
])("on GitLab, it finds a stage among %j", async (pipeline, stage) => {
  const job = (await jobsFor(pipeline, { "ci/stages.yml": "---\nstages: [build, qa]" }))["evidence-web"];
  expect([job.stage, job.before_script]).toEqual([stage, ["cd web"]]);
});

const RULE = '  rules:\n    - if: $CI_PIPELINE_SOURCE == "merge_request_event"\n';

test.each([
  ["a:\n  script: x", false],
  [`a:\n${RULE}`, true],
  ["a:\n  rules:\n    - if: '$CI_MERGE_REQUEST_IID'\n", true],
  ["a:\n  only:\n    - main\n    - merge_requests\n", true],
  ["a:\n  only: [merge_requests]\n", true],
  ["a:\n  only: [main]\n  except:\n    - merge_requests\n", false],
  [`a:\n${RULE}      when: never\n`, false],
  [`a:\n${RULE.replaceAll("  ", "# ")}`, false],
  [`workflow:\n  name: x\n\n${RULE}a:\n${RULE}`, false],
  [`workflow:\n  name: x\na:\n${RULE}`, true],
  ["a: {rules: [{changes: [src/*]}]}", true],
  ["a: {rules: [{if: $CI_COMMIT_TAG, when: never}, {when: on_success}]}", true],
  ["a: {rules: [{changes: [docs/*], when: never}, {when: manual}]}", true],
  ["a: {rules: [{if: $CI_MERGE_REQUEST_ID, when: never}, {when: always}]}", false],
  ["a: {rules: [{if: $CI_MERGE_REQUEST_TITLE =~ /^Draft/, when: never}, {when: always}]}", true],
  ["a: {rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH, changes: [src/*]}]}", false],
  ["a: {rules: [{if: $CI_COMMIT_REF_NAME == 'main' || $DEPLOY}]}", false],
  ["a: {rules: [{if: $CI_PIPELINE_SOURCE != 'schedule'}]}", true],
  ["a: {rules: [{if: $CI_PIPELINE_SOURCE != 'push', when: never}, {when: always}]}", false],
  ["a: {rules: [{if: ($CI_COMMIT_TAG || $CI_PIPELINE_SOURCE =~ /^merge/) && $SKIP == null}]}", true],
  ["a: {rules: [{if: ($CI || $CI_COMMIT_TAG) && $CI_COMMIT_BRANCH}]}", false],
  [".unused: {rules: [{when: always}]}\na: {script: x}", false],
  [".b: {rules: [{when: always}]}\na: {extends: .b}", true],
  [".b: &b {rules: [{when: always}]}\na: {<<: *b}", true],
  [
    ".b: {rules: [{if: $CI_MERGE_REQUEST_ID, when: never}]}\na: {rules: [!reference [.b, rules], {when: always}]}",
    false,
  ],
  ["include: [{local: a.yml, rules: [{exists: [a]}]}]\na: {script: x}", false],
  ["a: {extends: a, rules: *missing}", false],
])("on GitLab, beside %j it asks for a merge request's pipeline: %s", async (pipeline, asks) => {
  const { include, ...jobs } = await jobsFor(pipeline);
  expect(Object.values(jobs).map((job) => job.extends.includes(".evidence-merge-requests"))).toEqual([asks, asks]);
});

test("on GitLab, it says so if an included job takes the gate into a pipeline that others are not in", async () => {
  const cwd = repository({
    ".gitlab-ci.yml": "include:\n# Ours\n- local: ci/a.yml\nb: {script: x}",
    "ci/a.yml": "a: {rules: [{changes: [src/*]}]}",
  });
  expect((await init("gitlab", cwd)).stdout).toContain("Only some of your jobs");
});

test("on GitLab, a first pipeline is for merge requests, and installs the toolchain beside Node", async () => {
  const cwd = repository({ "go.mod": "module m\n" });
  await init("gitlab", cwd);
  const { workflow, evidence: job } = yamlOf(cwd, ".gitlab-ci.yml");
  expect(workflow.rules[0].if).toContain("merge_request_event");
  expect(job.before_script).toContain("apt-get install -y golang-go");
});
