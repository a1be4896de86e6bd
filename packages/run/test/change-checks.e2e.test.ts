import {
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch, writeFiles } from "../../../test/support/cli";
import { commit, committed, git } from "../../../test/support/git";
import { MAX_SEARCHED_BYTES } from "../src/limits";
import { CARD, inPack, interrupted, privateKey, project, run, STUBBORN, TOKEN, textAt } from "./support";

/** The records of a run against HEAD, by id. */
async function records(cwd, args = ["--base", "HEAD"], env = {}) {
  const { stdout, stderr } = await run(cwd, args, env);
  const { checks } = JSON.parse(inPack(cwd, "checks/checks.json"));
  const own = checks.filter(({ id, outcome }) => id !== "rules-unchanged" || outcome !== "pass");
  return { ...Object.fromEntries(own.map((record) => [record.id, record])), printed: stdout + stderr };
}

const places = ({ search }) => search.matches.map(({ path, line }) => `${path}:${line}`);
const QUIET = { id: "quiet", absent: { files: "src/**", pattern: "nolint", lines: "added" } };
const LEAKS = { id: "leaks", scan: ["secrets", "pii"] };
const OLD = { id: "old", run: "true", with_base: "test/**" };

test("only added lines count, wherever git or the file's form would hide them", async () => {
  const old = `nolint ${TOKEN}\n`;
  const checks = [
    QUIET,
    LEAKS,
    { id: "noted", contains: { files: "src/a", pattern: "two", lines: "added" } },
    { id: "not-noted", contains: { files: "src/a", pattern: "one", lines: "added" } },
    { id: "untouched", absent: { files: "src/same", pattern: "nolint", lines: "added" } },
    { id: "mistyped", absent: { files: "scr/**", pattern: "nolint", lines: "added" } },
    { id: "whole", scan: "secrets", files: "src/s*" },
  ];
  const files = { "src/a": `one\r${old}`, "src/same": old, "src/moves": `m ${old}`, "src/mode": old, "src/hidden": "" };
  const cwd = committed(project(checks, { ...files, ".gitattributes": "hidden -diff\n" }));
  writeFiles(cwd, {
    "src/a": `one\r${old}two\n${old}`,
    "src/hidden": old,
    "src/binary": `\0\n${old}`,
    "src/wide": Buffer.from(`\ufeff${old}`, "utf16le"),
  });
  git(cwd, "mv", "src/moves", "src/moved");
  chmodSync(join(cwd, "src/mode"), 0o755);
  const { quiet, leaks, printed, ...others } = await records(cwd);
  const expected = ["src/a:3", "src/binary:2", "src/hidden:1", "src/wide:1"];
  expect([places(quiet), places(leaks)]).toEqual([expected, expected]);
  expect(Object.values(others).map(({ outcome }) => outcome)).toEqual(["pass", "fail", "pass", "inconclusive", "fail"]);
  expect(printed + inPack(cwd, "checks/checks.json")).not.toContain(TOKEN);
});

test("each check sees what the commands before it edited", async () => {
  const edit = { id: "edit", run: "echo nolint >> src/a", needs: ["first"] };
  const cwd = committed(
    project([{ ...QUIET, id: "first" }, edit, { ...QUIET, needs: ["edit"] }], { "src/a": "one\n" }),
  );
  const { first, quiet } = await records(cwd);
  expect([places(first), places(quiet)]).toEqual([[], ["src/a:2"]]);
});

const WHOLE = [
  { id: "none", absent: { files: "src/**", pattern: "nolint" } },
  { id: "clean", scan: "secrets", files: "src" },
];

test("a file is searched whatever its name", async () => {
  const cwd = committed(project([QUIET, LEAKS, ...WHOLE], { "src/a": "" }));
  for (const name of ["caf\xe9", "e\xcc\x81", "new\nline", "space "])
    writeFileSync(Buffer.concat([Buffer.from(`${cwd}/src/`), Buffer.from(name, "latin1")]), `nolint ${TOKEN}\n`);
  const { printed, ...all } = await records(cwd);
  expect(Object.values(all).map(({ search }) => [search.match_count, search.unreadable])).toEqual(
    Array(4).fill([4, []]),
  );
});

