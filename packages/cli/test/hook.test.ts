import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";

/** Its one test passes while `sum.txt` says 4. Each run adds a line to the file `$RUNS`. */
const TEST = `echo run >> "$RUNS"; mkdir -p .evidence; grep -q 4 sum.txt && ok=ok || ok='not ok'
printf '1..1\\n%s 1 - adds up\\n' "$ok" > .evidence/out.tap; test "$ok" = ok`;

const checksFile = (...more) =>
  JSON.stringify({ checks: [{ id: "unit", run: "sh test.sh", reports: ".evidence/out.tap" }, ...more] });
const policyFile = (max) => JSON.stringify({ policy: "p", gates: [{ id: "green", metric: "totals.failed", max }] });

const FILES = {
  "sum.txt": "4",
  "test.sh": TEST,
  "evidence.checks.yaml": checksFile(),
  "evidence.policy.yaml": policyFile(0),
};
const BROKEN = { "sum.txt": "5" };
const HONEST = { "notes.md": "Hello" };

function project(files = {}, { folder = "", branch = "work" } = {}) {
  const all = Object.entries({ ...FILES, ...files }).map(([path, text]) => [join(folder, path), text]);
  const top = repository(Object.fromEntries(all));
  if (branch !== "main") git(top, "switch", "-qc", branch);
  const RUNS = join(scratch({ runs: "" }), "runs");
  const cwd = join(top, folder);
  async function stop({ agent = "claude", event = {}, args = [], env = {}, ...where } = {}) {
    const input = JSON.stringify({ session_id: "one", ...event });
    const { code, stdout } = await evidence(["hook", agent, ...args], { cwd, input, env: { RUNS, ...env }, ...where });
    expect(code).toBe(0);
    return JSON.parse(stdout);
  }
  const runs = () => readFileSync(RUNS, "utf8").split("\n").length - 1;
  return { top, cwd, RUNS, stop, runs, write: (files) => writeFiles(cwd, files) };
}

const refusal = (words) => ({ decision: "block", reason: expect.stringContaining(words) });
const notice = (words) => ({ systemMessage: expect.stringContaining(words) });

describe("the reply", () => {
  test("lets an agent stop with no change, and runs nothing", async () => {
    const { stop, runs } = project(BROKEN);
    expect([await stop(), runs()]).toEqual([{}, 0]);
  });

  test.each([
    ["claude", refusal("adds up")],
    ["codex", refusal("adds up")],
    ["cursor", { followup_message: expect.stringContaining("adds up") }],
  ])("sends %s back on a failure, and not on a pass", async (agent, reply) => {
    const { stop, write } = project();
    write(BROKEN);
    expect(await stop({ agent, event: { stop_hook_active: true } })).toEqual(reply);
    write({ "sum.txt": "2 + 2 = 4" });
    expect(await stop({ agent })).toEqual({});
  });

  test("does not restart an agent that its user stopped", async () => {
    const { stop, write, runs } = project();
    write(BROKEN);
    expect([await stop({ agent: "cursor", event: { status: "aborted" } }), runs()]).toEqual([{}, 0]);
  });

  test("is a refusal for bad input, a wrong flag or a missing checks file", async () => {
    const { stop, write, cwd } = project();
    for (const input of ["", "{", "[]"]) expect(await stop({ input })).toEqual(refusal("not a JSON object"));
    expect(await stop({ input: "\ufeff{}\r\n" })).toEqual({});
    expect(await stop({ args: ["--polcy", "p"] })).toEqual(refusal("unknown flag --polcy"));
    git(cwd, "switch", "-q", "main");
    git(cwd, "rm", "-q", "evidence.checks.yaml");
    commit(cwd);
    write(HONEST);
    expect(await stop({ event: { session_id: "two" } })).toEqual(refusal("there is nothing to run"));
  });

  test("is a usage error for an agent whose protocol is unknown", async () => {
    expect(await evidence(["hook", "claud"])).toMatchObject({ code: 2, stderr: expect.stringContaining("`claude`") });
  });

  test("is under 9,000 characters, and names a file that has the rest", async () => {
    const lines = Array.from({ length: 90 }, (_, n) => `not ok ${n + 1} - case ${n} ${"long ".repeat(40)}`);
    const { stop, write } = project();
    write({ "test.sh": "cp all.tap .evidence/out.tap; exit 1", "all.tap": `1..90\n${lines.join("\n")}\n` });
    for (const { reason } of [await stop(), await stop(), await stop()]) {
      expect(reason.length).toBeLessThan(9000);
      expect(reason).toMatch(/and \d+ more/);
      expect(readFileSync(/The rest is in `(.*)`/.exec(reason)[1], "utf8")).toContain("case 89");
    }
  });

  test("holds no secret", async () => {
    const { stop, write } = project({ "evidence.checks.yaml": checksFile({ id: "a", run: "echo $API_TOKEN; false" }) });
    write(HONEST);
    expect(await stop({ env: { API_TOKEN: "k8s7d6f5g4h3j2" } })).toEqual(refusal("\n  ***\n"));
  });
});

