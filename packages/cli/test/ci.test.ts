// The steps that the Action and the GitLab template call. The release tests run those two themselves.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { forge, TOKEN } from "../../../test/support/forge";
import { commit, git, repository } from "../../../test/support/git";

const REF = "refs/evidence/history";
const textOf = (...path) => readFileSync(join(...path), "utf8");

/** A valid name for a branch, which leaves a file if a shell ever reads it as code. */
const ODD = "a\"';$(>ran)`>ran`";

const report = (...cases) =>
  `<testsuite name="s">${cases.map((name) => `<testcase name="${name}">${name.endsWith("!") ? "<failure/>" : ""}</testcase>`).join("")}</testsuite>`;
const PROJECT = {
  ".gitignore": "reports/\n",
  "tests.xml": report("a", "old!"),
  "evidence.policy.yaml": "policy: pr\ngates: [{id: no-new-failures, metric: changes.new_failures, max: 0}]",
};
const BROKEN = { "tests.xml": report("a", "old!", "new!") };
const RUN = "mkdir -p reports\ncp tests.xml reports/junit.xml\n! grep -q failure tests.xml || exit 1";

/** A repository with a parent to its last commit, and its bare copy, as acme/shop. */
function hosted(files = PROJECT) {
  const [work, server] = [repository(files), scratch()];
  commit(work);
  git(work, "init", "--bare", "-qb", "main", join(server, "acme/shop.git"));
  return { work, server: `file://${server}`, origin: join(server, "acme/shop.git") };
}

function checkout({ work, origin }, ref, ...flags) {
  git(work, "push", "-qf", "--all", origin);
  const cwd = scratch();
  git(cwd, "init");
  git(cwd, "remote", "add", "origin", `file://${origin}`);
  git(cwd, "fetch", ...flags, "origin", ref);
  git(cwd, "checkout", "--detach", "FETCH_HEAD");
  return cwd;
}

function branch({ work }, files, name = "topic") {
  git(work, "checkout", "-qB", name, "main");
  const head = commit(work, files);
  git(work, "checkout", "-q", "main");
  return head;
}

const asVariables = (inputs) =>
  Object.fromEntries(Object.entries(inputs).map(([name, value]) => [`EVIDENCE_${name.toUpperCase()}`, value]));

