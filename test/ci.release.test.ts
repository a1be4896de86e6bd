// The release's commit, the workflows as files, and the action that judges again. No emulator is needed.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { builtClone, release, released } from "./support/ci/shop";
import { evidence, ROOT, scratch, spawned, writeFiles } from "./support/cli";
import { blocksOf } from "./support/docs";
import { forge, TOKEN } from "./support/forge";
import { git, repository } from "./support/git";
import { findProgram } from "./support/programs";

const textOf = (...path) => readFileSync(join(...path), "utf8");
const actionIn = (folder) => parse(textOf(ROOT, folder, "action.yml"));
const workflowNamed = (name) =>
  blocksOf(textOf(ROOT, "docs/reference/ci.md")).find(({ mark }) => mark.endsWith(`/${name}"`)).text;

/** Our expressions are JavaScript too, once each path has been looked up. */
function evaluate(expression, context) {
  const at = (path) => JSON.stringify(path.split(".").reduce((value, key) => value?.[key], context) ?? "");
  const code = expression.replace(/\$\{\{|\}\}/g, "").replace(/\bgithub\.[\w.]+/g, at);
  return runInNewContext(`(${code})`, { startsWith: (text, start) => text.startsWith(start), cancelled: () => false });
}

describe("a release", () => {
  test("is a commit on top of HEAD that moves no ref, and is not made of uncommitted work", async () => {
    const cwd = builtClone();
    const refs = git(cwd, "show-ref", "--head");
    const [, id] = /git tag v\d+\.\d+\.\d+ (\w+)/.exec((await release(cwd)).stdout);
    expect(git(cwd, "diff", "--name-status", "HEAD", id)).toMatch(/^(A\tpackages\/cli\/(dist|schemas)\/.*\n?)+$/);
    expect(git(cwd, "rev-parse", `${id}~`)).toBe(git(cwd, "rev-parse", "HEAD"));
    expect([git(cwd, "show-ref", "--head"), git(cwd, "status", "--porcelain")]).toEqual([refs, ""]);
    expect(await release(writeFiles(cwd, { "new.js": "" }))).toMatchObject({ code: 1, stdout: "" });
  });

  test("is not built again, and any other commit is", async () => {
    const { folder } = await released();
    const tools = scratch();
    writeFileSync(join(tools, "npx"), '#!/bin/sh\necho "npx $*"\n', { mode: 0o755 });
    const build = () => spawned("sh", [join(folder, "ci/build.sh")], { env: { PATH: `${tools}:${process.env.PATH}` } });
    expect(await build()).toMatchObject({ code: 0, stdout: "" });
    git(folder, "checkout", "--quiet", "main");
    expect((await build()).stdout).toMatch(/^npx -y pnpm@\S+ run build:cli$/m);
  });
});

test("no script of an action holds an expression", () => {
  const steps = [".", "ci/publish"].flatMap((folder) => actionIn(folder).runs.steps);
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

describe("judging again", () => {
  const HEAD = "a".repeat(40);
  const said = (body, action = "created") => ({ action, issue: { number: 7, pull_request: {} }, comment: { body } });
  const reviewed = (state, commit_id = HEAD, action = "submitted") => ({
    action,
    review: { state, commit_id },
    pull_request: { number: 7, head: { sha: HEAD } },
  });

  test("each event starts its own jobs in the workflow of `init`, and no skipped one is the check", async () => {
    const cwd = repository({});
    await evidence(["init", "--ci", "github"], { cwd });
    const { jobs } = parse(textOf(cwd, ".github/workflows/evidence.yml"));
    const from = (full_name) => ({ pull_request: { head: { sha: HEAD, repo: { full_name } } } });
    for (const [event_name, event, started] of [
      ["push", {}, "gate record"],
      ["merge_group", {}, "gate"],
      ["pull_request", from("acme/shop"), "gate comment"],
      ["pull_request", from("stranger/shop"), "gate"],
      ["pull_request_review", reviewed("approved"), "rejudge"],
      ["pull_request_review", reviewed("dismissed", HEAD, "dismissed"), "rejudge"],
      ["pull_request_review", reviewed("approved", "b".repeat(40)), ""],
      ["pull_request_review", reviewed("changes_requested"), "rejudge"],
      ["pull_request_review", reviewed("commented"), ""],
      ["issue_comment", said("/evidence approve aaaaaaa Fine"), "rejudge"],
      ["issue_comment", { ...said("No", "edited"), changes: { body: { from: "/evidence approve" } } }, "rejudge"],
      ["issue_comment", said("Paste /evidence approve"), ""],
      ["issue_comment", { ...said("/evidence approve"), issue: { number: 8 } }, ""],
    ]) {
      const context = { github: { event_name, event, repository: "acme/shop" } };
      const ids = Object.keys(jobs).filter((id) => evaluate(jobs[id].if, context));
      expect([event_name, ids.join(" ")]).toEqual([event_name, started]);
      expect(evaluate(jobs.gate.name, context) === "gate").toBe(ids.includes("gate"));
    }
  });

  /** `runs` are the answers to each look at the pull request's run. */
  async function rejudge(event, runs, { permission = "write", status = 201, reviews = [] } = {}) {
    const answers = {
      "collaborators/ann/permission": () => ({ permission }),
      "pulls/7": () => ({ state: "open", head: { sha: HEAD } }),
      "pulls/7/reviews?per_page=100": () => reviews,
      "actions/runs/99": () => ({ workflow_id: 5 }),
      [`actions/workflows/5/runs?event=pull_request&head_sha=${HEAD}&per_page=1`]: () => ({
        workflow_runs: runs
          .splice(0, 1)
          .map((conclusion) => ({ id: 42, conclusion, status: conclusion ? "completed" : "in_progress" })),
      }),
    };
    const pathOf = ({ pathname, search }) => pathname.replace("/api/repos/acme/shop/", "") + search;
    const { env, requests } = await forge("github", {
      intercept: ({ method, url }) => (method === "POST" ? { status } : { json: answers[pathOf(url)]() }),
    });
    const GITHUB_EVENT_PATH = join(scratch({ e: JSON.stringify({ ...event, sender: { login: "ann" } }) }), "e");
    const main = join(ROOT, "ci/rejudge/main.mjs");
    const ended = await spawned("node", [main], {
      env: { ...env, GITHUB_EVENT_PATH, GITHUB_RUN_ID: "99", INPUT_TOKEN: TOKEN },
    });
    return { ...ended, started: requests.filter(({ method }) => method === "POST").map(({ url }) => pathOf(url)) };
  }

  test.each([
    ["an approval", said("/evidence"), ["failure"], ["actions/runs/42/rerun-failed-jobs"]],
    ["one that comes during the run", reviewed("approved"), [null, "failure"], ["actions/runs/42/rerun-failed-jobs"]],
    ["one that is taken back", said("/evidence", "deleted"), ["success"], ["actions/runs/42/rerun"]],
    ["one of what has passed", reviewed("approved"), ["success"], []],
    ["one of a run that waits for leave", said("/evidence"), ["action_required"], []],
    ["one with no run", said("/evidence"), [], []],
  ])("%s", async (_, event, runs, started) => {
    expect(await rejudge(event, runs)).toMatchObject({ code: 0, started });
  });

  test("a request for changes runs it again only if it takes an approval back", async () => {
    const by = (login) => ({ reviews: [{ user: { login }, state: "APPROVED", commit_id: HEAD }] });
    expect(await rejudge(reviewed("changes_requested"), ["success"], by("bob"))).toMatchObject({
      code: 0,
      started: [],
    });
    expect((await rejudge(reviewed("changes_requested"), ["success"], by("ann"))).started).toEqual([
      "actions/runs/42/rerun",
    ]);
  });

  test("a stranger starts nothing, and a token that cannot says what to do", async () => {
    expect(await rejudge(said("/evidence"), ["failure"], { permission: "read" })).toMatchObject({
      code: 0,
      started: [],
    });
    const refused = await rejudge(reviewed("approved"), ["failure"], { status: 403 });
    expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining("Re-run the gate by hand") });
  });
});

