import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { shapeProblems } from "@evidence/core/internal";
import { isGoldenReport } from "@evidence/golden";
import { describe, expect, test } from "vitest";
import { evidence, ROOT, scratch } from "../../../test/support/cli";
import { packFiles, zipped } from "../../../test/support/packs";

const POLICY = `policy: release
gates:
  - {id: green, metric: totals.failed, max: 0}
  - {id: steady, metric: totals.flaky, max: 0, severity: warning}
`;
const GREEN = "tests: [{id: a, status: passed}]";
const RED = "tests: [{id: a, status: failed}]";

const setOf = (cases, head = "policy: p.yaml") => `${head}\ncases:\n${cases.map((item) => `  - {${item}}\n`).join("")}`;
const project = (set, files) => scratch({ "p.yaml": POLICY, "a.golden.yaml": set, ...files });

async function tested(cwd, args = [], env = {}) {
  const { code, stdout, stderr } = await evidence(["test", "--json", ...args], { cwd, env });
  expect(stdout, stderr).not.toBe("");
  const report = JSON.parse(stdout);
  expect(shapeProblems(isGoldenReport, report)).toEqual([]);
  return { code, report, cases: report.sets[0].cases };
}

describe("a policy", () => {
  test("a gate for each component is covered once it fails for any", async () => {
    const policy = `policy: p
components: {web: {paths: web}}
gates: [{id: green, metric: totals.failed, max: 0, per: component}]`;
    const set = setOf(["name: red, tests: [{id: a, status: failed, file: web/a.js}], expect: {result: fail}"]);
    const { code, report } = await tested(project(set, { "p.yaml": policy }), ["--require-coverage"]);
    expect([code, report.coverage[0].gates_never_failed]).toEqual([0, []]);
  });

  test("the example covers every gate and result, and a stricter policy drifts", async () => {
    const cwd = join(ROOT, "examples/golden");
    const { code, report } = await tested(cwd, ["release.golden.yaml", "--require-coverage"]);
    expect(code).toBe(0);
    expect(report.coverage).toEqual([{ policy: "release.yaml", gates_never_failed: [], results_never_expected: [] }]);

    const stricter = await evidence(["test", "release.golden.yaml", "--policy", "stricter.yaml"], { cwd });
    expect(stricter.code).toBe(1);
    expect(stricter.stdout).toMatch(/DRIFT +a recorded run.* pass +fail +steady: expected warn, got fail\n/);
    expect(stricter.stdout).toContain("passes 1 of 5 cases (20%)");
    expect(stricter.stdout).toContain("FAIL  1 drifted, 4 as expected");
  });

  test("each case has its own row, and none hides another", async () => {
    const cwd = project(
      setOf([
        "name: missing, input: gone.evidence, expect: {result: errored}",
        "name: cut, input: cut.evidence, expect: {result: errored}",
        `name: flips, ${RED}, expect: {result: pass}`,
        `name: mistyped, ${GREEN}, expect: {result: pass, gates: {gren: pass}}`,
        `name: inherited, ${GREEN}, expect: {gates: {constructor: pass}}`,
        `name: bad baseline, ${GREEN}, baseline: {tests: [], run: {status: running}}, expect: {result: pass}`,
        `name: "<b>\\e[31m&", input: sealed.evidence, expect: {result: pass}`,
      ]),
      { "sealed.evidence": zipped(packFiles()), "cut.evidence": zipped(packFiles()).subarray(0, 99) },
    );
    const { code, cases } = await tested(cwd, ["--report", "junit=out/golden.xml"]);
    expect(code).toBe(1);
    expect(cases.map(({ status }) => status)).toEqual(["error", "error", "drift", "drift", "drift", "error", "ok"]);
    expect(cases.map(({ line }) => line)).toEqual([3, 4, 5, 6, 7, 8, 9]);
    expect(cases[2].gates).toEqual([{ id: "green", expected: null, got: "fail" }]);
    expect(cases[3].message).toContain("Did you mean `green`?");

    const { stdout } = await evidence(["test"], { cwd });
    expect(stdout).toMatch(/missing +errored +error\(.*gone\.evidence/);
    expect(stdout).not.toContain("\u001b");
    const reread = await evidence(["verdict", "out/golden.xml", "--report", "details"], { cwd });
    expect(JSON.parse(reread.stdout)[0].run.totals).toMatchObject({ tests: 7, passed: 1, failed: 3, broken: 3 });
  });

  test("an inline run has a catalog, files, failure records, a baseline and a time", async () => {
    const policy = `policy: all
gates:
  - {id: cost, metric: metrics.cost, max: 5}
  - {id: size, file: out.json, schema: {required: [size]}}
  - {id: records, metric: failures.count, max: 0}
  - {id: new, metric: changes.new_failures, max: 0}
waivers: [{tests: old, reason: Known, until: 2026-04-30}]`;
    const catalog = "{catalog: shop, version: 1, metrics: {cost: {type: currency, verify: stored}}}";
    const costing = (value) => `run: {metrics: {cost: {value: ${value}, type: currency}}}`;
    const old = "tests: [{id: old, status: failed, steps: [{id: s, status: failed}]}]";
    const cases = [
      `name: a, ${GREEN}, catalog: ${catalog}, ${costing(5)}, files: {out.json: {size: 1}}, baseline: [], expect: {result: pass}`,
      `name: b, ${GREEN}, catalog: c.yaml, ${costing(6)}, files: {out.json: "{}"}, expect: {gates: {cost: fail, size: fail, new: errored}}`,
      `name: c, ${old}, expect: {gates: {records: pass}}`,
      `name: d, ${old}, at: 2026-05-01T00:00:00Z, expect: {gates: {records: fail}}`,
      `name: e, ${RED}, baseline: {${RED}}, files: {failure.yaml: null}, expect: {gates: {new: pass, records: errored}}`,
      `name: f, ${RED}, baseline: [{id: a, status: passed}], expect: {gates: {new: fail}}`,
      `name: g, ${RED}, baseline: main.evidence, expect: {gates: {new: fail}}`,
      `name: h, ${RED}, baseline: {input: [main.evidence]}, expect: {gates: {new: fail}}`,
      `name: i, ${GREEN}, run: {status: running}, expect: {result: errored}`,
    ];
    const cwd = scratch({
      "sub/a.golden.yaml": setOf(cases, "policy: p.yaml\nat: 2026-04-30T00:00:00Z"),
      "sub/p.yaml": policy,
      "sub/c.yaml": catalog,
      "sub/main.evidence": zipped(packFiles()),
    });
    const outcome = await tested(cwd, ["sub/a.golden.yaml"]);
    expect(outcome.cases.filter(({ status }) => status !== "ok")).toEqual([]);
    expect(outcome.code).toBe(0);
  });

  test("coverage is over all the sets of a policy, and an errored gate has not failed", async () => {
    const cwd = project(
      setOf([`name: a, ${RED}, expect: {result: fail}`, "name: b, tests: [], expect: {result: errored}"]),
      {
        "b.golden.yml": setOf(["name: a, tests: [{id: a, status: passed, flaky: true}], expect: {result: pass}"]),
      },
    );
    const alone = await evidence(["test", "a.golden.yaml"], { cwd });
    expect(alone.code).toBe(0);
    expect(alone.stdout).toContain("No case makes the gate `steady` fail\n  No case expects the result `pass`");
    const required = await evidence(["test", "a.golden.yaml", "--require-coverage", "--report", "junit"], { cwd });
    expect(required.code).toBe(1);
    expect(required.stdout).toMatch(/<testcase name="steady".*\s+<failure/);
    expect((await tested(cwd, ["--require-coverage"])).code).toBe(0);
  });

  test.each([
    ["utf8", ""],
    ["utf16le", "\ufeff"],
  ])("--update rewrites only what drifted, in %s", async (encoding, mark) => {
    const text = (second, third) =>
      mark +
      setOf(
        [
          `name: a, ${GREEN}, expect: {result: "pass"}`,
          `name: b, ${RED}, expect: ${second}`,
          `name: c, ${RED}${third}`,
          "name: d, input: gone.evidence, expect: {result: pass}",
        ],
        "# Why\npolicy:   p.yaml # which",
      );
    const cwd = project(Buffer.from(text("{result: pass, gates: {old: pass, steady: pass}}", ""), encoding));
    const path = join(cwd, "a.golden.yaml");
    const { code, cases } = await tested(cwd, ["--update"]);
    expect([code, ...cases.map(({ status }) => status)]).toEqual([1, "ok", "updated", "updated", "error"]);
    expect(readFileSync(path, encoding)).toBe(
      text("{result: fail, gates: {steady: pass, green: fail}}", ", expect: { result: fail, gates: { green: fail } }"),
    );
    const { ino } = statSync(path);
    expect((await tested(cwd, ["--update"])).cases.map(({ status }) => status)).toEqual(["ok", "ok", "ok", "error"]);
    expect(statSync(path).ino).toBe(ino);
  });
});

describe("a judge", () => {
  // It replies with the run's title.
  const SCRIPT = `const prompt = require("node:fs").readFileSync(0, "utf8");
    require("node:fs").appendFileSync("asked.txt", prompt);
    const reply = /^(.*): 1 test/.exec(prompt)[1];
    if (reply === "hang") setInterval(() => {}, 1000);
    else if (reply === "flood") setInterval(() => console.log("x".repeat(1e5)), 1);
    else if (reply === "crash") { console.log('{"verdict":"accept","confidence":"high"}'); console.error("no quota"); process.exitCode = 4; }
    else console.log(reply);`;
  const replying = (reply, index) =>
    `name: c${index}, ${GREEN}, run: {title: '${reply}'}, expect: {judge: {verdict: accept, confidence: high}}`;
  const said = (verdict, confidence) => JSON.stringify({ verdict, confidence, reason: "any" });
  const judged = (replies, more = "") =>
    project(setOf(replies.map(replying), `judge: {command: node judge.cjs, prompt: prompt.txt${more}}`), {
      "judge.cjs": SCRIPT,
      "prompt.txt": "{summary}\n",
      "other.txt": "{summary}\n{tests}\n",
    });

  test("a changed verdict drifts, a changed confidence is shown, and a bad reply is an error", async () => {
    const good = [said("accept", "high"), said("accept", "low"), said("reject", "high")];
    const cwd = judged([...good, "Sure!", said("maybe", "low"), said("accept"), "crash", "flood"]);
    const { code, cases, report } = await tested(cwd, ["--live"]);
    expect(code).toBe(1);
    expect(cases.map(({ judge }) => `${judge.status}: ${judge.message}`)).toEqual([
      "ok: null",
      "ok: confidence changed from high to low",
      "drift: null",
      'error: the judge\'s reply is not JSON: "Sure!"',
      expect.stringMatching(/^error: .*`verdict` must be one of/),
      expect.stringMatching(/^error: .*has no `confidence`/),
      "error: the judge exited with 4: no quota",
      expect.stringMatching(/^error: the judge printed more than/),
    ]);
    expect(report.sets[0].accept_rate).toBe(2 / 3);
  });

  test("a time-out is an error row", async () => {
    const { code, stdout } = await evidence(["test", "--live"], { cwd: judged(["hang"], ", timeout: 300ms") });
    expect(code).toBe(1);
    expect(stdout).toContain("error(the judge timed out after 300ms)");
  });

  test("it is asked only with --live and its variables, and --update records its replies", async () => {
    const cwd = judged([said("reject", "low")], ", requires_env: [REVIEW_KEY]");
    expect((await tested(cwd, [], { REVIEW_KEY: "k" })).code).toBe(0);
    const skipped = await evidence(["test", "--live"], { cwd, env: { REVIEW_KEY: "" } });
    expect(skipped).toMatchObject({ code: 0, stdout: expect.stringMatching(/skipped .*REVIEW_KEY is not set/) });
    expect(() => statSync(join(cwd, "asked.txt"))).toThrow("ENOENT");

    expect((await tested(cwd, ["--live", "--update", "--prompt", "other.txt"], { REVIEW_KEY: "k" })).code).toBe(0);
    expect(readFileSync(join(cwd, "asked.txt"), "utf8")).toContain("\n- a: passed\n");
    expect(readFileSync(join(cwd, "a.golden.yaml"), "utf8")).toContain("{verdict: reject, confidence: low}");
  });

  const offline = (cases) =>
    project(setOf(cases, "judge: {command: exit 9, prompt: prompt.txt}"), { "prompt.txt": "{tests}" });

  test("a case drifts if its prompt lacks what it mentions, with no judge asked and whatever --update does", async () => {
    const cwd = offline([
      `name: told, ${RED}, mentions: "a:   failed"`,
      `name: not told, ${GREEN}, mentions: [passed, Failed]`,
    ]);
    const { code, cases } = await tested(cwd, ["--update"]);
    expect(code).toBe(1);
    expect(cases.map(({ status, judge }) => `${status} ${judge.status}`)).toEqual(["skipped ok", "skipped drift"]);
    const live = await tested(cwd, ["--live"]);
    expect(live.cases[1].judge).toMatchObject({ status: "drift", message: "the prompt does not mention `Failed`" });
  });

  test("--require-coverage wants both verdicts and all three confidences", async () => {
    const cases = ["accept, confidence: high", "accept, confidence: low", "reject, confidence: medium"].map(
      (opinion, index) => `name: c${index}, ${GREEN}, expect: {judge: {verdict: ${opinion}}}`,
    );
    expect((await tested(offline(cases), ["--require-coverage"])).code).toBe(0);
    const cwd = offline(cases.slice(0, 2));
    expect((await tested(cwd)).code).toBe(0);
    const { code, stdout } = await evidence(["test", "--require-coverage", "--report", "junit=out.xml"], { cwd });
    expect(code).toBe(1);
    expect(stdout).toContain("No case expects the verdict `reject`\n  No case expects the confidence `medium`");
    expect(readFileSync(join(cwd, "out.xml"), "utf8")).toMatch(/<testsuites [^>]*failures="2"/);
  });

  test("a reply may add findings, in their shape", async () => {
    const adding = (finding) => JSON.stringify({ verdict: "accept", confidence: "high", findings: [finding] });
    const cwd = judged([adding({ path: "a.js", line: 1, message: "Name it" }), adding({ path: "a.js" })]);
    const { cases } = await tested(cwd, ["--live"]);
    expect(cases.map(({ judge }) => judge.status)).toEqual(["ok", "error"]);
  });

  test("the example's scripted judge answers as expected", async () => {
    const { code, stdout } = await evidence(["test", "examples/golden/review.golden.yaml", "--live"], { cwd: ROOT });
    expect(code).toBe(0);
    expect(stdout).toContain("Accept rate: 2 of 3 replies (66.67%)");
  });
});

const OK = `name: a, ${GREEN}, expect: {result: pass}`;
const withJudge = (keys) => setOf([OK], `policy: p.yaml\njudge: {command: "true", ${keys}}`);

test.each([
  ["no set", [], undefined, "there is no *.golden.yaml here"],
  ["a missing set", ["b.yaml"], setOf([OK]), "cannot read the golden set b.yaml"],
  ["no case", [], "policy: p.yaml\ncases: []", "a.golden.yaml:2:8: error: `cases` must not be empty"],
  ["a missing policy", [], setOf([OK], "policy: q.yaml"), "a.golden.yaml:1:9: error: cannot read the policy q.yaml"],
  ["a bad policy", ["-p", "a.golden.yaml"], setOf([OK]), "(policy.unknown_key)"],
  ["a bad prompt, offline", [], withJudge("prompt: bad.txt"), "bad.txt:2:1: error: unknown placeholder `{test}`"],
  ["a bare time-out", [], withJudge("prompt: bad.txt, timeout: 60"), "a.golden.yaml:2:"],
  ["--live with no judge", ["--live"], setOf([OK]), "--live needs a golden set with a `judge`"],
  ["another report", ["--report", "html=a.html"], setOf([OK]), "--report junit=<file>"],
])("%s is a usage error", async (_, args, set, message) => {
  const cwd = set ? project(set, { "bad.txt": "{summary}\n{test}" }) : scratch();
  expect(await evidence(["test", ...args], { cwd })).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