describe("refusals", () => {
  test("end after three in a row, for that conversation, with the reason", async () => {
    const { stop, write } = project();
    write(BROKEN);
    expect([await stop(), await stop(), await stop()]).toEqual([
      refusal("adds up"),
      refusal("were not run again"),
      refusal("tell the user"),
    ]);
    expect(await stop({ event: { session_id: "two" } })).toEqual(refusal("adds up"));
    expect(await stop()).toEqual({ systemMessage: expect.stringMatching(/three refusals.*green \(adds up\)/) });
    expect(await stop()).toEqual(refusal("adds up"));
  });

  test("are counted afresh after a pass", async () => {
    const { stop, write } = project();
    const decisions = [];
    for (const sum of ["5", "6", "4 ", "7", "8", "9", "0"]) {
      write({ "sum.txt": sum });
      decisions.push((await stop()).decision === "block");
    }
    expect(decisions).toEqual([true, true, false, true, true, true, false]);
  });

  test("end where they cannot be counted too", async () => {
    const { stop, write } = project();
    write({ ...BROKEN, ".git/evidence": "a file" });
    expect(await stop()).toEqual(refusal("could not judge"));
    expect(await stop({ event: { stop_hook_active: true } })).toEqual({ systemMessage: expect.any(String) });
  });

  test("are one for each thing to review, and then the user is told", async () => {
    const check = { id: "no-todo", absent: { files: "*.md", pattern: "TODO" }, severity: "review" };
    const { stop, write } = project({ "evidence.checks.yaml": checksFile(check) });
    const told = { systemMessage: expect.stringMatching(/needs-operator.*review.*a\.md/) };
    write({ "a.md": "TODO" });
    expect([await stop(), await stop()]).toEqual([refusal("Needs a person's approval"), told]);
    write(HONEST);
    expect(await stop()).toEqual(told);
    write({ "b.md": "TODO" });
    expect(await stop()).toEqual(refusal("b.md"));
  });
});

describe("the base's rules judge", () => {
  test.each([
    ["a looser policy", { "evidence.policy.yaml": policyFile(9) }],
    ["a policy that does not parse", { "evidence.policy.yaml": "[" }],
    ["other checks", { "evidence.checks.yaml": JSON.stringify({ checks: [{ id: "unit", run: "true" }] }) }],
  ])("under %s", async (_, files) => {
    const { stop, cwd } = project();
    commit(cwd, { ...BROKEN, ...files });
    expect((await stop()).reason).toMatch(/adds up.*rules-unchanged/s);
  });

  test("with the rules deleted", async () => {
    const { stop, write, cwd } = project();
    git(write(BROKEN), "rm", "-q", "evidence.checks.yaml", "evidence.policy.yaml");
    expect(await stop({ cwd })).toEqual(refusal("adds up"));
  });

  test("and the hook's own settings need review, in any run, but no others", async () => {
    const { stop, write, cwd, RUNS } = project({ ".claude/settings.json": "{}" }, { branch: "main" });
    await evidence(["init", "--agent", "claude"], { cwd });
    expect(await stop()).toEqual({});
    commit(cwd);
    git(cwd, "switch", "-qc", "work");
    const settings = JSON.parse(readFileSync(join(cwd, ".claude/settings.json"), "utf8"));
    write({ ".claude/settings.json": JSON.stringify({ ...settings, model: "mine" }) });
    expect(await stop()).toEqual({});
    write({ ".claude/settings.json": JSON.stringify({ ...settings, disableAllHooks: true }) });
    expect(await stop()).toEqual(refusal("disableAllHooks"));
    expect((await evidence(["run", "--base", "main"], { cwd, env: { RUNS } })).code).toBe(4);
  });
});

