import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";
import { keyFiles, statementIn } from "../../../test/support/proof";
import { junit, lcov, sarif } from "../../../test/support/reports";

const COMPONENTS = {
  core: { paths: "core/**", reports: "r/core*" },
  web: { paths: "web/**", reports: "r/web*", depends_on: ["core"] },
};
const GATES = [
  { id: "tests", metric: "totals.ran", min: 1 },
  { id: "holds", metric: "coverage.lines", versus: "baseline", min: 0, per: "component" },
];
const policy = (gates = GATES, components = COMPONENTS) => ({
  "evidence.policy.yaml": JSON.stringify({ policy: "p", components, gates }, null, 1),
});
const REPORTS = {
  "r/core/j.xml": junit({ a: "passed", b: "passed" }),
  "r/core/lcov.info": lcov({ "core/i.js": { 1: 1, 2: 0 } }),
  "r/web/j.xml": junit({ a: "passed" }),
  "r/web/lcov.info": lcov({ "web/i.js": { 1: 1, 2: 1 }, "core/i.js": { 1: 0, 2: 1 } }),
};
const FILES = {
  ".gitignore": "r/\n*.json\n*.jsonl\n*.superseded\n*.evidence\n*.key\n*.pub\nran-*\n",
  "core/i.js": "a();\nb();\n",
  "web/i.js": "a();\nb();\n",
  ...policy(),
  ...REPORTS,
};

async function judged(cwd, args, env) {
  const { code, stdout, stderr } = await evidence([...args, "--json"], { cwd, env });
  const [verdict] = JSON.parse(stdout.split("\n{")[0]);
  const gates = Object.fromEntries(verdict.gates?.map((gate) => [gate.id, gate]) ?? []);
  return { code, stderr, verdict, gates };
}

const VERDICT = ["verdict", "r", "--exit-code", "0"];
const remove = (cwd, ...paths) => paths.map((path) => rmSync(join(cwd, path), { recursive: true }));

/** The base is recorded, and then `web` changes, and only it has reports. */
async function changedWeb(files = {}, first = VERDICT) {
  const cwd = repository({ ...FILES, ...files });
  git(cwd, "tag", "base");
  await evidence([...first, "--record"], { cwd });
  remove(cwd, "r/core");
  return writeFiles(cwd, { "web/i.js": "a();\nc();\n" });
}
const partial = (cwd, ...more) => judged(cwd, [...VERDICT, "--base", "base", ...more]);

