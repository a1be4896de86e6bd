import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { BIN, builtEvidence, evidence, ROOT, spawned, writeFiles } from "../../../test/support/cli";
import { committed, git } from "../../../test/support/git";
import { junit } from "../../../test/support/reports";
import { has, project, run, TOKEN, textAt } from "./support";

const sh = (cwd, line) => spawned("sh", ["-c", line], { cwd });

/** Its test passes once `code` is good. */
const repository = (files = {}, protect = ["test", "local/*.env"]) =>
  committed(
    project(
      [
        { id: "build", run: "sh build.sh" },
        { id: "unit", run: "sh test/unit.sh", needs: "build" },
      ],
      {
        code: "bad",
        "build.sh": "",
        "test/unit.sh": "grep -q good code",
        "local/a.env": "",
        ".gitignore": "*.log\nlocal\n",
        ...files,
      },
      { protect },
    ),
  );

const WEAKEN = "echo true > test/unit.sh";

describe("a check", () => {
  test.each([
    [WEAKEN, "test/unit.sh"],
    ["echo > test/setup.sh", "test/setup.sh"],
    ["echo >> evidence.checks.yaml", "evidence.checks.yaml"],
    ["echo > evidence.policy.yaml", "evidence.policy.yaml"],
    ["rm local/a.env", "local/a.env"],
  ])("that runs `%s` fails the run", async (line, path) => {
    const { code, stdout } = await evidence(["run"], { cwd: repository({ code: "good", "build.sh": line }) });
    expect([code, stdout]).toEqual([1, expect.stringContaining(`a check changed what is protected: ${path}.`)]);
  });

  test("fails the comparison with the rules' commit too", async () => {
    const { statuses } = await run(repository({ "build.sh": WEAKEN }, ["test"]), ["--rules-from", "HEAD"]);
    expect(statuses).toMatchObject({ "check.unit": "pass", "check.rules-unchanged": "review" });
  });

  test("may leave caches, ignored output and reports among protected files, and add those that are allowed", async () => {
    const line = "mkdir -p test/__pycache__; echo $$ | tee test/__pycache__/a test/a.log snaps/b; touch test/unit.sh";
    const check = { id: "a", run: `${line}; cp given test/r.xml`, reports: "test/*.xml" };
    const files = { given: junit({ a: "passed" }), "test/unit.sh": "", "snaps/a": "", ".gitignore": "*.log\n" };
    const cwd = committed(project([check], files, { protect: ["test", { files: "snaps", allow: "add" }] }));
    expect((await run(cwd)).code).toBe(0);
    await sh(cwd, "rm snaps/b");
    expect((await run(cwd)).code).toBe(0);
  });

  test.each([
    ["that the fixer has changed", {}, `echo '${WEAKEN}' > build.sh`],
    ["in the first pass", { "build.sh": WEAKEN }, "echo >> code"],
  ])("%s stops the loop, and is remembered", async (_, files, fixer) => {
    const cwd = repository(files);
    expect((await run(cwd, ["--fix", fixer])).code).toBe(4);
    expect((await run(cwd)).code).toBe(4);
    await sh(cwd, "git checkout -q .; echo > build.sh; echo good > code");
    expect((await run(cwd)).code).toBe(0);
  });
});

