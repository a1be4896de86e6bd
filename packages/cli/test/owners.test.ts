import { explain } from "@evidence/cli";
import { parseCodeOwners } from "@evidence/host";
import { expect, test } from "vitest";
import { evidence, writeFiles } from "../../../test/support/cli";
import { committed, git, repository } from "../../../test/support/git";
import { inProject, junit, sarif } from "../../../test/support/reports";

const policy = (...gates) =>
  JSON.stringify({ policy: "p", gates: gates.map((gate, index) => ({ id: `g${index}`, max: 0, ...gate })) });

/** The owners that a finding in each of these files is shown with. */
async function ownersOf(codeOwners, paths, options) {
  inProject({
    ".github/CODEOWNERS": codeOwners,
    "r/l.sarif": sarif({ lint: paths.map((path) => ["x", path, 1]) }),
    "evidence.policy.yaml": policy({ metric: "findings.count" }),
    "app/x": "",
  });
  committed(process.cwd());
  const [{ gates }] = await explain("r", options);
  return paths.map((path) => gates[0].offenders.listed.find(({ file }) => file === path).owners?.join(" ") ?? "");
}

test("the last rule that matches counts, as on GitHub", async () => {
  const file =
    "\uFEFF# All\r\n*\t@all\r\n*.go @go a@b.example # not @this\r\ndocs/* @docs\r\nlogs/ @logs\r\n/free\r\n/app/[id]/ @ui\r\nmy\\ notes @me\r\n";
  const expected = {
    "a.js": "@all",
    "x/y.go": "@go a@b.example",
    "docs/a.txt": "@docs",
    "docs/deep/a.txt": "@all",
    "x/docs/a.txt": "@all",
    "x/logs/deep/a": "@logs",
    "free/a.go": "",
    "x/free/a": "@all",
    "app/[id]/page.js": "@ui",
    "app/i/page.js": "@all",
    "x/my notes/a": "@me",
  };
  expect(await ownersOf(file, Object.keys(expected))).toEqual(Object.values(expected));
});

test("each of GitLab's sections adds its owners", async () => {
  const file = "* @all\n[Data][2] @data\ndb/\n!db/seed.sql\n*.sql\n^[Docs] @docs\nguide/a.md @writer\n";
  const paths = ["db/a", "db/seed.sql", "x/guide/a.md"];
  expect(await ownersOf(file, paths)).toEqual(["@all @data", "@all", "@all @writer"]);
});

test("paths are from the top of the repository, wherever the project is", async () => {
  expect(await ownersOf("/app/src @app\n/src @top\n", ["src/a.js"], { root: "app" })).toEqual(["@app"]);
});

test("a pattern that could take very long is passed over", () => {
  expect(parseCodeOwners("*a*a*a*a*a*a*b @slow\n/a @quick", false)).toMatchObject([{ owners: ["@quick"] }]);
});

test("`owners` serves `where`, by the base's file, and replays without one", async () => {
  const cwd = repository({
    CODEOWNERS: "/pay/ @pay\n",
    "pay/a.js": "",
    "j.xml": junit([
      ["a", "failed", 'file="pay/a.js"'],
      ["b", "failed"],
    ]),
    "l.sarif": sarif({
      lint: [
        ["x", "pay/a.js", 1],
        ["x", "other.js", 1],
      ],
    }),
    "evidence.policy.yaml": policy(
      { metric: "totals.failed", where: "'@pay' in test.owners" },
      { metric: "findings.count", where: "'@pay' in finding.owners" },
    ),
  });
  const args = ["verdict", "j.xml", "l.sarif", "--json"];
  writeFiles(cwd, { CODEOWNERS: "/pay/ @nobody\n" });
  const { stdout } = await evidence([...args, "--base", "HEAD", "--pack", "run.evidence", "--trace"], { cwd });
  expect(JSON.parse(stdout)[0].gates.map(({ actual }) => actual)).toEqual([1, 1]);

  git(cwd, "rm", "-qf", "CODEOWNERS");
  const verified = await evidence(["verify", "p.trace.jsonl", "--pack", "run.evidence", "-p", "evidence.policy.yaml"], {
    cwd,
  });
  expect(verified.stdout).toMatch(/gives the same events/);
  expect((await evidence(args, { cwd })).stdout).toContain("there is no CODEOWNERS file");
});

const findingsOf = (owner) => policy({ metric: "findings.count", where: `'${owner}' in finding.owners` });
const judged = (cwd) => evidence(["verdict", "l.sarif", "--base", "HEAD"], { cwd });
const OWNED = { CODEOWNERS: "/pay/ @payments\n", "pay/a.js": "", "l.sarif": sarif({ lint: [["x", "pay/a.js", 1]] }) };

test("a misspelt owner, which would keep no finding, is refused at its place", async () => {
  const cwd = repository({ ...OWNED, "evidence.policy.yaml": findingsOf("@paymnets") });
  const says = expect.stringMatching(/yaml:1:\d+: error: .*@paymnets.*policy.unknown_owner.*Did you mean `@payments`/s);
  expect(await evidence(["lint"], { cwd })).toMatchObject({ code: 1, stdout: says });
  expect(await judged(cwd)).toMatchObject({ code: 2, stderr: says });
});

test("a change may bring an owner together with its gate", async () => {
  const cwd = repository(OWNED);
  writeFiles(cwd, { CODEOWNERS: "/pay/ @payments\n/web/ @web\n", "evidence.policy.yaml": findingsOf("@web") });
  expect((await evidence(["lint"], { cwd })).code).toBe(0);
  expect((await judged(cwd)).code).toBe(0);
});
