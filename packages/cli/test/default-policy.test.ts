import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { repository } from "../../../test/support/git";
import { junit, sarif } from "../../../test/support/reports";

const STRICT = "{policy: strict, gates: [{id: enough, metric: totals.passed, min: 5}]}";
const REPORT = { "web/j.xml": junit({ a: "passed" }) };
const judge = (top, ...flags) =>
  evidence(["verdict", "j.xml", "--exit-code", "0", ...flags], { cwd: join(top, "web") });

test("the project's policy is found from a subfolder, and the nearest comes first", async () => {
  const top = repository({ ...REPORT, "evidence.policy.yml": STRICT });
  expect(await judge(top)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Policy: ../evidence.policy.yml"),
  });
  writeFiles(top, { "web/evidence.policy.yaml": STRICT.replace("min: 5", "min: 1") });
  expect((await judge(top)).code).toBe(0);
  expect((await judge(top, "--rules-from", "HEAD")).stdout).toContain("» check.rules-unchanged");
});

test("its paths are from its own folder", async () => {
  const gate = `{id: clean, metric: findings.count, where: "finding.path.startsWith('web/')", max: 0}`;
  const top = repository({
    "evidence.policy.yaml": `{policy: p, gates: [${gate}]}`,
    "web/a.js": "1",
    "web/lint.sarif": sarif({ lint: [["rule", "a.js", 1, "bad"]] }),
  });
  const { code, stdout } = await evidence(["verdict", "lint.sarif"], { cwd: join(top, "web") });
  expect([code, stdout]).toEqual([1, expect.stringContaining("web/a.js:1")]);
});

test("the search ends at the repository's top, and outside one goes nowhere", async () => {
  const outer = scratch({ ...REPORT, "evidence.policy.yaml": STRICT });
  expect((await judge(outer)).code).toBe(0);
  mkdirSync(join(outer, "web/.git"));
  mkdirSync(join(outer, ".git"));
  expect((await judge(outer)).code).toBe(0);
});

test.each([
  ["Evidence.Policy.yaml", 2],
  [".evidence.policy.yaml", 2],
  ["evidence-policy.yml", 2],
  ["evidence.polcy.yaml", 2],
  ["evidence.policies.yaml", 2],
  ["evidence.policy.json", 2],
  ["evidence.policy.yaml.txt", 2],
  ["evidence.policy", 2],
  ["evidence.policy.yaml.example", 0],
  ["evidence.policy.md", 0],
  ["evidence.checks.yaml", 0],
  ["release.policy.yaml", 0],
  ["evidence-policy/release.yaml", 0],
])("beside %s, the built-in policy gives exit %d", async (name, exit) => {
  const top = repository({ ...REPORT, [name]: STRICT });
  const { code, stderr } = await judge(top);
  expect([code, stderr.includes(name)]).toEqual([exit, exit === 2]);
});