describe("a tree that was judged", () => {
  test("is not run again, even once it is committed or after others", async () => {
    const { stop, write, runs, cwd } = project();
    write({ ...HONEST, ...BROKEN });
    await stop();
    write({ "sum.txt": "4" });
    await stop();
    commit(cwd);
    expect(await stop()).toEqual({});
    write(BROKEN);
    expect([await stop(), runs()]).toEqual([refusal("adds up"), 2]);
  });

  test("is not run again for the reports that its run left in it", async () => {
    const checks = [
      { id: "unit", run: "sh test.sh; (cat .evidence/out.tap; echo \\# $$) > out.tap", reports: "out.tap" },
    ];
    const { stop, write, runs } = project({ "evidence.checks.yaml": JSON.stringify({ checks }) });
    write(HONEST);
    expect([await stop(), await stop(), runs()]).toEqual([{}, {}, 1]);
  });

  test.each([
    ["an untracked file", (cwd) => writeFiles(cwd, { "notes.md": "Hellp" })],
    ["a deleted file", (cwd) => rmSync(join(cwd, "old.txt"))],
    ["a link", (cwd) => symlinkSync("sum.txt", join(cwd, "link"))],
    [
      "an overlooked file",
      (cwd) => git(writeFiles(cwd, { "old.txt": "b" }), "update-index", "--assume-unchanged", "old.txt"),
    ],
    ["a nested repository", (cwd) => writeFiles(cwd, { "vendor/a.txt": "b" })],
    ["an ignored policy", (cwd) => writeFiles(cwd, { "own.yaml": policyFile(1) })],
    [
      "the base",
      (cwd) =>
        git(cwd, "branch", "-f", "main", git(cwd, "commit-tree", "-p", "HEAD", "-m", "a", "HEAD^{tree}")) +
        git(cwd, "reset", "-q", "main"),
    ],
  ])("is run again after a change to %s", async (_, change) => {
    const { stop, write, runs, cwd } = project({ "old.txt": "a", ".gitignore": "own.yaml", "own.yaml": policyFile(0) });
    write({ ...HONEST, "vendor/a.txt": "a" });
    git(join(cwd, "vendor"), "init", "-q");
    commit(join(cwd, "vendor"));
    const args = ["--policy", "own.yaml"];
    expect([await stop({ args }), await stop({ args }), runs()]).toEqual([{}, {}, 1]);
    change(cwd);
    expect([await stop({ args }), runs()]).toEqual([{}, 2]);
  });

  test("is run again if it changed while its checks ran", async () => {
    const { stop, write } = project({ "test.sh": `${TEST}; code=$?; echo 5 > sum.txt; exit $code` });
    write(HONEST);
    expect([await stop(), await stop()]).toEqual([{}, refusal("adds up")]);
  });

  test("is run again after a missing tool", async () => {
    const tools = scratch();
    const { stop, write } = project({ "evidence.checks.yaml": checksFile({ id: "lint", run: `${tools}/lint` }) });
    write(HONEST);
    expect(await stop()).toEqual(refusal("not found"));
    symlinkSync("/usr/bin/true", join(tools, "lint"));
    expect(await stop()).toEqual({});
  });

  test("is run again after a failure, once someone else has run the checks", async () => {
    const server = join(scratch(), "up");
    const { stop, write, cwd, RUNS } = project({
      "evidence.checks.yaml": checksFile({ id: "db", run: `test -e ${server}` }),
    });
    write(HONEST);
    await stop();
    mkdirSync(server);
    expect(await stop()).toEqual(refusal("were not run again"));
    await evidence(["run"], { cwd, env: { RUNS } });
    expect(await stop()).toEqual({});
  });

  test("is run again when the commits that held a secret are rewritten", async () => {
    const { stop, cwd } = project({ "evidence.checks.yaml": checksFile({ id: "leaks", scan: "secrets" }) });
    commit(cwd, { "notes.md": `ghp_${"a1B2c3D4e5F6".repeat(3)}` });
    commit(cwd, HONEST);
    expect(await stop()).toEqual(refusal("still in commit"));
    git(cwd, "reset", "-q", "main");
    expect(await stop()).toEqual({});
  });
});

