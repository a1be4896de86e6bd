// The real Action under `act`, with stand-ins for GitHub's API, its git hosting and its own actions.

import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { hosting, offline } from "./support/ci/hosting";
import { approvalIn, CHANGES, initializedShop, released, SHOP } from "./support/ci/shop";
import { ROOT, scratch, spawned, writeFiles } from "./support/cli";
import { blocksOf } from "./support/docs";
import { forge, TOKEN } from "./support/forge";
import { commit, git, repository } from "./support/git";
import { findProgram } from "./support/programs";

const act = findProgram(["act"], "the Action under act");
const TIMEOUT = 20 * 60_000;

const STAND_INS = {
  "checkout@v7": ["checkout"],
  "setup-node@v7": ["setup-node"],
  "upload-artifact@v7": ["upload-artifact"],
  "download-artifact@v8": ["download-artifact"],
  "cache@v5": ["cache/save", "cache/restore"],
};

function standInFor(names) {
  const source = pathToFileURL(join(ROOT, "test/support/ci/stand-in.mjs"));
  const inputs = { token: { default: `\${{ github.token }}` } };
  const folder = scratch();
  for (const name of names)
    writeFiles(join(folder, name.split("/")[1] ?? ""), {
      "action.yml": stringify({ name, inputs, runs: { using: "node24", main: "main.mjs" } }),
      "main.mjs": `import { standIn } from "${source}";\nstandIn("${name}");`,
    });
  return folder;
}