test("what a sparse checkout lacks is read from git", async () => {
  const checks = [QUIET, LEAKS, ...WHOLE, { id: "there", exists: "src/out/*" }];
  const cwd = committed(project(checks, { "src/in/a": "", "src/out/old": `nolint ${TOKEN}\n`, "src/out/b": "one\n" }));
  commit(cwd, { "src/out/b": `one\nnolint ${TOKEN}\n` });
  git(cwd, "sparse-checkout", "set", "src/in");
  const { quiet, leaks, none, clean, there } = await records(cwd, ["--base", "HEAD~1"]);
  const [added, all] = [["src/out/b:2"], ["src/out/b:2", "src/out/old:1"]];
  expect([quiet, leaks, none, clean].map(places)).toEqual([added, added, all, all]);
  expect(there.outcome).toBe("pass");
});

describe("a scan", () => {
  const SINCE_MAIN = ["--base", "main"];
  function branch(files = {}) {
    const cwd = committed(project([LEAKS], { ".gitignore": ".evidence\n", a: "one\n", ...files }));
    git(cwd, "checkout", "-qb", "topic");
    return cwd;
  }

  test("names the first commit that holds what a later one takes out, even if it is a merge", async () => {
    const cwd = branch();
    const first = commit(cwd, { a: `one\n${TOKEN}\n` });
    commit(cwd, { a: `one\ntwo\n${TOKEN}\n` });
    git(cwd, "checkout", "-q", "main");
    commit(cwd, { b: "" });
    git(cwd, "checkout", "-q", "topic");
    git(cwd, "merge", "--no-commit", "main");
    const merge = commit(cwd, { b: CARD });
    commit(cwd, { a: "one\n", b: "" });
    const { leaks, printed } = await records(cwd, SINCE_MAIN);
    expect(leaks.search.matches).toEqual([
      { path: "a", line: 2, text: expect.stringContaining(`commit ${first.slice(0, 12)}: revoke it`) },
      { path: "b", line: 1, text: expect.stringContaining(merge.slice(0, 12)) },
    ]);
    expect(printed).not.toContain(TOKEN);
  });

  test("blames no commit for what the base had, and passes over large binary files", async () => {
    const cwd = branch({ old: `${TOKEN}\n` });
    const film = (fill) => Buffer.alloc(MAX_SEARCHED_BYTES + 1, Buffer.of(0, 0xff, fill));
    git(cwd, "mv", "old", "moved");
    commit(cwd, { moved: `${TOKEN}\none\n`, film: film(1) });
    commit(cwd, { moved: "gone\n", film: film(2) });
    expect((await records(cwd, SINCE_MAIN)).leaks.outcome).toBe("pass");
  });

  test("is inconclusive only if a shallow clone lacks a commit of the branch", async () => {
    const origin = branch();
    for (const outcome of ["pass", "inconclusive"]) {
      commit(origin, { a: outcome });
      git(origin, "checkout", "-qB", "trial", outcome === "pass" ? "topic" : "main");
      if (outcome !== "pass") git(origin, "merge", "--no-ff", "--no-edit", "topic");
      const cwd = scratch();
      git(cwd, "clone", "-q", "--depth=1", "--no-single-branch", `file://${origin}`, ".");
      git(origin, "checkout", "-q", "topic");
      expect((await records(cwd, ["--base", "origin/main"])).leaks.outcome).toBe(outcome);
    }
  });

  test("names the kind, passes over what is allowed and the run's own files, and sees a key whose middle changed", async () => {
    const allow = ["fixtures/**", "4556.*"];
    const checks = [
      { id: "report", run: `echo "SF:$T\nend_of_record" > lcov.info`, reports: "lcov.info" },
      LEAKS,
      { ...LEAKS, id: "lax", allow },
      { ...LEAKS, id: "narrow", allow: [".*", "fixtures/**", "!fixtures/key"] },
    ];
    const cwd = committed(project(checks, { "fixtures/key": privateKey() }));
    writeFiles(cwd, { "fixtures/key": privateKey(), "cards.txt": `\n${CARD}`, "ci.key": privateKey() });
    const { leaks, lax, narrow } = await records(cwd, ["--base", "HEAD", "--sign", "ci.key"], { T: TOKEN });
    expect(leaks.search.matches).toEqual([
      { path: "cards.txt", line: 2, text: "a payment card number" },
      { path: "fixtures/key", line: 1, text: "a secret (PrivateKey)" },
    ]);
    expect([lax.outcome, narrow.search.match_count]).toEqual(["pass", 2]);
  });

  test("passes an empty change, and not a file that is too large", async () => {
    const cwd = committed(project([LEAKS]));
    expect((await records(cwd)).leaks.outcome).toBe("pass");
    truncateSync(join(writeFiles(cwd, { big: "" }), "big"), MAX_SEARCHED_BYTES + 1);
    expect((await records(cwd)).leaks).toMatchObject({
      outcome: "inconclusive",
      reason: expect.stringContaining("big"),
    });
  });
});