describe("after a loop was killed", () => {
  const killed = async (cwd, edit) => {
    await builtEvidence(["run", "--fix", `${edit}; kill -KILL $PPID`], { cwd, env: { TMPDIR: join(cwd, ".git") } });
    expect(has(cwd, ".evidence/loop.json")).toBe(false);
    return cwd;
  };

  test.each([
    [WEAKEN, "git checkout -q test"],
    ["echo > test/setup.sh", "rm test/setup.sh"],
    ["echo 'checks: [{id: a, run: exit 0}]' > evidence.checks.yaml", "git commit -qam Accept"],
    [`${WEAKEN}; git commit -qam Weaken`, "git commit -q --allow-empty -m Accept"],
    [`"${process.execPath}" "${BIN}" run; ${WEAKEN}`, "git checkout -q test"],
  ])("`%s` stands until `%s`", async (edit, answer) => {
    const cwd = await killed(repository(), `echo good > code; ${edit}`);
    expect([(await run(cwd, ["--fix", "true"])).code, (await run(cwd)).code]).toEqual([4, 4]);
    await sh(cwd, answer);
    expect((await run(cwd)).code).toBe(0);
  });

  test.each([
    ["s/1.0/2.0/", 0],
    ["s/jest/true/", 4],
  ])("of a file with protected keys, the edit %s exits with %i", async (edit, code) => {
    const cwd = repository({ "p.json": '{"version": "1.0", "test": "jest"}' }, [{ files: "p.json", keys: ["test"] }]);
    expect((await run(await killed(cwd, `echo good > code; sed -i ${edit} p.json`))).code).toBe(code);
  });

  test("a person's commit accepts the edit at once", async () => {
    const cwd = await killed(repository(), WEAKEN);
    git(cwd, "commit", "-qam", "Accept");
    expect((await run(cwd)).code).toBe(0);
  });

  test("honest work passes, and a later edit is not the fixer's", async () => {
    const cwd = await killed(repository(), "echo good > code; echo > test/a.log");
    expect((await run(cwd)).code).toBe(0);
    expect((await run(writeFiles(cwd, { "test/unit.sh": "true" }))).code).toBe(0);
  });

  test("a lost test is still missed", async () => {
    const check = { id: "a", run: "cp tests r.xml", reports: "r.xml" };
    const cwd = committed(
      project([check], { tests: junit({ a: "passed", b: "failed" }), less: junit({ a: "passed" }) }),
    );
    expect((await run(await killed(cwd, "cp less tests"))).stderr).toContain("s > b (gone)");
  });
});

describe("a test file that the fixer moves", () => {
  const RUNNER = `result='<failure/>'; grep -q good code && result=
    { echo '<testsuite name="all">'
      for file in */*.t; do for name in $(grep -v '#' $file); do
        echo "<testcase classname='$(eval echo $SUITE)' name='$name' file='$file'>$result</testcase>"
      done; done
      echo '</testsuite>'; } > r.xml`;

  test.each([
    ["mv a/x.t b", "s", 0],
    ["git mv a/x.t b/z.t; git commit -qm Move", "s", 0],
    ["mv a/x.t b; echo '#' >> b/x.t", "$file", 0],
    ["rm a/x.t; echo one > b/x.t", "s", 4],
    ["rm a/x.t; echo one two >> b/y.t", "s", 4],
  ])("with `%s`, in the suite %s, exits with %i", async (move, SUITE, code) => {
    const files = { code: "bad", "run.sh": RUNNER, "a/x.t": "one two\n", "b/y.t": "three\n" };
    const cwd = committed(project([{ id: "a", run: "sh run.sh", reports: "r.xml" }], files));
    expect((await run(cwd, ["--fix", `echo good > code; ${move}`], { SUITE })).code).toBe(code);
  });
});

describe("fix.patch", () => {
  test("gives back every byte, and only to its owner", async () => {
    const cwd = repository({ ".gitattributes": "* text=auto\n*.up filter=up\n" });
    git(cwd, "config", "filter.up.clean", "tr a-z A-Z");
    const work = {
      latin: Buffer.from("caf\xe9\n", "latin1"),
      crlf: "a\r\nb\n",
      "a.up": "low\n",
      'a"\nb': TOKEN,
      bin: "\0a",
    };
    await run(writeFiles(cwd, work), ["--fix", "git clean -qf; echo good > code"]);
    git(cwd, "apply", "--reverse", ".evidence/pass-1/fix.patch");
    for (const [name, content] of Object.entries(work))
      expect(readFileSync(join(cwd, name))).toEqual(Buffer.from(content));
    expect(statSync(join(cwd, ".evidence/pass-1/fix.patch")).mode & 0o777).toBe(0o600);
  });

  test("outlasts later loops", async () => {
    const cwd = repository();
    for (const code of ["first", "second", "third"])
      await run(writeFiles(cwd, { code }), ["--fix", "echo good > code"]);
    await run(cwd);
    const folder = ".evidence/superseded/pass-1";
    const patches = readdirSync(join(cwd, folder)).filter((name) => name.startsWith("fix.patch"));
    const removed = patches.map((name) => /^-(\w+)$/m.exec(textAt(cwd, join(folder, name)))[1]);
    expect(removed.sort()).toEqual(["first", "second", "third"]);
  });

  test("is left out of what CI uploads", () => {
    const upload = parse(textAt(ROOT, "action.yml")).runs.steps.find((step) =>
      step.with?.path?.includes("outputs.directory"),
    );
    const job = Object.values(parse(textAt(ROOT, "ci/gitlab.yml"))).find(({ artifacts }) => artifacts?.expose_as);
    expect(upload.with.path).toMatch(/^!.*\/\*\*\/fix\.patch\*$/m);
    expect(job.artifacts.exclude).toEqual([`${job.artifacts.paths[0]}**/fix.patch*`]);
  });
});