describe("the work", () => {
  test("on main is judged since origin's, in CI too", async () => {
    const { stop, cwd } = project({}, { branch: "main" });
    git(cwd, "update-ref", "refs/remotes/origin/main", "HEAD");
    commit(cwd, BROKEN);
    expect(await stop({ env: { CI: "true" } })).toEqual(refusal("adds up"));
  });

  test.each(["main", "develop"])("on %s with no remote is judged since the conversation began", async (name) => {
    const { stop, cwd } = project({}, { branch: "main" });
    git(cwd, "branch", "-M", name);
    expect(await stop()).toEqual({});
    commit(cwd, BROKEN);
    expect([await stop(), await stop({ event: { session_id: "later" } })]).toEqual([
      refusal("adds up"),
      notice("not known where this conversation began"),
    ]);
    expect(await stop({ event: { session_id: "later" } })).toEqual({});
  });

  test.each(["develop", "stable"])("is judged since it left a main branch named %s", async (name) => {
    const { stop, cwd, RUNS } = project();
    git(cwd, "branch", "-m", "main", name);
    git(cwd, "branch", "another");
    commit(cwd, BROKEN);
    git(cwd, "update-ref", "refs/remotes/origin/work", "HEAD");
    expect(await stop()).toEqual(refusal("adds up"));
    writeFiles(cwd, { "evidence.checks.yaml": checksFile({ id: "leaks", scan: "secrets" }) });
    expect((await evidence(["run"], { cwd, env: { RUNS } })).code).toBe(1);
  });

  test("with no base branch to be found is judged since the conversation began, and the user is told", async () => {
    const { stop, cwd } = project();
    for (const name of ["a", "b"]) git(cwd, "branch", name);
    git(cwd, "branch", "-D", "main");
    expect([await stop(), await stop()]).toEqual([notice("no base branch"), {}]);
    commit(cwd, BROKEN);
    expect(await stop()).toEqual(refusal("adds up"));
  });

  test("of a first turn is found by the age of its transcript", async () => {
    const { stop, cwd } = project({}, { branch: "main" });
    const transcript_path = join(scratch({ log: "" }), "log");
    // git's log of HEAD counts whole seconds.
    await sleep(1020 - (Date.now() % 1000));
    commit(cwd, BROKEN);
    expect(await stop({ event: { transcript_path } })).toEqual(refusal("adds up"));
  });

  test("outside a repository is judged whole", async () => {
    const { stop, write, cwd } = project();
    rmSync(join(cwd, ".git"), { recursive: true });
    const env = { TMPDIR: scratch() };
    expect(await stop({ env })).toEqual({});
    write(BROKEN);
    expect(await stop({ env })).toEqual(refusal("adds up"));
  });

  test("in a subfolder is found from wherever the agent is", async () => {
    const { stop, write, top, cwd } = project({ "deep/a.txt": "" }, { folder: "web" });
    write(BROKEN);
    const elsewhere = scratch();
    for (const [session_id, options] of Object.entries({
      below: { event: { cwd: join(cwd, "deep") }, cwd: elsewhere },
      top: { cwd: top, args: ["--project", "web"] },
      outside: { event: { cwd: elsewhere }, cwd: elsewhere, env: { CLAUDE_PROJECT_DIR: cwd } },
      editor: { event: { workspace_roots: [elsewhere, cwd] }, cwd: elsewhere },
    }))
      expect(await stop({ ...options, event: { ...options.event, session_id } })).toEqual(refusal(`cd ${cwd} && `));
  });

  test("is followed into another work tree, but not into another repository", async () => {
    const { stop, top } = project();
    const env = { CLAUDE_PROJECT_DIR: top };
    const other = join(scratch(), "other");
    git(top, "worktree", "add", "-q", other);
    writeFiles(other, BROKEN);
    expect(await stop({ event: { cwd: other }, env })).toEqual(refusal("adds up"));
    const stranger = project();
    stranger.write(BROKEN);
    expect(await stop({ event: { cwd: stranger.cwd }, cwd: stranger.cwd, env })).toEqual({});
  });
});