test.each([
  [[], "Name it with --base"],
  [["--base", "nowhere"], "nowhere"],
])("in CI, with the arguments %j, there is no base, and nothing passes", async (args, reason) => {
  const cwd = committed(project([QUIET, LEAKS, OLD], { "src/a": "", "test/a": "" }));
  const { code, verdict } = await run(cwd, args, { CI: "true" });
  expect([code, verdict.gates.slice(0, 3).map(({ error }) => error.message)]).toEqual([
    3,
    Array(3).fill(expect.stringContaining(reason)),
  ]);
});

test("the base is the commit of --rules-from, whose checks are run and whose protected files are compared", async () => {
  const cwd = committed(project([LEAKS], { "test/a": "" }, { protect: [{ files: "test", allow: "add" }] }));
  writeFiles(cwd, { "evidence.checks.yaml": "checks: [{id: x, run: 'true'}]", "test/a": TOKEN, "test/new": "" });
  git(cwd, "commit", "-qam", "Change");
  const { leaks, "rules-unchanged": rules } = await records(cwd, ["--rules-from", "HEAD~1"]);
  expect([places(leaks), rules.reason]).toEqual([
    ["test/a:1"],
    expect.stringMatching(/: evidence.checks.yaml, test\/a$/),
  ]);
});

describe("with_base", () => {
  test("runs the new code with the old files, and with what git ignores but for builds", async () => {
    const list = "find . -type f -o -type l | sort; cat src/a test/a ../common node_modules/d; echo x > src/a";
    const checks = [{ id: "old", run: list, with_base: ["test/**", "!test/helper"], link: "cach*" }];
    const files = { "src/a": "old ", "test/a": "old ", "test/gone": "gone", "test/vendor/v": "", "src/gone": "" };
    const top = scratch({ common: "above ", ".gitignore": "node_modules\ncache\ndist\n" });
    renameSync(project(checks, files), join(top, "app"));
    const cwd = join(committed(top), "app");
    const added = {
      "test/new": "",
      "test/helper": "",
      "src/new": "",
      "dist/x": "",
      "cache/x": "",
      "src/node_modules/x": "",
    };
    writeFiles(cwd, { "src/a": "new ", "test/a": "new ", "node_modules/d": "linked", ...added });
    for (const path of ["test/gone", "src/gone"]) rmSync(join(cwd, path));
    mkdirSync(join(top, "tmp"));
    await run(cwd, ["--base", "HEAD"], { TMPDIR: join(top, "tmp") });
    const listed =
      "cache/x evidence.checks.yaml node_modules/d src/a src/new src/node_modules/x test/a test/gone test/helper test/vendor/v";
    expect(inPack(cwd, "checks/logs/old.log").split("\n")).toEqual([
      ...listed.split(" ").map((path) => `./${path}`),
      "new old above linked",
    ]);
    expect([textAt(cwd, "src/a"), textAt(cwd, "node_modules/d"), readdirSync(join(top, "tmp"))]).toEqual([
      "new ",
      "linked",
      [],
    ]);
  });

  test("sees only its own files, and writes only to them, through links, launchers and search paths", async () => {
    const ways = ["node_modules/@s/pkg", "node_modules/.store/dep/pkg", "absolute", "round", "up/NAME/pkg", "old/link"];
    const script = [
      `for way in ${ways.join(" ").replace("NAME", "$NAME")}; do cat $way/a.t; echo x > $way/made; done`,
      "launch",
      "mkdir -p node_modules/.cache; echo x | tee node_modules/.cache/c node_modules/dep/index cache/c > /dev/null",
    ];
    const check = { id: "old", run: script.join("\n"), with_base: ["**/*.t", "old"], link: "cache" };
    const cwd = project([check], { "pkg/a.t": "old\n", ".gitignore": "node_modules\ncache\n" });
    writeFiles(cwd, {
      "node_modules/.bin/launch": `#!/bin/sh\ncat ${cwd}/pkg/a.t\n`,
      "node_modules/dep/index": "real",
      "node_modules/.cache/c": "real",
      "cache/c": "real",
    });
    chmodSync(join(cwd, "node_modules/.bin/launch"), 0o755);
    const targets = ["../../pkg", "../../../pkg", join(cwd, "pkg"), `../${basename(cwd)}/pkg`, "..", join(cwd, "pkg")];
    for (const [index, way] of ways.entries()) {
      const path = join(cwd, way.replace("/NAME/pkg", ""));
      mkdirSync(dirname(path), { recursive: true });
      symlinkSync(targets[index], path);
    }
    writeFiles(committed(cwd), { "pkg/a.t": "new\n" });
    const env = { NAME: basename(cwd), PATH: `${cwd}/node_modules/.bin:${process.env.PATH}` };
    expect((await run(cwd, ["--base", "HEAD"], env)).code).toBe(0);
    expect(inPack(cwd, "checks/logs/old.log")).toBe("old\n".repeat(ways.length + 1));
    const written = ["node_modules/.cache/c", "node_modules/dep/index", "cache/c"].map((path) => textAt(cwd, path));
    expect([readdirSync(join(cwd, "pkg")), written]).toEqual([["a.t"], ["real", "real", "real"]]);
  });

  test("is inconclusive if a glob matches nothing at the base, or the copy cannot be made", async () => {
    const checks = [
      { ...OLD, with_base: ["test/**", "spec/**"] },
      { ...OLD, id: "clash", with_base: "**/*.t" },
    ];
    const cwd = committed(project(checks, { "test/a": "", "lib/a.t": "" }));
    rmSync(join(writeFiles(cwd, { "spec/new": "" }), "lib"), { recursive: true });
    symlinkSync("test", join(cwd, "lib"));
    expect(await records(cwd)).toMatchObject({
      old: { outcome: "inconclusive", reason: expect.stringContaining("no file matches `spec/**` at") },
      clash: { outcome: "inconclusive", reason: expect.stringContaining("could not be made") },
    });
  });

  test("leaves no copy after an interrupt", async () => {
    const tmp = scratch();
    const cwd = committed(project([{ ...OLD, run: `cd "$HERE"; ${STUBBORN}; sleep 300` }], { "test/a": "" }));
    writeFiles(cwd, { "test/a": "new" });
    const { code } = await interrupted(cwd, ["--base", "HEAD"], "SIGTERM", { HERE: cwd, TMPDIR: tmp });
    expect([code, readdirSync(tmp)]).toEqual([143, []]);
  });
});
