// The real template under `gitlab-ci-local`, with stand-ins for GitLab's API and its git hosting.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { hosting, offline } from "./support/ci/hosting";
import { approvalIn, CHANGES, initializedShop, released } from "./support/ci/shop";
import { scratch, spawned } from "./support/cli";
import { forge, TOKEN } from "./support/forge";
import { commit, git } from "./support/git";
import { findProgram } from "./support/programs";

const emulator =
  findProgram(["gitlab-ci-local"], "the GitLab template") && findProgram(["rsync"], "the GitLab template");

const TOKENS = { job: "job-t0ken-1", read: "read-t0ken-2", history: "push-t0ken-3" };
const OWN_PIPELINE = "stages: [build, verify]\nlint:\n  stage: build\n  script: [echo linted]\n";

test.skipIf(!emulator)(
  "the jobs of `init` join a project's pipeline, from a push to an approval, and past it",
  { timeout: 20 * 60_000 },
  async () => {
    const evidence = await released();
    const work = await initializedShop(evidence, "gitlab", { ".gitlab-ci.yml": OWN_PIPELINE });
    const api = await forge("gitlab", {
      intercept({ method, headers }, serve) {
        if (method === "GET" && headers.authorization === `Bearer ${TOKENS.read}`)
          headers.authorization = `Bearer ${TOKEN}`;
        return serve();
      },
    });
    const [host, machine] = [await hosting({ readers: [TOKENS.job], writer: TOKENS.history }), await offline()];
    const origin = join(host.root, "acme/shop.git");
    git(evidence.folder, "repack", "-adq");
    git(evidence.folder, "clone", "--bare", "--quiet", ".", join(host.root, "acme/evidence.git"));
    git(work, "init", "--bare", "--quiet", "--initial-branch=main", origin);
    commit(work, {
      ".gitlab-ci.yml": `include: [{local: .gitlab/evidence.yml}]\n${OWN_PIPELINE}`,
      ".gitlab/evidence.yml": readFileSync(join(work, ".gitlab/evidence.yml"), "utf8")
        .replaceAll("https://raw.githubusercontent.com", `${host.url}/raw`)
        .replaceAll("https://github.com", host.url),
    });
    // The rules are now the base's.
    commit(work, { "README.md": "# Shop\n" });

    /** Pushes the branch that is checked out, and runs its pipeline in a new clone. */
    async function pipeline(more = {}) {
      const branch = git(work, "branch", "--show-current");
      git(work, "push", "--quiet", "--force", origin, branch);
      const cwd = scratch();
      git(cwd, "clone", "--quiet", "--branch", branch, origin, ".");
      git(cwd, "remote", "set-url", "origin", `${host.url}/acme/shop.git`);
      const onlyPublishing = (value) => ({ values: { evidence: value } });
      const variables = {
        GITLAB_CI: "true",
        CI_API_V4_URL: api.env.CI_API_V4_URL,
        CI_PROJECT_ID: "42",
        CI_JOB_TOKEN: TOKENS.job,
        GITLAB_TOKEN: TOKENS.read,
        EVIDENCE_COMMENT_TOKEN: onlyPublishing(TOKEN),
        ...(branch === "main" && { EVIDENCE_HISTORY_TOKEN: onlyPublishing(TOKENS.history) }),
        ...more,
      };
      const home = scratch({ ".gitlab-ci-local/variables.yml": stringify({ global: variables }) });
      const flags = [
        "--force-shell-executor",
        "--shell-isolation",
        "--no-artifacts-to-source",
        "--no-color",
        "--home",
        home,
      ];
      const { stdout, stderr } = await spawned("gitlab-ci-local", flags, { cwd, env: machine.env });
      expect(machine.strays).toEqual([]);
      const log = stdout + stderr;
      expect(log).not.toMatch(/can read EVIDENCE_|is not a release/);
      const jobs = Object.fromEntries(
        [...log.matchAll(/^ +(PASS|FAIL) +(\S+)/gm)].map(([, result, job]) => [job, result]),
      );
      return { jobs, log, cwd };
    }

    function mergeRequest(files, from = "main") {
      git(work, "checkout", "--quiet", "-B", "topic", from);
      const sha = files ? commit(work, files) : git(work, "rev-parse", "HEAD");
      api.routes["projects/42/merge_requests/7"] = { iid: 7, sha, target_branch: "main", author: { username: "bob" } };
      return pipeline({ CI_OPEN_MERGE_REQUESTS: "acme/shop!7" });
    }
    const expectGate = ({ jobs, log }, result) =>
      expect(jobs, log).toEqual({ lint: "PASS", evidence: result, "evidence-publish": "PASS" });
    function ours() {
      const own = api.comments.filter(({ author }) => author === api.owner);
      expect(own).toHaveLength(1);
      return own[0];
    }

    expectGate(await pipeline({ CI_COMMIT_BEFORE_SHA: git(work, "rev-parse", "HEAD~") }), "PASS");
    expect(git(origin, "ls-tree", "--name-only", "refs/evidence/history")).toMatch(/^evidence\S*\.run$/);

    const passing = await mergeRequest(CHANGES.passing);
    expectGate(passing, "PASS");
    expect(passing.log).toContain(`the run recorded for ${git(work, "rev-parse", "--short=12", "main")}`);
    expect(ours().body).toMatch(/PASS.*artifacts\/file\/\.evidence\/out\/report\.html/s);

    const failing = await mergeRequest(CHANGES.failing);
    expectGate(failing, "FAIL");
    expect(ours().body).toMatch(/FAIL.*totals the price/s);
    expect(
      readFileSync(join(failing.cwd, ".gitlab-ci-local/artifacts/evidence/.evidence/out/gates.xml"), "utf8"),
    ).toContain("<failure");

    expectGate(await mergeRequest(CHANGES.rewriting), "FAIL");
    expect(ours().body).toContain("REVIEW");

    api.add("ann", approvalIn(ours()), { author: { id: 3, username: "ann" } });
    api.routes["projects/42/members/all/3"] = { access_level: 30, state: "active" };
    api.routes["users/3"] = { bot: false };
    expectGate(await mergeRequest(undefined, "topic"), "PASS");
    expect(ours().body).toMatch(/PASS.*The price has changed/s);

    const later = await mergeRequest(CHANGES.later, "topic");
    expectGate(later, "FAIL");
    expect(later.log).toContain("the comment by ann approves nothing");
    expect(approvalIn(ours())).toContain(git(work, "rev-parse", "HEAD"));

    // No job of ours starts a merge request's pipeline, in which the project's own would be missing.
    const listed = await spawned("gitlab-ci-local", ["--preview"], { cwd: later.cwd, env: machine.env });
    expect(listed.stdout).toContain("evidence-publish:");
    expect(listed.stdout).not.toMatch(/rules:|only:/);
  },
);
