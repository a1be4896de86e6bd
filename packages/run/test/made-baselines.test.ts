import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git } from "../../../test/support/git";
import { judged, POLICY, shop, TEST } from "./shop";

const BROKEN_TAX = { tax: "19\n" };

test("a missing baseline is made once, and its verdict replays", async () => {
  const cwd = writeFiles(shop([TEST], BROKEN_TAX), { note: "" });
  expect(await judged(cwd)).toMatchObject({ code: 0, inCopies: 1 });
  expect(await judged(writeFiles(cwd, { price: "6\n" }))).toMatchObject({
    code: 1,
    inCopies: 0,
    gates: { new: { actual: 1 } },
  });
  const args = [".evidence/p.verdict.json", "--pack", ".evidence/run.evidence", "-p", "evidence.policy.yaml"];
  expect((await evidence(["verify", ...args, "--history", "git"], { cwd })).stdout).toContain("gives the same verdict");
  expect(git(cwd, "status", "--porcelain")).toBe("M price\n?? note");
});

test("it is made again for other commands, and for --fresh-baseline", async () => {
  const cwd = writeFiles(shop(), { note: "" });
  await judged(cwd);
  expect((await judged(cwd, ["--base", "main", "--fresh-baseline"])).inCopies).toBe(1);
  writeFiles(cwd, { "other.yaml": JSON.stringify({ checks: [{ ...TEST, run: "sh runner.sh quietly" }] }) });
  expect((await judged(cwd, ["--base", "main", "--checks", "other.yaml"])).inCopies).toBe(1);
});

test("a policy that needs no baseline makes none", async () => {
  const gates = [{ id: "green", metric: "totals.failed", max: 0 }];
  const cwd = shop([TEST], { "evidence.policy.yaml": { policy: "p", gates } });
  expect(await judged(writeFiles(cwd, { note: "" }))).toMatchObject({ code: 0, inCopies: 0 });
});

describe("a clean tree", () => {
  test("is its own baseline, and the next change's", async () => {
    const cwd = shop([TEST], BROKEN_TAX);
    expect(await judged(cwd, [])).toMatchObject({ code: 0, inCopies: 0 });
    const args = [".evidence/p.verdict.json", "--pack", ".evidence/run.evidence", "-p", "evidence.policy.yaml"];
    expect((await evidence(["verify", ...args], { cwd })).stdout).toContain("gives the same verdict");
    expect((await evidence(["run"], { cwd, env: { RUNS: "/dev/null" } })).stdout).toContain("Nothing has changed");
    expect(await judged(writeFiles(cwd, { price: "6\n" }), [])).toMatchObject({ code: 1, inCopies: 0 });
  });

  test("is held to a run that was recorded on purpose", async () => {
    const cwd = shop([TEST], { ".gitignore": "local\n", "test/local.t": "local test ! -e local\n" });
    await judged(cwd, ["--record"]);
    expect((await judged(writeFiles(cwd, { local: "" }), [])).code).toBe(1);
  });

  test("on a branch is held to where that left main", async () => {
    const cwd = shop();
    git(cwd, "switch", "-qc", "work");
    commit(cwd, { price: "6\n" });
    expect((await judged(cwd, [])).code).toBe(1);
  });

  test("in CI is not taken for its own base", async () => {
    expect((await judged(shop([TEST], BROKEN_TAX), [], { CI: "true" })).code).toBe(3);
  });

  test("in a subfolder is not clean if a file above it has changed", async () => {
    const top = scratch({ common: "1\n" });
    const inner = shop([TEST], { "test/common.t": "common grep -qx 1 ../common\n" });
    rmSync(join(inner, ".git"), { recursive: true });
    git(top, "init", "-qb", "main");
    renameSync(inner, join(top, "app"));
    commit(top);
    writeFiles(top, { common: "2\n" });
    expect((await judged(join(top, "app"))).code).toBe(1);
  });
});