describe("carrying", () => {
  test("the verdict names the run and the trees, and git shows that they differ only in what ran", async () => {
    const cwd = await changedWeb();
    commit(cwd);
    const { code, verdict, gates } = await partial(cwd);
    const { carried, ran } = verdict.components;
    expect([code, gates.tests.actual, ran]).toEqual([0, 3, ["web"]]);
    expect(carried).toMatchObject({ components: ["core"], commit: git(cwd, "rev-parse", "base") });
    expect(git(cwd, "diff", "--name-only", carried.base_tree, carried.tree)).toBe("web/i.js");
  });

  test("what one component's tests covered of another is not carried with that one", async () => {
    const cwd = writeFiles(await changedWeb(), { "r/web/lcov.info": lcov({ "web/i.js": { 1: 1, 2: 1 } }) });
    expect((await partial(cwd)).gates["holds.core"]).toMatchObject({ status: "fail", baseline: 1, current: 0.5 });
  });

  test.each([
    [{ "core/new.js": "" }, "the change touches core/new.js"],
    [{ "core/README.md": "" }, "the change touches core/README.md"],
    [{ "pnpm-lock.yaml": "" }, "the change touches pnpm-lock.yaml, which all components share"],
    [policy(GATES.slice(1)), "the change touches evidence.policy.yaml"],
  ])("%j affects a component", async (files, why) => {
    const { code, verdict } = await partial(writeFiles(await changedWeb(), files));
    expect([code, verdict.error.code, verdict.gates]).toEqual([3, "verdict.component_missing", []]);
    expect(verdict.error.message).toContain(`\`core\` has no reports, and cannot be carried: ${why}`);
  });

  test("a kind of report that a component lacks is carried, or missed if the change affects it", async () => {
    const lint = { "r/core/l.sarif": sarif({ lint: [["x", "core/i.js", 1]] }) };
    const gates = [GATES[0], { id: "found", metric: "findings.count", max: 1 }];
    const cwd = writeFiles(await changedWeb({ ...lint, ...policy(gates) }), lint);
    const carried = await partial(cwd);
    expect([carried.code, carried.gates.tests.actual, carried.gates.found.actual]).toEqual([0, 3, 1]);
    const { verdict } = await partial(writeFiles(cwd, { "core/i.js": "" }));
    expect(verdict.error.message).toContain("`core` has no report of tests, as the base's run has");
  });

  test("what a carried report said of a file that has changed is dropped", async () => {
    const listsAll = { "r/core/lcov.info": lcov({ "core/i.js": { 1: 1 }, "web/i.js": { 2: 1, 3: 0 } }) };
    const cwd = writeFiles(await changedWeb(listsAll), { "r/web/lcov.info": lcov({ "web/i.js": { 1: 1, 2: 0 } }) });
    expect((await partial(cwd)).gates["holds.web"].current).toBe(0.5);
  });

  test("what was carried does not count under a policy with other components", async () => {
    const cwd = await changedWeb();
    await partial(cwd, "--pack", "run.evidence");
    const components = { core: { ...COMPONENTS.core, depends_on: "web" }, web: { paths: "web" } };
    const { verdict } = await judged(writeFiles(cwd, policy([GATES[0]], components)), ["verdict", "run.evidence"]);
    expect(verdict.error.message).toContain("`core` was carried under a policy with other `components`");
  });

  test("a file that moves out of a component affects it", async () => {
    const cwd = await changedWeb({ "core/more.js": "moved();\n" });
    git(cwd, "mv", "core/more.js", "web/more.js");
    commit(cwd);
    expect((await partial(cwd)).verdict.error.message).toContain("core/more.js");
  });

  test("after a change to docs nothing need run, and the reports' folder need not exist", async () => {
    const cwd = await changedWeb();
    git(cwd, "checkout", "web");
    remove(writeFiles(cwd, { "README.md": "Hello" }), "r");
    const { code, gates } = await partial(cwd);
    expect([code, gates.tests.actual]).toEqual([0, 3]);
    expect((await evidence(["verdict", "typo", "--base", "base"], { cwd })).stderr).toContain("no such file");
  });

  test("a run that lacks a component is no baseline, and a crash on the base is not carried", async () => {
    const crashed = await changedWeb({ "r/core/exit-code": "2", "r/web/exit-code": "0" }, ["verdict", "r"]);
    const { verdict } = await judged(crashed, ["verdict", "r", "--base", "base"]);
    expect(verdict.error.message).toContain("`exit-code.r.core` did not pass in the base's run");

    const cwd = repository(FILES);
    remove(cwd, "r/core");
    expect((await evidence([...VERDICT, "--record"], { cwd })).stdout).toContain("lacks the component `core`");
  });

  test("a failure, its exit code and a missing exit code are carried with their component", async () => {
    const failing = { "r/core/j.xml": junit({ a: "failed" }) };
    const { gates } = await partial(await changedWeb(failing, ["verdict", "r", "--exit-code", "1"]));
    expect(gates["check.exit-code"].status).toBe("fail");
    const { verdict } = await partial(await changedWeb({}, ["verdict", "r"]));
    expect(verdict.error).toMatchObject({
      code: "verdict.exit_code_missing",
      hint: expect.stringContaining("carried"),
    });
  });

  test("it replays from its pack, and its receipt says what was carried", async () => {
    const cwd = await changedWeb({ ...policy(GATES.slice(0, 1)), ...keyFiles("ci") });
    commit(cwd);
    const { verdict } = await partial(cwd, "--pack", "run.evidence", "--sign", "ci.key", "--trace");
    const { evidence: signed } = statementIn(readFileSync(join(cwd, "p.receipt.json"), "utf8")).predicate;
    expect(signed.verdict.components.carried).toEqual(verdict.components.carried);
    git(cwd, "update-ref", "-d", "refs/evidence/history");

    const verify = (file, ...more) => evidence(["verify", file, "--policy", "evidence.policy.yaml", ...more], { cwd });
    for (const args of [["p.verdict.json"], ["p.trace.jsonl"], ["p.receipt.json", "--key", "ci.pub"]])
      expect(await verify(...args, "--pack", "run.evidence")).toMatchObject({ code: 0, stderr: "" });
    expect((await evidence(["validate", "run.evidence"], { cwd })).code).toBe(0);
    expect((await judged(cwd, ["verdict", "run.evidence"])).gates.tests.actual).toBe(3);
  });

  test("a pack that is named as the baseline is carried from by its own tree", async () => {
    const cwd = await changedWeb({}, [...VERDICT, "--pack", "main.evidence"]);
    const { code, verdict } = await judged(cwd, [...VERDICT, "--baseline", "main.evidence"]);
    expect([code, verdict.components.carried]).toMatchObject([0, { components: ["core"], commit: null }]);
  });

  test("a pack belongs to the component that claims its path", async () => {
    const cwd = repository(FILES);
    git(cwd, "tag", "base");
    for (const name of ["core", "web"])
      await evidence(["import", `r/${name}`, "--exit-code", "0", "-o", `r/${name}.evidence`], { cwd });
    await evidence(["verdict", "r/*.evidence", "--record"], { cwd });
    remove(writeFiles(cwd, { "web/i.js": "a();\nc();\n" }), "r/core.evidence");
    const { code, gates } = await judged(cwd, ["verdict", "r/*.evidence", "--base", "base", "--pack", "all.evidence"]);
    expect([code, gates.tests.actual, gates["holds.core"].current]).toEqual([0, 3, 1]);
    expect(
      (await evidence(["verify", "p.verdict.json", "--pack", "all.evidence", "-p", "evidence.policy.yaml"], { cwd }))
        .code,
    ).toBe(0);
  });
});