describe("on GitHub", () => {
  /** @param between what the Action's other steps do before it judges. */
  async function job(host, inputs, { name = "push", ref = "main", event = {}, folder = "", env: more, between } = {}) {
    const top = checkout(host, ref, "--depth=1");
    const payload = JSON.stringify({ repository: { default_branch: "main" }, ...event });
    const temp = scratch({ payload, outputs: "", summary: "" });
    const env = {
      ...more,
      GITHUB_ACTIONS: "true",
      GITHUB_WORKFLOW: "Gate",
      GITHUB_JOB: "gate",
      GITHUB_EVENT_NAME: name,
      GITHUB_REF: event.pull_request ? "refs/pull/7/merge" : `refs/heads/${ref}`,
      GITHUB_SERVER_URL: host.server,
      GITHUB_REPOSITORY: "acme/shop",
      GITHUB_TOKEN: TOKEN,
      GITHUB_EVENT_PATH: join(temp, "payload"),
      GITHUB_OUTPUT: join(temp, "outputs"),
      GITHUB_STEP_SUMMARY: join(temp, "summary"),
      RUNNER_TEMP: temp,
      ...asVariables(inputs),
    };
    const cwd = join(top, folder);
    const outputs = () =>
      Object.fromEntries([...textOf(temp, "outputs").matchAll(/^(.+?)=(.*)$/gm)].map((one) => one.slice(1)));
    const prepared = await evidence(["ci", "prepare"], { cwd, env });
    between?.(outputs(), cwd);
    const { code, stdout, stderr } = await evidence(["ci", "judge"], { cwd, env });
    function publish() {
      cpSync(outputs().handover, join(temp, "evidence-handover"), { recursive: true });
      return evidence(["ci", "publish"], { cwd: scratch(), env });
    }
    return {
      code,
      log: prepared.stderr + stderr + stdout,
      outputs: outputs(),
      summary: textOf(temp, "summary"),
      cwd,
      publish,
    };
  }

  function pullRequest(host, files, inputs, more?) {
    const [base, head] = [git(host.work, "rev-parse", "main"), branch(host, files, ODD)];
    const event = { pull_request: { number: 7, base: { sha: base }, head: { sha: head } } };
    return job(host, { comment: "false", ...inputs }, { name: "pull_request", ref: ODD, event, ...more });
  }

  test("`run` gets a baseline with no history, and sees neither secret", async () => {
    const [host, service, keys] = [hosted(), await forge("github"), scratch()];
    await evidence(["keygen", "-o", "ci"], { cwd: keys });
    const run = `test -z "$GITHUB_TOKEN$EVIDENCE_SIGNING_KEY"\n${RUN}`;
    const inputs = {
      run,
      job: ODD,
      args: `--title "a $(>ran) "'b c'`,
      signing_key: textOf(keys, "ci.key"),
      comment: "",
    };
    const { code, log, outputs, summary, cwd } = await pullRequest(host, BROKEN, inputs, { env: service.env });
    expect({ code, ...outputs }, log).toMatchObject({ code: 1, result: "fail", "exit-code": "1" });
    expect(log).toMatch(/Baseline: made on the base.*^::error /ms);
    for (const text of [summary, service.comments[0].body]) expect(text).toContain("new!");
    expect(textOf(outputs.html)).toContain("a $(&gt;ran) b c");
    expect(readdirSync(outputs.directory)).toContain("pr.receipt.json");
    expect([existsSync(outputs.pack), existsSync(join(cwd, "ran"))]).toEqual([true, false]);

    const known = await pullRequest(host, { "tests.xml": report("a", "b", "old!") }, { run: RUN });
    expect(known, known.log).toMatchObject({ code: 0, outputs: { result: "pass" } });
  });

  test("a secret that is pasted into `run` stays in the log, and failures do not excuse what did not run", async () => {
    const { code, outputs, summary } = await pullRequest(
      hosted(),
      { "a.js": "" },
      { run: `: hunter2\n${RUN.replace(" || exit 1", " || false")}\ntouch linted` },
    );
    expect({ code, summary }).toEqual({ code: 1, summary: expect.stringContaining("did not run") });
    expect(summary + textOf(outputs.html)).not.toContain("hunter2");
  });

  test("`run` knows the exit code of make, and what a package's script left out", async () => {
    const script = "mkdir -p reports; cp tests.xml reports; false";
    const host = hosted({
      ...PROJECT,
      Makefile: `test:\n\t${script}\n`,
      "package.json": JSON.stringify({ scripts: { test: "make test -s || exit 1 && eslint" } }),
    });
    expect(await pullRequest(host, { "a.js": "" }, { run: "make test" })).toMatchObject({ code: 0 });
    expect((await pullRequest(host, { "a.js": "" }, { run: "npm test" })).log).toContain("`eslint` in package.json");
  });

  test("a report of an earlier step counts, but not for the base, and one that git tracks does not", async () => {
    const host = hosted({ ...PROJECT, "kept/x.xml": report("b") });
    const between = (_, cwd) => writeFiles(cwd, { "reports/earlier.xml": report("early!") });
    const { code, log } = await pullRequest(host, { "a.js": "" }, { run: RUN }, { between });
    expect({ code, log }).toEqual({ code: 1, log: expect.stringMatching(/✗ no-new-failures.*early!/s) });
    expect((await pullRequest(host, { "a.js": "" }, { run: "true", reports: "kept" })).log).toContain("left over");
  });

  test("the cache serves until it is taken into the repository, and only a push is pushed", async () => {
    const [host, cache] = [hosted(), scratch()];
    const between = (outputs) => outputs["needs-cache"] === "true" && cpSync(cache, outputs.cache, { recursive: true });
    const first = await job(host, { run: RUN }, { between });
    // The path is part of a cache's identity.
    expect(first.outputs).toMatchObject({
      "save-cache": "true",
      name: "gate-3419250b",
      cache: expect.stringMatching(/\/evidence\/history-3419250b\w{32}$/),
    });
    cpSync(first.outputs.cache, cache, { recursive: true });
    commit(host.work, { "a.js": "" });
    const second = await job(host, { run: RUN }, { between });
    expect(second.log).toContain("Baseline: the run recorded");
    expect((await second.publish()).stdout).toContain("Pushed 2 runs");

    commit(host.work, { "b.js": "" });
    const byHand = await job(host, { run: RUN }, { name: "workflow_dispatch", between });
    expect(byHand).toMatchObject({ code: 0, log: expect.stringContaining(`on 2 commits, in ${REF}`) });
    expect([byHand.outputs["needs-cache"], byHand.outputs["save-cache"]]).toEqual(["false", undefined]);
    expect((await byHand.publish()).stdout).toContain("left no run");
    expect(git(host.origin, "ls-tree", REF).split("\n")).toHaveLength(2);
  });

  test("each leg and folder has its own name, and its comment waits for `publish`", async () => {
    const host = hosted({ "web/c.yaml": "checks: [{id: look, run: exit 1, severity: review}]" });
    const service = await forge("github");
    const inputs = { checks: "c.yaml", matrix: '{\n  "os": "linux"\n}' };
    const { code, outputs, publish } = await pullRequest(host, {}, inputs, { folder: "web", env: service.env });
    expect({ code, ...outputs }).toMatchObject({ code: 4, result: "review", job: "gate (os: linux) in web" });
    expect(service.comments).toEqual([]);
    await publish();
    expect(service.comments[0].body).toContain("gate (os: linux) in web");
  });

  test("a push to a long branch answers for all its commits, and one with none passes", async () => {
    const host = hosted({ "c.yaml": "checks: [{id: leaks, scan: secrets}]" });
    git(host.work, "branch", "fresh");
    expect(await job(host, { checks: "c.yaml" }, { ref: "fresh" })).toMatchObject({ code: 0 });
    const leaky = branch(host, { key: `ghp_${"a1B2c3".repeat(6)}` });
    let tip = leaky;
    for (let count = 0; count < 101; count++)
      tip = git(host.work, "commit-tree", "main^{tree}", "-p", tip, "-m", "More");
    git(host.work, "branch", "-f", "topic", tip);
    const { code, log } = await job(host, { checks: "c.yaml" }, { ref: "topic" });
    expect({ code, log }).toEqual({ code: 1, log: expect.stringContaining(leaky.slice(0, 12)) });
  });

  test("in a container, a checkout that another user owns is judged and recorded", async () => {
    const host = hosted({ "c.yaml": "checks: [{id: a, run: git status}]" });
    const GIT_CONFIG_GLOBAL = join(scratch({ config: `[safe]\ndirectory = ${host.origin}` }), "config");
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL };
    const { code, log } = await job(host, { checks: "c.yaml" }, { env });
    expect({ code, log }).toEqual({ code: 0, log: expect.stringContaining("Recorded for commit") });
  });

  test.each([
    [{ checks: "c.yaml" }, "cannot both be given"],
    [{ comment: "no" }, "`comment` cannot be `no`"],
    [{ record: "yes" }, "`record` cannot be `yes`"],
    [{ args: "--title 'a" }, "not closed"],
    [{ args: "--nonsense" }, "unknown flag"],
  ])("%j is refused before the tests run", async (inputs, says) => {
    const { code, log, outputs, cwd } = await job(hosted(), { run: "touch ran", ...inputs });
    expect({ code, log, ...outputs }).toMatchObject({
      code: 2,
      log: expect.stringContaining(says),
      result: "errored",
      "exit-code": "2",
      html: "",
    });
    expect(existsSync(join(cwd, "ran"))).toBe(false);
  });

  test("a fork's comment goes only to the pull request whose head was judged", async () => {
    const service = await forge("github");
    const head = (sha, full_name) => ({ sha, repo: { full_name } });
    const workflow_run = { head_sha: "a", head_branch: "topic", head_repository: { full_name: "stranger/shop" } };
    const comment = JSON.stringify({
      marker: `<!-- evidence ${"0".repeat(16)} -->`,
      text: "x".repeat(70_000),
      request: 8,
    });
    const temp = scratch({ event: JSON.stringify({ workflow_run }), "evidence-handover/a.comment.json": comment });
    const env = {
      ...service.env,
      GITHUB_ACTIONS: "true",
      GITHUB_EVENT_NAME: "workflow_run",
      GITHUB_EVENT_PATH: join(temp, "event"),
      RUNNER_TEMP: temp,
    };
    const others = [
      { number: 8, head: head("b", "stranger/shop") },
      { number: 9, head: head("a", "stranger/other") },
    ];
    service.routes["repos/acme/shop/pulls"] = others;
    expect((await evidence(["ci", "publish"], { env })).stdout).toContain("No open pull request");
    others.push({ number: 7, head: head("a", "stranger/shop") });
    expect(await evidence(["ci", "publish"], { env })).toMatchObject({ code: 0 });
    expect(service.requests[0].url.searchParams.get("head")).toBe("stranger:topic");
    expect(service.comments.map(({ body }) => body)).toEqual([expect.stringContaining("the fork's own run")]);
  });
});