describe("a base that cannot run", () => {
  const BUILD = { id: "build", run: "test ! -e broken || { echo no compiler; exit 2; }" };
  const mended = (files = {}) => {
    const cwd = shop([BUILD, { ...TEST, needs: "build" }], { broken: "", ...files });
    rmSync(join(cwd, "broken"));
    return cwd;
  };

  test("is said, and errors only the gates that depend on it", async () => {
    const { statuses, stderr, verdict } = await judged(mended());
    expect(statuses).toMatchObject({ new: "pass", skipped: "pass", lost: "errored" });
    expect(stderr).toMatch(
      /base \| no compiler\n.*gives no baseline, as its check `build` did not pass: it exited with 2/s,
    );
    expect(verdict.unusable_base.reason).toContain("`build`");
  });

  test("cannot say that a failure is known", async () => {
    expect((await judged(mended(BROKEN_TAX))).statuses.new).toBe("errored");
  });

  test("gives a verdict that replays", async () => {
    const cwd = mended({ "evidence.policy.yaml": { ...POLICY, gates: POLICY.gates.slice(0, 1) } });
    expect((await judged(cwd, ["--base", "main", "--trace"])).code).toBe(0);
    const args = [".evidence/p.trace.jsonl", "--pack", ".evidence/run.evidence", "-p", "evidence.policy.yaml"];
    expect((await evidence(["verify", ...args], { cwd })).stdout).toContain("gives the same events");
  });

  test("still serves if only a check with no tests did not finish", async () => {
    const coverage = { id: "cover", run: "cp lcov .evidence/lcov.info", reports: ".evidence/lcov.info", needs: "test" };
    const cwd = writeFiles(shop([TEST, coverage], BROKEN_TAX), { lcov: "SF:price\nDA:1,1\nend_of_record\n" });
    expect((await judged(cwd)).code).toBe(0);
  });
});

describe("a failure that the copy may have caused", () => {
  const USES = { ".gitignore": "node_modules\ndist\n", "test/uses.t": "uses grep -x good node_modules/dep\n" };
  const upgraded = (others, files = {}) => {
    const cwd = shop([TEST], { ...USES, "package.json": '{"dependencies": {"dep": "good"}}', ...files }, others);
    return writeFiles(cwd, { "package.json": '{"dependencies": {"dep": "bad"}}', "node_modules/dep": "bad\n" });
  };

  test("excuses nothing if the base ran with the change's dependencies", async () => {
    const cwd = upgraded();
    const { code, stderr } = await judged(cwd);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/excuses nothing.*package\.json.*`install:`/)]);
    // That baseline is no other change's.
    git(cwd, "checkout", "package.json");
    expect(await judged(writeFiles(cwd, { "node_modules/dep": "good\n", note: "" }))).toMatchObject({
      code: 0,
      inCopies: 1,
    });
  });

  test("is told from a known one by installing the base's own", async () => {
    const install = "grep -Eo 'good|bad' package.json > node_modules/dep";
    expect(await judged(upgraded({ install }, BROKEN_TAX))).toMatchObject({
      inCopies: 2,
      gates: { new: { actual: 1 } },
    });
  });

  test("is in no doubt after a change of the version", async () => {
    const cwd = shop([TEST], { ...BROKEN_TAX, "package.json": '{"version": "1"}' });
    expect((await judged(writeFiles(cwd, { "package.json": '{"version": "2"}' }))).code).toBe(0);
  });

  test("leaves no baseline if it kept tests from loading, as their loss could not be seen", async () => {
    const bailOut =
      "mkdir -p .evidence/r; test -e dist && sh runner.sh || { cp error.xml .evidence/r/junit.xml; exit 1; }";
    const error = '<testsuite name="s"><testcase name="a"/><error message="no module dist"/></testsuite>';
    const cwd = shop([{ ...TEST, run: bailOut }], { ".gitignore": "dist\n", "error.xml": error });
    rmSync(join(cwd, "test/tax.t"));
    const { statuses, stderr } = await judged(writeFiles(cwd, { "dist/app": "" }));
    expect([statuses.lost, stderr]).toEqual(["errored", expect.stringMatching(/run error.*Its copy lacks dist/)]);
  });

  test("excuses nothing if the copy lacked a build, unless it is the same failure", async () => {
    const cwd = shop([TEST], { ...USES, ...BROKEN_TAX, "test/uses.t": "uses grep -x good dist/app\n" });
    const { gates, stderr } = await judged(writeFiles(cwd, { "dist/app": "bad\n", note: "" }));
    expect([gates.new.actual, stderr]).toEqual([1, expect.stringContaining("Its copy lacks dist")]);
  });
});