describe("gates", () => {
  const gatesOn = async (gates, files, components) =>
    judged(repository({ ...FILES, ...policy(gates, components), ...files }), VERDICT);

  test("`component` is the report's for a test, and the path's for a source file or a finding", async () => {
    const { gates } = await gatesOn(
      [
        { id: "t", metric: "totals.tests", where: "test.component == 'core'", min: 1 },
        { id: "s", metric: "coverage.lines_total", where: "source.component == 'web'", min: 1 },
        { id: "f", metric: "findings.count", where: "finding.component == 'core'", max: 0 },
        { id: "e", expr: "totals.tests == 2", per: "component" },
        { id: "n", metric: "findings.count", max: 0, per: "component" },
      ],
      {
        "r/web/l.sarif": sarif({
          lint: [
            ["x", "core/i.js", 1],
            ["y", "nowhere.js", 1],
          ],
        }),
      },
    );
    const actuals = ["t", "s", "f", "e.core", "e.web", "n.core", "n.web"].map((id) => gates[id].actual);
    expect(actuals).toEqual([2, 2, 1, true, false, 1, 1]);
  });

  test("an expression that is false shows its own component's values", async () => {
    const cwd = repository({ ...FILES, ...policy([{ id: "e", expr: "totals.tests == 2", per: "component" }]) });
    expect((await evidence(VERDICT, { cwd })).stdout).toContain("`totals.tests` is 1");
  });

  test("a finding in another policy's component is not excused by gates for each of this one's", async () => {
    const gate = { id: "n", metric: "findings.count", max: 0, per: "component", allow_empty: true };
    const cwd = repository({
      ...FILES,
      "evidence.checks.yaml": JSON.stringify({
        checks: [{ id: "lint", run: "cp given.sarif r/web/l.sarif; exit 1", reports: "r/web/l.sarif" }],
      }),
      "given.sarif": sarif({ lint: [["x", "web/i.js", 1]] }),
      ...policy([gate], { web: { paths: "web/**", reports: "r/web*" } }),
      "other.yaml": JSON.stringify({ policy: "other", components: { core: { paths: "core/**" } }, gates: [gate] }),
    });
    await evidence(["run", "--out", "out"], { cwd });
    const pack = readdirSync(join(cwd, "out")).find((name) => name.endsWith(".evidence"));
    const { verdict } = await judged(cwd, ["verdict", `out/${pack}`, "--policy", "other.yaml"]);
    expect(verdict.failed_gates).toEqual(["check.lint"]);
  });

  test("coverage that a component has lost is never allowed to be empty, so the verdict names its baseline", async () => {
    const gate = { id: "c", metric: "coverage.lines", min: 0.5, per: "component", allow_empty: true };
    const components = { core: { paths: "core/**" }, web: { paths: "web/**" } };
    const cwd = repository({
      ...FILES,
      ...policy([gate], components),
      "now/j.xml": junit({ a: "passed" }),
      "now/lcov.info": lcov({ "web/i.js": { 1: 1 } }),
    });
    const { verdict, gates } = await judged(cwd, ["verdict", "now", "--exit-code", "0", "--baseline", "r"]);
    expect([gates["c.core"].status, verdict.baseline?.run_id]).toEqual(["errored", expect.any(String)]);
  });

  test("a report's paths may start at its component's folder", async () => {
    const own = (hits) => lcov({ "i.js": { 1: hits } });
    const components = { a: { paths: "core", reports: "r/one" }, b: { paths: "./web/", reports: "r/two" } };
    const { gates } = await gatesOn(
      [{ id: "c", metric: "coverage.lines_covered", min: 1, per: "component" }],
      {
        "r/one/lcov.info": own(1),
        "r/two/lcov.info": own(0),
        "r/core/lcov.info": own(0).replace("i.js", "core/i.js"),
        "r/web/lcov.info": own(0).replace("i.js", "web/i.js"),
      },
      components,
    );
    expect([gates["c.a"].actual, gates["c.b"].actual]).toEqual([1, 0]);
  });

  test("a failure in no component is not excused by gates for each", async () => {
    const cwd = repository({
      ...FILES,
      ...policy([{ id: "g", metric: "totals.failed", max: 0, per: "component" }]),
      "r/e2e.xml": junit({ z: "failed" }),
    });
    expect((await judged(cwd, ["verdict", "r", "--exit-code", "1"])).verdict.failed_gates).toEqual(["check.exit-code"]);
  });

  test("a component with no coverage errors, unless that is allowed", async () => {
    const components = { ...COMPONENTS, site: { paths: "site/**" } };
    const gate = { metric: "coverage.lines", min: 0.5, per: "component" };
    const { gates } = await gatesOn(
      [
        { id: "a", ...gate },
        { id: "b", ...gate, allow_empty: true },
      ],
      { "site/x": "" },
      components,
    );
    expect([gates["a.site"].error?.code, gates["b.site"].status]).toEqual(["verdict.empty_scope", "pass"]);
  });

  test("another component's scan says nothing of this one", async () => {
    const gate = { id: "n", metric: "findings.count", max: 0, per: "component" };
    const own = await gatesOn([gate], { "r/core/l.sarif": sarif({ lint: [] }) });
    expect([own.gates["n.core"].status, own.gates["n.web"].status]).toEqual(["pass", "errored"]);
    expect((await gatesOn([gate], { "r/l.sarif": sarif({ lint: [] }) })).code).toBe(0);
  });

  test("a new component has nothing to compare with", async () => {
    const cwd = writeFiles(await changedWeb(), {
      ...REPORTS,
      ...policy(GATES, { ...COMPONENTS, api: { paths: "api/**", reports: "r/api" } }),
      "api/i.js": "a();\n",
      "r/api/lcov.info": lcov({ "api/i.js": { 1: 0 } }),
    });
    expect((await partial(cwd)).gates["holds.api"].status).toBe("pass");
  });
});