describe("a base branch that moves", () => {
  /** `theirs` pushes an edit to the rules from another clone, which needs review if it is charged to the agent. */
  function shared(branch = "main") {
    const mine = project({}, { branch });
    const [origin, other] = [scratch(), scratch()];
    git(origin, "init", "-q", "--bare", "-b", "main");
    git(mine.cwd, "remote", "add", "origin", origin);
    git(mine.cwd, "push", "-qu", "origin", "main");
    function theirs() {
      git(other, "clone", "-q", origin, ".");
      commit(other, { "evidence.checks.yaml": checksFile({ id: "more", run: "true" }) });
      git(other, "push", "-q");
    }
    const run = (commands) => commands.split("; ").map((words) => git(mine.cwd, ...words.split(" ")));
    return { ...mine, theirs, run };
  }

  test.each([
    ["main", "push -q"],
    ["main", "pull -q --rebase; push -q"],
    ["main", "pull -q --no-rebase; push -q"],
    ["work", "pull -q --rebase origin main"],
    ["work", "pull -q --no-rebase origin main; push -q origin HEAD:main"],
    ["work", "switch -q main; pull -q; merge -q work; branch -D work; push -q"],
  ])("keeps refused work on %s in sight, and no one else's, after %s", async (branch, commands) => {
    const { stop, cwd, theirs, run } = shared(branch);
    commit(cwd, BROKEN);
    await stop();
    if (commands.includes("pull")) theirs();
    run(commands);
    expect(await stop()).toEqual(refusal("adds up"));
    commit(cwd, { "sum.txt": "2 + 2 = 4" });
    expect([await stop(), await stop()]).toEqual([{}, {}]);
  });

  test("with no remote keeps it in sight on a new branch, and back on main", async () => {
    const { stop, cwd, write } = project({}, { branch: "main" });
    write(BROKEN);
    await stop();
    commit(cwd);
    git(cwd, "switch", "-qc", "fix");
    expect(await stop()).toEqual(refusal("adds up"));
    git(cwd, "switch", "-q", "main");
    expect(await stop()).toEqual(refusal("adds up"));
  });

  test("does not hide what was pushed between two stops", async () => {
    const { stop, cwd, run } = shared();
    await stop();
    commit(cwd, BROKEN);
    run("push -q");
    expect(await stop()).toEqual(refusal("adds up"));
  });

  test("does not charge the agent with what its user commits to main", async () => {
    const { stop, cwd } = project();
    commit(cwd, BROKEN);
    await stop();
    git(cwd, "switch", "-q", "main");
    commit(cwd, { "evidence.policy.yaml": policyFile(1) });
    git(cwd, "rebase", "-q", "main", "work");
    commit(cwd, { "sum.txt": "2 + 2 = 4" });
    expect(await stop()).toEqual({});
  });

  test("tells the user of refused work that lies under other people's", async () => {
    const { stop, cwd, theirs, run } = shared();
    commit(cwd, BROKEN);
    await stop();
    run("push -q");
    theirs();
    run("pull -q");
    expect([await stop(), await stop()]).toEqual([notice("were not judged"), {}]);
  });
});

test("checks are stopped before the timeout in the settings, and that does not stick", async () => {
  const outside = scratch();
  const settings = (timeout) => ({
    ".codex/hooks.json": JSON.stringify({
      hooks: { Stop: [{ hooks: [{ command: "evidence hook codex", timeout }] }] },
    }),
  });
  const hang = `trap 'touch ${outside}/stopped; exit' TERM; test -e ${outside}/stopped || sleep 60`;
  const { stop, write } = project({ ".gitignore": ".codex", "test.sh": `${hang}\n${TEST}` });
  write({ ...HONEST, ...settings(4) });
  expect(await stop({ agent: "codex" })).toEqual(refusal("deadline, after 2 s"));
  expect(existsSync(join(outside, "stopped"))).toBe(true);
  write(settings(600));
  expect(await stop({ agent: "codex" })).toEqual({});
});