describe("on GitLab", () => {
  async function job(host, ref, variables) {
    const cwd = checkout(host, ref);
    const env = {
      GITLAB_CI: "true",
      CI_JOB_NAME: ODD,
      CI_PROJECT_PATH: "acme/shop",
      CI_PROJECT_URL: `${host.server}/acme/shop`,
      CI_PIPELINE_SOURCE: "push",
      CI_DEFAULT_BRANCH: "main",
      CI_COMMIT_BRANCH: ref,
      EVIDENCE_RUN: RUN,
      ...variables,
    };
    const prepared = await evidence(["ci", "prepare"], { cwd, env });
    const { code, stdout, stderr } = await evidence(["ci", "judge"], { cwd, env });
    const publish = (more?) => evidence(["ci", "publish"], { cwd, env: { ...env, ...more } });
    return { code, log: prepared.stderr + stderr + stdout, cwd, publish };
  }

  test("only a job with the token records, and a fork reads what it pushed", async () => {
    const host = hosted();
    const run = `test -z "$EVIDENCE_HISTORY_TOKEN"\n${RUN}`;
    const gate = await job(host, "main", { EVIDENCE_RUN: run, EVIDENCE_HISTORY_TOKEN: TOKEN });
    expect(gate).toMatchObject({ code: 0, log: expect.stringContaining("can read EVIDENCE_HISTORY_TOKEN") });
    expect(git(gate.cwd, "status", "--porcelain")).toBe("");
    expect((await gate.publish({ EVIDENCE_HISTORY_TOKEN: "" })).stdout).toMatch(/^Nothing is recorded/);
    expect((await gate.publish()).stdout).toContain("Pushed 1 run");

    branch(host, BROKEN);
    const fork = await job({ ...hosted(), work: host.work }, "topic", {
      CI_COMMIT_BRANCH: "",
      CI_MERGE_REQUEST_IID: "7",
      CI_MERGE_REQUEST_PROJECT_URL: `${host.server}/acme/shop`,
      CI_MERGE_REQUEST_DIFF_BASE_SHA: git(host.work, "rev-parse", "main"),
      EVIDENCE_COMMENT: "false",
    });
    expect(fork).toMatchObject({ code: 1, log: expect.stringContaining(`on 1 commit, in ${REF}`) });
    expect(textOf(fork.cwd, ".evidence/out/gates.xml")).toContain("no-new-failures");
    expect((await fork.publish()).stdout).toContain("EVIDENCE_COMMENT_TOKEN is not set");
  });

  test("a branch with no merge request yet is held to the default branch's rules", async () => {
    const host = hosted();
    branch(host, { ...BROKEN, "evidence.policy.yaml": PROJECT["evidence.policy.yaml"].replace("max: 0", "max: 9") });
    expect(await job(host, "topic")).toMatchObject({ code: 1, log: expect.stringContaining("✗ no-new-failures") });
  });

  test("a branch's pipeline finds its merge request, and that one's target", async () => {
    const [host, service] = [hosted(), await forge("gitlab")];
    git(host.work, "branch", "stacked", branch(host, BROKEN));
    git(
      host.work,
      "branch",
      "-f",
      "stacked",
      git(host.work, "commit-tree", "topic^{tree}", "-p", "topic", "-m", "More"),
    );
    const variables = { ...service.env, CI_MERGE_REQUEST_IID: "", CI_OPEN_MERGE_REQUESTS: "acme/shop!7" };
    const unknown = await job(host, "stacked", variables);
    expect(unknown).toMatchObject({ code: 1, log: expect.stringContaining("target is taken to be main") });

    const head_pipeline = { source: "merge_request_event" };
    service.routes["projects/42/merge_requests/7"] = { iid: 7, target_branch: "topic", head_pipeline };
    const found = await job(host, "stacked", variables);
    expect(found).toMatchObject({ code: 0, log: expect.stringContaining("has its own pipeline") });
    expect(service.comments.map(({ body }) => body)).toEqual([expect.stringContaining("PASS")]);
  });

  test("a tag of the default branch changes nothing", async () => {
    const ended = await job(hosted(), "main", { CI_COMMIT_BRANCH: "", CI_COMMIT_REF_NAME: "v1" });
    expect(ended).toMatchObject({ code: 0, log: expect.stringContaining("Nothing has changed") });
  });
});

test("anywhere else it says what to use", async () => {
  expect(await evidence(["ci", "judge"])).toMatchObject({ code: 2, stderr: expect.stringContaining("`evidence run`") });
});