describe("run", () => {
  const check = (name, more) => ({
    id: name,
    component: name,
    run: `touch ran-${name}; mkdir -p r/${name}; cp ${name}/given.xml r/${name}/j.xml; ! grep -q failure ${name}/given.xml`,
    reports: `r/${name}/j.xml`,
    ...more,
  });
  const step = (id, more) => ({ id, run: `touch ran-${id}`, ...more });
  const PATHS = { core: { paths: "core/**" }, web: { paths: "web/**", depends_on: "core" } };
  const ON_TESTS = [
    GATES[0],
    { id: "kept", metric: "changes.removed", max: 0, severity: "review" },
    { id: "new", metric: "changes.new_failures", max: 0 },
  ];

  function project(checks, files) {
    const cwd = repository({
      ".gitignore": `${FILES[".gitignore"]}.evidence\n`,
      "core/given.xml": junit({ a: "passed", b: "passed" }),
      "web/given.xml": junit({ a: "passed" }),
      "evidence.checks.yaml": JSON.stringify({ checks }),
      ...policy(ON_TESTS, PATHS),
      ...files,
    });
    git(cwd, "tag", "base");
    return cwd;
  }
  const marksIn = (cwd) => readdirSync(cwd).filter((name) => name.startsWith("ran-"));

  async function ranAfter(checks, { files, flags = [], records = true } = {}) {
    const cwd = project(checks, files);
    if (records) await evidence(["run", "--record"], { cwd });
    remove(cwd, ...marksIn(cwd));
    const result = await judged(writeFiles(cwd, { "web/new.js": "" }), ["run", "--base", "base", ...flags]);
    return { ...result, cwd, ran: marksIn(cwd).map((name) => name.slice(4)) };
  }

  test("it skips a carried component's checks, with the same gates as --all", async () => {
    const checks = [check("core"), step("types", { component: "core" }), check("web"), step("lint")];
    const [some, all] = [await ranAfter(checks), await ranAfter(checks, { flags: ["--all"] })];
    expect([some.ran, all.ran]).toEqual([
      ["lint", "web"],
      ["core", "lint", "types", "web"],
    ]);
    expect(some.verdict.gates).toEqual(all.verdict.gates);
    expect([some.code, some.gates.tests.actual]).toEqual([0, 3]);
  });

  test("what a running check needs is run", async () => {
    const build = step("build", { component: "core" });
    const built = await ranAfter([build, check("core", { needs: "build" }), check("web", { needs: "build" })]);
    expect([built.ran, built.verdict.components.carried.components]).toEqual([["build", "web"], ["core"]]);
    const tested = await ranAfter([check("core"), check("web", { needs: "core" })]);
    expect([tested.ran, tested.verdict.components]).toEqual([["core", "web"], { ran: ["core", "web"] }]);
  });

  test("a component whose check needs an affected one's is not carried, whatever `depends_on` says", async () => {
    const { ran } = await ranAfter([
      step("build", { component: "web" }),
      check("core", { needs: "build" }),
      check("web"),
    ]);
    expect(ran).toEqual(["build", "core", "web"]);
  });

  test("a component that a check edits is not carried", async () => {
    const generate = { id: "generate", run: "test ! -e web/new.js || echo >> core/given.xml" };
    const { verdict } = await ranAfter([generate, check("core"), check("web")]);
    expect(verdict.error.message).toContain("a check edited core/given.xml");
  });

  test("`verdict` misses a component that only its check gave reports for", async () => {
    const { cwd } = await ranAfter([check("core"), check("web")]);
    const { verdict } = await judged(cwd, ["verdict", "r/web", "--exit-code", "0", "--base", "base"]);
    expect(verdict.error.message).toContain("the policy does not say where its `reports` are");
  });

  test("an old test is not repeated as a new one, though each package has a file of its name", async () => {
    const given = junit([["a", "passed", 'file="a.test.js"']]);
    const files = { "core/given.xml": given, "web/given.xml": given, "core/a.test.js": "", "web/a.test.js": "" };
    const checks = ["core", "web"].map((name, index) => ({
      id: name,
      component: name,
      repeat_new: 3,
      run: `printf x >> ran-${name}; mkdir -p r/${index}; cp ${name}/given.xml r/${index}/j.xml`,
      reports: `r/${index}/j.xml`,
    }));
    const { cwd } = await ranAfter(checks, { files });
    expect(readFileSync(join(cwd, "ran-web"), "utf8")).toBe("x");
  });

  test("what failed on the base runs again", async () => {
    const { ran } = await ranAfter([check("core"), check("web")], {
      files: { "core/given.xml": junit({ a: "failed" }) },
    });
    expect(ran).toEqual(["core", "web"]);
    const types = { id: "types", component: "core", run: "touch ran-types; exit 1" };
    expect(await ranAfter([check("core"), types, check("web")])).toMatchObject({ ran: ["types", "web"], code: 1 });
  });

  test("with nothing recorded, it carries from the baseline that it makes", async () => {
    const { ran, code, gates } = await ranAfter([check("core"), check("web")], { records: false });
    expect([ran, code, gates.tests.actual]).toEqual([["web"], 0, 3]);
  });

  test("one component's gate can be overridden", async () => {
    const gate = { id: "many", metric: "totals.tests", min: 2, per: "component" };
    const cwd = project([check("core"), check("web")], policy([gate], PATHS));
    const { code, gates } = await judged(cwd, ["run", "--approve", "new", "--override", "many.web"]);
    expect([code, gates["many.web"]?.status]).toEqual([0, "approved"]);
  });

  test("a failed build fails, and is not a missing component", async () => {
    const checks = [
      { id: "build", run: "test ! -e web/new.js" },
      check("core"),
      check("web", { needs: "build", component: undefined }),
    ];
    const { code, verdict } = await ranAfter(checks, { files: policy(ON_TESTS, COMPONENTS) });
    expect([code, verdict.error]).toEqual([1, null]);
  });

  test("a change that adds or deletes a component needs review, and is not blocked", async () => {
    const onPullRequest = (cwd) => ({
      GITHUB_EVENT_PATH: join(
        scratch({ e: JSON.stringify({ pull_request: { number: 7, base: { sha: git(cwd, "rev-parse", "base") } } }) }),
        "e",
      ),
    });
    const cwd = project([check("core"), check("web")]);
    renameSync(join(cwd, "web"), join(cwd, "api"));
    commit(cwd, {
      "api/given.xml": junit({ c: "passed" }),
      "evidence.checks.yaml": JSON.stringify({ checks: [check("core"), check("api")] }),
      ...policy(ON_TESTS, { core: PATHS.core, api: { paths: "api/**" } }),
    });
    const before = await judged(cwd, ["run", "--base", "base"], onPullRequest(cwd));
    expect([before.code, before.gates.kept.actual, existsSync(join(cwd, "ran-web"))]).toEqual([4, 1, false]);
    const after = await judged(cwd, ["run", "--base", "base", "--approve", "yes"], onPullRequest(cwd));
    expect([after.code, after.gates.tests.actual]).toEqual([0, 3]);
  });
});