const actionlint = findProgram(["actionlint"], "linting the Action and the workflows");
const yamllint = findProgram(["yamllint"], "linting the YAML that init writes");

/** With a long origin, and a second project in a folder. */
async function initialized(system) {
  const resolved = `git+ssh://git@github.com/a-long-named-owner/evidence.git#${"ab".repeat(20)}`;
  const cwd = repository({
    "package.json": "{}",
    "package-lock.json": JSON.stringify({ packages: { "node_modules/evidence": { resolved } } }),
    "services/billing/go.mod": "module billing\n",
    "services/billing/pom.xml": "<project/>",
    "services/billing/requirements.txt": "",
  });
  for (const folder of [".", "services/billing"])
    await evidence(["init", "--no-try", "--ci", system], { cwd: join(cwd, folder) });
  return cwd;
}

test.skipIf(!actionlint)("actionlint accepts the actions, our workflow, those in the docs and `init`'s", async () => {
  const cwd = await initialized("github");
  expect(readdirSync(join(cwd, ".github/workflows"))).toHaveLength(4);
  // actionlint does not look into a composite action's steps, so they are also given to it as a workflow.
  const inputs = Object.fromEntries(Object.keys(actionIn(".").inputs).map((name) => [name, { type: "string" }]));
  const job = { "runs-on": "ubuntu-latest", strategy: { matrix: { leg: ["a"] } } };
  const asWorkflow = (folder) =>
    stringify({ on: { workflow_call: { inputs } }, jobs: { job: { ...job, steps: actionIn(folder).runs.steps } } });
  writeFiles(cwd, {
    "action.yml": textOf(ROOT, "action.yml"),
    ".github/workflows/steps.yml": asWorkflow("."),
    ".github/workflows/publish.yml": asWorkflow("ci/publish"),
    ".github/workflows/ours.yml": textOf(ROOT, ".github/workflows/ci.yml"),
    ".github/workflows/ci.yml": workflowNamed("gate.yml").replace("OWNER/evidence@COMMIT", "./"),
    ".github/workflows/shards.yml": workflowNamed("shards.yml"),
  });
  expect(await spawned(actionlint, [], { cwd })).toEqual({ code: 0, stdout: "", stderr: "" });
});

test.skipIf(!yamllint).each([
  ["github", [".github"]],
  ["gitlab", [".gitlab", ".gitlab-ci.yml"]],
])("yamllint accepts what `init --ci %s` writes", async (system, paths) => {
  // It warns of the key `on` in every workflow.
  const rules = "{extends: default, rules: {truthy: {check-keys: false}}}";
  const linted = await spawned(yamllint, ["--strict", "-d", rules, ...paths], { cwd: await initialized(system) });
  expect(linted).toEqual({ code: 0, stdout: "", stderr: "" });
});