/** Hosts the repository at `work` as acme/shop, and starts its workflows as its events would. */
async function onGitHub(work, evidence) {
  const reruns = [];
  const api = await forge("github", {
    intercept: ({ url }, serve) =>
      /rerun/.test(url.pathname) && reruns.push(url.pathname) ? { status: 201 } : serve(),
  });
  const [host, machine] = [await hosting({ readers: [], writer: TOKEN }), await offline()];
  const origin = join(host.root, "acme/shop.git");
  git(work, "clone", "--bare", "--quiet", ".", origin);
  git(work, "remote", "add", "origin", `${host.url}/acme/shop`);
  const store = scratch();
  const local = [
    `acme/evidence@${evidence.id}=${evidence.folder}`,
    ...Object.entries(STAND_INS).map(([action, names]) => `actions/${action}=${standInFor(names)}`),
  ];
  let lastRun = 0;

  async function start(name, event, { ref = "refs/heads/main", id = ++lastRun, attempt = 1 } = {}) {
    const env = {
      GITHUB_SERVER_URL: host.url,
      GITHUB_API_URL: api.env.GITHUB_API_URL,
      GITHUB_REPOSITORY: "acme/shop",
      GITHUB_REF: ref,
      SHA_REF: git(origin, "rev-parse", ref),
      GITHUB_RUN_ID: id,
      GITHUB_RUN_ATTEMPT: attempt,
      STAND_IN_STORE: store,
      STAND_IN_NODE: dirname(process.execPath),
    };
    const payload = JSON.stringify({ repository: { default_branch: "main", full_name: "acme/shop" }, ...event });
    const args = [
      [name, "--json", "--eventpath", join(scratch({ payload }), "payload"), "--secret", `GITHUB_TOKEN=${TOKEN}`],
      ["-P", "ubuntu-latest=-self-hosted", "--no-skip-checkout", "--container-daemon-socket", "-"],
      ["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
      ...local.map((one) => ["--local-repository", one]),
      ...Object.entries(env).map(([key, value]) => ["--env", `${key}=${value}`]),
    ];
    const ended = await spawned(act, args.flat(), {
      cwd: work,
      env: { ...machine.env, ACT_DISABLE_VERSION_CHECK: "1" },
    });
    expect(machine.strays).toEqual([]);
    const lines = (ended.stdout.match(/^\{.*/gm) ?? []).map((line) => JSON.parse(line));
    const results = lines.filter(({ jobResult }) => jobResult && jobResult !== "skipped");
    const artifact = (start) => {
      const run = join(store, "runs", String(id));
      return readdirSync(run).flatMap((one) => (one.startsWith(start) ? readdirSync(join(run, one)) : []));
    };
    return {
      id,
      artifact,
      jobs: Object.fromEntries(results.map(({ jobID, jobResult }) => [jobID, jobResult])),
      log: `${lines.map(({ jobID, msg }) => `${jobID}: ${msg.trimEnd()}`).join("\n")}\n${ended.stderr}`,
      again: () => start(name, event, { ref, id, attempt: attempt + 1 }),
    };
  }

  function push() {
    git(work, "push", "--quiet", origin, "main");
    return start("push", { ref: "refs/heads/main", before: git(work, "rev-parse", "main~") });
  }

  /** Commits `files` on top of `from`, and tests the trial merge. */
  async function pullRequest(files, { from = "main", owner = "acme" } = {}) {
    git(work, "checkout", "--quiet", "--detach", from);
    const head = { sha: commit(work, files), ref: "topic", repo: { full_name: `${owner}/shop` } };
    git(work, "checkout", "--quiet", "--detach", "main");
    git(work, "merge", "--quiet", "--no-ff", "-m", "Merge", head.sha);
    git(work, "push", "--quiet", "--force", origin, "HEAD:refs/pull/7/merge");
    git(work, "checkout", "--quiet", "main");
    const base = { sha: git(work, "rev-parse", "main"), ref: "main" };
    const request = { number: 7, state: "open", user: { login: "bob" }, head, base };
    Object.assign(api.routes, { "repos/acme/shop/pulls/7": request, "repos/acme/shop/pulls": [request] });
    const event = { action: "synchronize", number: 7, pull_request: request };
    return { head, ...(await start("pull_request", event, { ref: "refs/pull/7/merge" })) };
  }
  return { api, origin, reruns, start, push, pullRequest };
}

const expectJobs = ({ jobs, log }, expected) => expect(jobs, log).toEqual(expected);

test.skipIf(!act)(
  "the workflow of `init` takes a project from a push to an approval, and past it",
  { timeout: TIMEOUT },
  async () => {
    const evidence = await released();
    const work = await initializedShop(evidence, "github");
    const { api, origin, reruns, start, push, pullRequest } = await onGitHub(work, evidence);
    function ours() {
      const own = api.comments.filter(({ author }) => author === api.owner);
      expect(own).toHaveLength(1);
      return own[0];
    }

    const pushed = await push();
    expectJobs(pushed, { gate: "success", record: "success" });
    expect(pushed.log).not.toContain("is not a release");
    expect(git(origin, "ls-tree", "--name-only", "refs/evidence/history")).toMatch(/^gate\S*\.run$/);

    const passing = await pullRequest(CHANGES.passing);
    expectJobs(passing, { gate: "success", comment: "success" });
    expect(passing.log).toContain(`the run recorded for ${git(work, "rev-parse", "--short=12", "main")}`);
    expect(passing.artifact("evidence-gate")).toEqual(expect.arrayContaining(["report.html", "run.evidence"]));
    expect(ours().body).toMatch(new RegExp(`PASS.*/acme/shop/actions/runs/${passing.id}#artifacts`, "s"));

    expectJobs(await pullRequest(CHANGES.failing), { gate: "failure", comment: "success" });
    expect(ours().body).toMatch(/FAIL.*totals the price/s);

    const rewriting = await pullRequest(CHANGES.rewriting);
    expectJobs(rewriting, { gate: "failure", comment: "success" });
    expect(ours().body).toContain("REVIEW");

    const { body } = api.add("ann", approvalIn(ours()));
    Object.assign(api.routes, {
      "repos/acme/shop/collaborators/ann/permission": { permission: "write" },
      "repos/acme/shop/actions/runs/99": { workflow_id: 5 },
      "repos/acme/shop/actions/workflows/5/runs": {
        workflow_runs: [{ id: rewriting.id, status: "completed", conclusion: "failure" }],
      },
    });
    const said = {
      action: "created",
      issue: { number: 7, pull_request: {} },
      comment: { body },
      sender: { login: "ann" },
    };
    expectJobs(await start("issue_comment", said, { id: 99 }), { rejudge: "success" });
    expect(reruns).toEqual([`/api/repos/acme/shop/actions/runs/${rewriting.id}/rerun-failed-jobs`]);
    expectJobs(await rewriting.again(), { gate: "success", comment: "success" });
    expect(ours().body).toMatch(/PASS.*The price has changed/s);

    const later = await pullRequest(CHANGES.later, { from: rewriting.head.sha });
    expectJobs(later, { gate: "failure", comment: "success" });
    expect(later.log).toContain("the comment by ann approves nothing");
    expect(approvalIn(ours())).toContain(later.head.sha);

    const fork = await pullRequest(CHANGES.failing, { owner: "stranger" });
    expectJobs(fork, { gate: "failure" });
    expect(fork.log).toMatch(/Summary.*FAIL.*totals the price/s);
    const of = { id: fork.id, event: "pull_request", head_sha: fork.head.sha, head_branch: "topic" };
    const completed = { action: "completed", workflow_run: { ...of, head_repository: fork.head.repo } };
    expectJobs(await start("workflow_run", completed), { comment: "success" });
    expect(ours().body).toMatch(/fork's own run.*FAIL/s);
    expect(git(origin, "ls-tree", "refs/evidence/history").split("\n")).toHaveLength(1);
  },
);

test.skipIf(!act)("`run` with its outputs, on an old Node, and the recipe's shards", { timeout: TIMEOUT }, async () => {
  const evidence = await released();
  const blocks = blocksOf(readFileSync(join(ROOT, "docs/reference/ci.md"), "utf8"));
  const recipe = blocks.find(({ mark }) => mark.includes("shards.yml")).text.replace("-of-4", "-of-1");
  const uses = `acme/evidence@${evidence.id}`;
  const workflow = parse(recipe.replace("OWNER/evidence@COMMIT", uses));
  const { test: shards, gate } = workflow.jobs;
  const runner = "node --test --test-reporter=junit --test-reporter-destination=reports/junit.xml";
  // Of a matrix of one, which download-artifact gives no folder.
  shards.strategy.matrix.shard = [1];
  for (const step of shards.steps) step.run &&= step.run.replace(/npx vitest .*\.xml/, runner);
  gate.steps.at(-1).with = { label: "reports-{shard}" };

  const tools = scratch({ node: '#!/bin/sh\n[ "$1" = --version ] && echo v18.0.0\n' });
  chmodSync(join(tools, "node"), 0o755);
  const run = `node --version | grep v18\nmkdir -p reports\n${runner.replace("node", process.execPath)}`;
  workflow.jobs.old = {
    "runs-on": "ubuntu-latest",
    steps: [
      { uses: "actions/checkout@v7" },
      { run: `echo ${tools} >> "$GITHUB_PATH"` },
      { uses, id: "evidence", with: { run, upload: false }, "continue-on-error": true },
      {
        run: 'echo "Result: $RESULT"; ls "$PACK" "$HTML" "$DIRECTORY"/*.verdict.json',
        env: Object.fromEntries(
          ["result", "pack", "html", "directory"].map((name) => [
            name.toUpperCase(),
            `\${{ steps.evidence.outputs.${name} }}`,
          ]),
        ),
      },
    ],
  };
  const work = repository({ ...SHOP, ".github/workflows/gate.yml": stringify(workflow) });
  commit(work);
  const { api, push, pullRequest } = await onGitHub(work, evidence);

  const pushed = await push();
  expectJobs(pushed, { test: "success", gate: "success", old: "success" });
  expect(pushed.log).toContain("old: Result: pass");
  expect(pushed.artifact("evidence-old")).toEqual([]);

  // A shard that failed is a failed job, so it can be run again. The history is the cache's.
  const failing = await pullRequest(CHANGES.failing);
  expectJobs(failing, { test: "failure", gate: "failure", old: "success" });
  expect(failing.log).toContain("old: Result: fail");
  expect(failing.log).toMatch(/^gate: .*1 earlier run/m);
  expect(api.comments.map(({ body }) => body)).toEqual(Array(2).fill(expect.stringMatching(/FAIL.*totals the price/s)));
});