test("the copy has the ignored files that tests need, a repository, and nothing built from the change", async () => {
  const seen = scratch();
  const look = `{ find . -type f ! -path './.git/*' ! -path './.evidence/*' | sort; git describe --tags; git status -s; echo "$PYTHONPATH"; } > ${seen}/$(basename "$(dirname "$PWD")")`;
  const ignored = {
    "src/pkg/_version.py": "",
    ".env": "",
    "data/rows": "",
    "cart.js": "",
    "dist/x": "",
    ".cache/x": "",
  };
  const files = { "cart.ts": "", "pyproject.toml": "", "src/pkg/__init__.py": "" };
  const cwd = shop([{ ...TEST, run: `${look}; sh runner.sh` }], {
    ...files,
    ".gitignore": Object.keys(ignored).join("\n"),
  });
  git(cwd, "tag", "v1");
  await judged(writeFiles(cwd, { ...ignored, "cart.ts": "new", added: "" }));
  const lines = readFileSync(join(seen, "copy"), "utf8").trim().split("\n");
  const has = (path) => lines.includes(`./${path}`);
  expect([...Object.keys(ignored), "added"].filter(has)).toEqual(["src/pkg/_version.py", ".env", "data/rows"]);
  expect(lines.slice(-2)).toEqual(["v1", expect.stringMatching(/\/copy\/[^/]+\/src$/)]);
});

test("a shallow clone that lacks the base is told what to fetch", async () => {
  const origin = shop();
  git(origin, "switch", "-qc", "work");
  for (const note of ["one", "two"]) commit(origin, { note });
  const cwd = scratch();
  git(cwd, "clone", "-q", "--depth=1", `file://${origin}`, ".");
  const { code, stderr } = await judged(cwd, ["--base", "origin/main"]);
  expect([code, stderr]).toEqual([3, expect.stringContaining("git fetch --unshallow origin main:")]);
  const { stdout } = await evidence(["run", "--base", "origin/main"], { cwd, env: { RUNS: "/dev/null" } });
  expect(stdout).toMatch(
    /gates could not be checked\n {2}There is no base.*shallow clone\.\n {2}Run `git fetch --unshallow/,
  );
  expect(stdout.match(/^\? /gm)).toHaveLength(1);
});

describe("a command with no reports that fails on the base too", () => {
  const FORMAT = { id: "format", run: "! grep -Hn untidy *.txt", old_failure: "review" };
  const statusAfter = async (files, check = FORMAT) => {
    const cwd = shop([TEST, check], { "a.txt": "untidy\n", "b.txt": "tidy\n", "package.json": "{}" });
    return (await judged(writeFiles(cwd, files))).statuses["check.format"];
  };

  test.each([
    ["needs review if its faults only moved", { "a.txt": "\nuntidy\n" }, "review"],
    ["blocks with a fault in another file", { "b.txt": "untidy\n" }, "fail"],
    ["blocks with one more of the same fault", { "a.txt": "untidy\nuntidy\n" }, "fail"],
    ["blocks if the dependencies changed", { "package.json": '{"dependencies": {"a": "1"}}' }, "fail"],
  ])("%s", async (_, files, status) => expect(await statusAfter(files)).toBe(status));

  test("blocks if it prints nothing to compare", async () => {
    expect(await statusAfter({ note: "" }, { ...FORMAT, run: "false" })).toBe("fail");
  });
});