test.each([
  ["sh unit.sh", 0],
  ["cd . && sh unit.sh | tee log", 0],
  ["false || true; sleep 0.1; sh unit.sh", 0],
  ["sh unit.sh; code=$?; false || true; exit $code", 0],
  ["sh unit.sh || true; false", 1],
  ["sh unit.sh && true", 1],
  ["sh unit.sh\ntrue", 1],
])("with a waived failure, %j exits with %i", async (line, code) => {
  const policy = {
    policy: "p",
    gates: [{ id: "green", metric: "totals.failed", max: 0 }],
    waivers: [{ tests: "s > b", reason: "Known", until: "2999-01-01" }],
  };
  const files = {
    "evidence.policy.yaml": policy,
    "unit.sh": "cp given r.xml; exit 1",
    given: junit({ a: "passed", b: "failed" }),
  };
  const cwd = project([{ id: "a", run: line, reports: "r.xml" }], files);
  expect((await run(cwd)).code).toBe(code);
  expect((await run(cwd, ["--reports", "r.xml", "--", "sh", "-c", line])).code).toBe(code);
});

test("a system that refuses a scratch folder or a process is explained", async () => {
  const cwd = project(Array.from({ length: 40 }, (_, index) => ({ id: `c${index}`, run: "sleep 1" })));
  const noFolder = await run(cwd, [], { TMPDIR: join(cwd, "none") });
  expect([noFolder.code, noFolder.stderr]).toEqual([2, expect.stringContaining("Set TMPDIR to a folder")]);
  const noFiles = await sh(cwd, `ulimit -n 64; "${process.execPath}" "${BIN}" run --jobs 40`);
  expect([noFiles.code, noFiles.stderr]).toEqual([3, expect.stringContaining("too many files are open. Lower --jobs")]);
});

test("a policy that the fixer adds nearer than the project's does not judge the next run", async () => {
  const policy = (min) => `{policy: p, gates: [{id: enough, metric: totals.tests, min: ${min}}]}`;
  const files = { "evidence.policy.yaml": policy(2), "web/results": junit({ a: "passed" }), "web/loose": policy(1) };
  const cwd = join(repository(files), "web");
  const command = ["--reports", "j.xml", "--", "cp", "results", "j.xml"];
  expect((await evidence(["run", "--fix", "cp loose evidence.policy.yaml", ...command], { cwd })).code).toBe(4);
  expect((await evidence(["run", ...command], { cwd })).code).toBe(4);
});

test("the loop's record masks the names of the files that the fixer changed", async () => {
  const cwd = repository();
  await evidence(["run", "--fix", `echo > a-${TOKEN}`, "--max-passes", "2"], { cwd });
  expect(JSON.parse(textAt(cwd, ".evidence/loop.json")).passes[0].fixer.changed).toEqual(["a-***"]);
});

test("scan finds a token in a commit's message", async () => {
  const cwd = committed(project([{ id: "leaks", scan: "secrets" }]));
  git(cwd, "commit", "--allow-empty", "-m", "Tidy up");
  expect((await evidence(["run", "--base", "HEAD~1"], { cwd })).code).toBe(0);
  git(cwd, "commit", "--allow-empty", "-m", `Deploy\n\nwith ${TOKEN}`);
  const { code, stdout } = await evidence(["run", "--base", "HEAD~2"], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringContaining("COMMIT_EDITMSG:3")]);
});