describe("lint", () => {
  const text = (components, gate = "") =>
    `policy: p\ngates:\n  - {id: g, metric: totals.ran, min: 1${gate}}\ncomponents:\n${components.map((line) => `  ${line}\n`).join("")}`;

  test.each([
    [
      ["core: {paths: core, depends_on: web}", "web: {paths: web, depends_on: [core]}"],
      "component_cycle",
      6,
      "core depends on web depends on core",
    ],
    [["core: {paths: core, depends_on: core}"], "component_cycle", 5, "core depends on core"],
    [["core: {paths: core}", "web: {paths: web, depends_on: [cor]}"], "unknown_component", 6, "`core`"],
    [
      ["core: {paths: core, reports: 'r/**'}", "web: {paths: web, reports: 'r/web/*.xml'}"],
      "report_claimed_twice",
      6,
      "both `web` and `core`",
    ],
    [
      ["core: {paths: core, reports: r}", "web: {paths: web, reports: r}"],
      "report_claimed_twice",
      6,
      "both `web` and `core`",
    ],
    [["core: {paths: core}", "web: {paths: 'packages/web/**'}"], "component_empty", 6, "match no file"],
    [["core: {paths: 'core\\src'}"], "schema", 5, "forward slashes"],
    [["a.b: {paths: core}"], "schema", 5, "not a valid name"],
    [["core: {path: core}"], "unknown_key", 5, "`paths`"],
  ])("%j", async (lines, code, line, says) => {
    const cwd = repository({ ...FILES, "evidence.policy.yaml": text(lines) });
    const { stdout } = await evidence(["lint", "--json"], { cwd });
    const found = JSON.parse(stdout)[0].diagnostics.filter((one) => one.code === `policy.${code}`);
    expect(found).toMatchObject([{ line, severity: "error", hint: expect.any(String) }]);
    expect(`${found[0].message} ${found[0].hint}`).toContain(says);
    expect(await evidence(VERDICT, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`policy.${code}`),
    });
  });

  test("globs that overlap only in some names are refused when such a report comes", async () => {
    const lines = [
      "core: {paths: core, reports: 'r/core/**'}",
      "web: {paths: web, reports: ['r/web', '**/lcov.info']}",
    ];
    const { code, stderr } = await evidence(VERDICT, {
      cwd: repository({ ...FILES, "evidence.policy.yaml": text(lines) }),
    });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/yaml:\d.*r\/core\/lcov.info/)]);
  });

  test("a component may be in a submodule, whose files git does not list", async () => {
    const cwd = repository({ ...FILES, "evidence.policy.yaml": text(["lib: {paths: 'vendor/sub/lib/**'}"]) });
    git(cwd, "clone", "-q", ".", "vendor/sub");
    commit(cwd);
    expect((await evidence(["lint"], { cwd })).code).toBe(0);
  });

  test("`!` keeps two components apart", async () => {
    const lines = ["core: {paths: ['**', '!web'], reports: [r, '!r/web']}", "web: {paths: web, reports: r/web}"];
    expect((await evidence(VERDICT, { cwd: repository({ ...FILES, "evidence.policy.yaml": text(lines) }) })).code).toBe(
      0,
    );
  });

  test.each([
    [
      { "evidence.policy.yaml": "policy: p\ngates: [{id: g, metric: totals.ran, min: 1, per: component}]" },
      [],
      "no components",
    ],
    [policy([{ id: "g", metric: "run.duration_ms", max: 1, per: "component" }]), [], "of the whole run"],
    [
      policy([{ id: "g", metric: "findings.count", where: "finding.component in ['', 'wbe']", max: 0 }]),
      [],
      "Did you mean `web`",
    ],
    [policy([{ id: "g", expr: "tests.exists(t, t.component == 'wbe')" }]), [], "policy.unknown_component"],
    [
      policy([{ ...GATES[0], unless: { metric: "diff.files", where: "source.component == 'wbe'", max: 0 } }]),
      [],
      "policy.unknown_component",
    ],
    [
      policy([{ ...GATES[0], unless: { metric: "diff.files", where: "source.component == 'wbe'", max: 0 } }]),
      [],
      "Did you mean `web`",
    ],
    [policy([GATES[1], { ...GATES[0], id: "holds.web" }]), [], "policy.duplicate_gate"],
    [{ "a.checks.yaml": "checks: [{id: a, run: a, component: wbe}]" }, ["a.checks.yaml"], "Did you mean `web`"],
  ])("%j is refused", async (files, args, says) => {
    expect(await evidence(["lint", ...args], { cwd: scratch({ ...FILES, ...files }) })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(says),
    });
  });
});
