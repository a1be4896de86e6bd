import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readPack } from "@evidence/core/internal";
import { loadPackFacts } from "@evidence/core/node/internal";
import { finalize, merge } from "@evidence/pack";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { evidence, ROOT, scratch } from "../../../test/support/cli";
import { packFiles, zipped } from "../../../test/support/packs";
import { earlierHashOfMerge, mergeForVerdict, openMerged } from "../src/internal";
import { contentsOf, errorsOf, under, yamlIn } from "./support/packs";

const at = (minute) => `2026-03-01T09:0${minute}:00Z`;

/** Packs r1, r2 and so on, alternately a directory and a zip. */
function shards(packs, rules) {
  const files = packs.flatMap(({ run, ...rest }, index) => {
    const [name, files] = [`${index + 1}.evidence`, packFiles({ ...rest, run: { run_id: `r${index + 1}`, ...run } })];
    return index % 2 ? [[name, zipped(files)]] : Object.entries(under(name, files));
  });
  const dir = scratch({ ...Object.fromEntries(files), "rules.yaml": rules ? stringify(rules) : "" });
  const paths = packs.map((_, index) => join(dir, `${index + 1}.evidence`));
  return { dir, paths, out: join(dir, "out.evidence"), rulesPath: join(dir, "rules.yaml") };
}

async function merged(packs, rules, options) {
  const { paths, out, rulesPath } = shards(packs, rules);
  const warnings = [];
  const report = await merge(paths, {
    runId: "m",
    out,
    rulesPath,
    onWarning: (text) => warnings.push(text),
    ...options,
  });
  return { ...report, out, warnings, files: contentsOf(out) };
}

test("the merged pack holds every source's tests, metrics, folders and environment", async () => {
  const metrics = (value) => ({ retries: { value, type: "count" } });
  const catalog = { retries: { type: "count", verify: "stored" } };
  const { out, files, warnings, ...report } = await merged([
    {
      catalog,
      tests: { a: "passed", b: { status: "failed", environment: { os: "own" } } },
      run: {
        run_id: "r/1",
        started: at(1),
        ended: at(9),
        metrics: metrics(1),
        environment: { ci: { id: 1 }, os: "linux" },
        owner: "me",
      },
      files: {
        "coverage/": "",
        "tests/a/steps/": "",
        "meta/x": "x",
        "notes.txt": "",
        "tests/README": "",
        "failure.yaml": "failures: []",
      },
    },
    {
      catalog,
      tests: { c: "passed" },
      run: {
        title: "Second",
        started: "2026-03-01T10:00:00+01:00",
        metrics: metrics(2),
        environment: { ci: { id: 1 } },
      },
      files: { "coverage/lcov.info": "SF:a", "checks/checks.txt": "{}" },
    },
  ]);
  expect(report).toEqual({
    packs: { eligible: ["r/1", "r2"], skipped: [] },
    tests: { merged: 3, collisions: [], discarded: [] },
    output: { path: out, runId: "m", finalized: false, endedAt: at(9) },
  });
  expect(yamlIn(out, "run.yaml")).toEqual({
    evidence: "0.1",
    run_id: "m",
    title: "Nightly",
    status: "running",
    started: "2026-03-01T10:00:00+01:00",
    merged_from: ["r/1", "r2"],
    environment: { ci: { id: 1 } },
    metrics: { "1-r-1/retries": metrics(1).retries, "2-r2/retries": metrics(2).retries },
    metrics_catalog: { id: "shop", version: 3, sha256: expect.any(String) },
  });
  expect(["a", "b", "c"].map((id) => yamlIn(out, `tests/${id}/result.yaml`).environment)).toEqual([
    { os: "linux" },
    { os: "own" },
    undefined,
  ]);
  expect(
    Object.keys(files)
      .filter((path) => !path.endsWith("result.yaml"))
      .sort(),
  ).toEqual([
    "checks/2-r2/checks.txt",
    "coverage/1-r-1/",
    "coverage/2-r2/lcov.info",
    "meta/1-r-1/x",
    "meta/metrics-catalog.yaml",
    "run.yaml",
    "tests/a/steps/",
  ]);
  expect(warnings).toEqual([
    expect.stringContaining("not carried over: `notes.txt`, `tests/README`; `owner` of run.yaml"),
  ]);
  expect(await errorsOf(out)).toEqual([]);
});

test("numbers keep their spelling as they move", async () => {
  const run = (id) => `${packFiles()["run.yaml"]}environment: {build: 007, job: 1234567890123456789${id}}\n`;
  const { files } = await merged([
    { files: { "run.yaml": run(1) } },
    { tests: { b: "passed" }, files: { "run.yaml": run(2) } },
  ]);
  expect(files["run.yaml"]).toContain("environment:\n  build: 007\n");
  expect(files["tests/b/result.yaml"]).toContain("environment:\n  job: 12345678901234567892\n");
});

test.each([[undefined], [{ b: { type: "count", verify: "stored" } }]])(
  "a catalog that is not shared is dropped, with a warning",
  async (catalog) => {
    const { out, files, warnings } = await merged([
      { catalog: { a: { type: "count", verify: "stored" } } },
      { tests: {}, catalog },
    ]);
    expect(Object.keys(files).sort()).toEqual(["run.yaml", "tests/a/result.yaml"]);
    expect(yamlIn(out, "run.yaml")).not.toHaveProperty("metrics_catalog");
    expect(warnings[0]).toContain("meta/metrics-catalog.yaml");
  },
);

test("merging with `finalize` gives the bytes of merging and then sealing", async () => {
  const packs = [
    { run: { environment: { os: "a" } }, files: { "coverage/": "" } },
    { tests: { b: "failed" }, run: { ended: at(7) } },
  ];
  const [sealed, live] = [await merged(packs, {}, { finalize: true }), await merged(packs)];
  await finalize(live.out, { endedAt: live.output.endedAt });
  expect(readFileSync(sealed.out)).toEqual(readFileSync(live.out));
  expect(yamlIn(sealed.out, "run.yaml")).toMatchObject({ ended: at(7), totals: { tests: 2, failed: 1 } });
});

describe("eligibility", () => {
  const skip = { on_ineligible: "skip" };
  const runRule = (key, must) => ({ rules: [{ file: "run.yaml", key, must, on_violation: "skip" }] });
  test.each([
    [{ packs: skip }, { run: { status: "running" } }, "packs.require_status=finalized"],
    [{ packs: skip }, { run: { evidence: "0.2" } }, "packs.contract"],
    [{ packs: skip }, { files: { "run.yaml": "a: [" } }, "packs.readable"],
    [{ packs: skip }, { tests: { b: "pased" } }, "packs.require_valid=L0"],
    [runRule("run_id", "different"), { run: { run_id: "r1" } }, "run.yaml run_id must different"],
    [runRule("environment.ci", "same"), { run: { environment: { ci: {} } } }, "run.yaml environment.ci must same"],
  ])("%j skips %j", async (rules, second, rule) => {
    const { packs, files } = await merged([{}, second, { tests: {}, files: { "coverage/x": "" } }], rules);
    expect(packs).toEqual({
      eligible: ["r1", "r3"],
      skipped: [{ runId: expect.any(String), rule, reason: expect.stringContaining("2.evidence") }],
    });
    expect(files).toHaveProperty(["coverage/2-r3/x"]);
  });

  test.each([
    [{ packs: { require_status: "running" } }, [{}], "require_status=running"],
    [
      { packs: skip, rules: [{ file: "run.yaml", key: "constructor", must: "different", on_violation: "abort" }] },
      [{}, {}],
      "must different",
    ],
    [{}, [{}, {}], "`a` is in both"],
  ])("%j stops the merge", async (rules, packs, message) => {
    const { paths, out, rulesPath } = shards(packs, rules);
    await expect(merge(paths, { runId: "m", out, rulesPath })).rejects.toMatchObject({
      name: "MergeStopped",
      message: expect.stringContaining(message),
    });
    expect(existsSync(out)).toBe(false);
  });

  test("with no requirements, a running pack with an unreadable result is copied", async () => {
    const broken = {
      run: { status: "running", ended: undefined, environment: { os: "a" } },
      files: { "tests/a/result.yaml": "a: [" },
    };
    const { files, warnings, output } = await merged([broken, { tests: {}, run: { ended: undefined } }], {
      packs: { require_status: "any", require_valid: "off" },
    });
    expect(files["tests/a/result.yaml"]).toBe("a: [");
    expect(warnings).toEqual([expect.stringContaining("copied as it is")]);
    expect(output.endedAt).toBe(at(0));
  });
});

describe("collisions", () => {
  /** Each copy of the test `a` is `<identity><end minute>`, and carries a file that names its run. */
  const copies = (text) =>
    text.split(" ").map(([key, minute], index) => ({
      tests: { a: { status: "passed", external_id: { key } } },
      run: { ended: at(minute) },
      files: { "tests/a/from": `r${index + 1}` },
    }));
  const origins = (files) =>
    Object.fromEntries(
      Object.entries(files).flatMap(([path, run]) => (path.endsWith("/from") ? [[path.slice(6, -5), run]] : [])),
    );
  const identity = (on_same, on_different = "split") => ({
    tests: { identity: { keys: ["external_id.key"], on_same, on_different } },
  });
  const keyRule = (must, on_violation) => ({ file: "result.yaml", key: "external_id", must, on_violation });

  test.each([
    ["x1 x3 x2", { tests: { on_collision: "prefer_latest" } }, { a: "r2" }, ["r2", "r2"]],
    ["x1 y1 z1 y2", identity("nest"), { a: "r1", "a-1": "r4", "a-1/1": "r2", "a-2": "r3" }, ["r2", "r3", "r4"]],
    ["x1 y1 y2", identity("prefer_first"), { a: "r1", "a-1": "r2" }, ["r2", "r2"]],
    ["x1 y1 y2", identity("prefer_latest"), { a: "r1", "a-1": "r3" }, ["r2", "r3"]],
    [
      "x1 y2",
      { ...identity("nest"), rules: [keyRule("different", "error"), keyRule("same", "prefer_latest")] },
      { a: "r2" },
      ["r2"],
    ],
    ["x1 y1 x1 z1", { ...identity("nest"), rules: [keyRule("different", "discard")] }, {}, ["r2", ""]],
  ])("%s under %j", async (text, rules, expected, winners) => {
    const { out, files, tests } = await merged(copies(text), rules, { finalize: true });
    const folders = Object.keys(expected).filter((path) => !path.includes("/"));
    expect(origins(files)).toEqual(expected);
    expect(tests.collisions.map(({ winner }) => winner)).toEqual(winners);
    expect(tests).toMatchObject({ merged: folders.length, discarded: folders.length ? [] : ["a"] });
    expect(await errorsOf(out)).toEqual([]);
  });

  test.each([
    ["x1 x1", identity("error"), "tests.identity.on_same=error"],
    ["x1 y1", identity("nest", "error"), "tests.identity.on_different=error"],
    ["x1 y1", { rules: [keyRule("same", "error")] }, "result.yaml external_id must same"],
  ])("%s under %j stops", (text, rules, rule) => expect(merged(copies(text), rules)).rejects.toThrow(rule));

  test("a split passes over the names that later packs own", async () => {
    const { tests } = await merged([...copies("x1 y1 x2"), { tests: { "a-1": "passed" } }], identity("nest"));
    expect(tests.collisions).toEqual([
      { test: "a", winner: "r2", rule: "tests.identity.on_different=split", action: "split", folder: "a-2" },
      { test: "a", winner: "r3", rule: "tests.identity.on_same=nest", action: "nest", folder: "a" },
    ]);
  });

  test("nesting passes over the copies that the latest holds already", async () => {
    const [older, latest] = copies("x1 x2");
    const { files } = await merged(
      [older, { ...latest, files: { ...latest.files, "tests/a/1/from": "r0" } }],
      identity("nest"),
    );
    expect(origins(files)).toEqual({ a: "r2", "a/1": "r0", "a/2": "r1" });
  });

  test("for a verdict every copy is kept, and the bytes repeat", async () => {
    const { paths, out } = shards(copies("x1 x1 x1"));
    await mergeForVerdict(paths, { out });
    const first = readFileSync(out);
    await mergeForVerdict(paths, { out });
    expect(readFileSync(out)).toEqual(first);
    expect(origins(contentsOf(out))).toEqual({ a: "r1", "a-1": "r2", "a-2": "r3" });
    expect(await errorsOf(out)).toEqual([]);
  });

  test("a merge has the hash that 0.1.0 gave it, so that a receipt with it as the baseline verifies", async () => {
    const paths = ["main", "run"].map((name) => join(ROOT, `test/fixtures/released/0.1.0/${name}.evidence`));
    expect(await earlierHashOfMerge(paths, {})).toBe(
      "e6976c1fe62c97e5f035d837325cab7e6a315c04a7ff96230b902d32f2032124",
    );
  });

  const runWith = (build) => `${packFiles({})["run.yaml"]}environment:\n  build: ${build}\n`;

  async function unwrittenFacts(paths, options = {}, policies = []) {
    const unwritten = await openMerged(paths, options);
    return readPack(unwritten, { policies }).finally(() => unwritten.close());
  }

  test.each([
    ["colliding tests", copies("x1 x1 x1")],
    ["differing environments", ["linux", "macos"].map((os) => ({ run: { environment: { os } } }))],
    ["numbers that keep their spelling", ["007", "1.10"].map((n) => ({ files: { "run.yaml": runWith(n) } }))],
    ["components", copies("x1 x1"), { componentOf: (path) => basename(path, ".evidence") }],
  ])("with %s, a merge that is not written has the facts of one that is", async (_, packs, options) => {
    const { paths, out } = shards(packs);
    const policies = [{ policy: "p", gates: [{ id: "shape", over: "tests/*/result.yaml", schema: {} }] }];
    await mergeForVerdict(paths, { ...options, out });
    const written = await loadPackFacts(out, { policies });
    const facts = await unwrittenFacts(paths, options, policies);
    expect({ ...facts, sha256: written.sha256 }).toEqual(written);
    for (const { value } of facts.files.get("tests/*/result.yaml").values()) expect(value).not.toHaveProperty("id");
  });

  test("the hash of a merge that is not written follows every byte of its packs, their order and its names", async () => {
    const { paths } = shards(copies("x1 x2"));
    const hashOf = async (...given) => (await unwrittenFacts(...given)).sha256;
    const first = await hashOf(paths);
    expect(await hashOf(shards(copies("x1 x2")).paths)).toBe(first);
    const hashes = [first, await hashOf(paths.toReversed(), { runId: "m" })];
    for (const options of [{ runId: "m" }, { title: "T" }, { componentOf: () => "web" }])
      hashes.push(await hashOf(paths, options));
    for (const content of ["a", "b"]) {
      const files = packFiles({ tests: { c: "passed" }, files: { "tests/c/video.mp4": content } });
      for (const form of [scratch(files), join(scratch({ "c.evidence": zipped(files) }), "c.evidence")])
        hashes.push(await hashOf([...paths, form]));
    }
    expect(new Set(hashes).size).toBe(hashes.length);
  });
});

describe("evidence merge", () => {
  const USUAL = "1.evidence 2.evidence --run-id 007 -o out.evidence";

  test("prints its report", async () => {
    const { dir: cwd } = shards([{}, {}], { tests: { on_collision: "prefer_first" } });
    const json = await evidence(`merge ${USUAL}/ --rules rules.yaml --title All --finalize --json`.split(" "), { cwd });
    expect(JSON.parse(json.stdout).output).toEqual({
      path: "out.evidence",
      runId: "007",
      finalized: true,
      endedAt: at(2),
    });
    expect(yamlIn(join(cwd, "out.evidence"), "run.yaml")).toMatchObject({ run_id: "007", title: "All" });
    const text = await evidence(`merge ${USUAL}2 --rules rules.yaml`.split(" "), { cwd });
    expect(text).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("Collision on a: r1's counts") });
  });

  test.each([
    [USUAL, 1, "tests.on_collision=error"],
    [`${USUAL} --json`, 1, '{"error":'],
    ["none.evidence --run-id m -o out.evidence", 1, "none.evidence"],
    ["1.evidence -o out.evidence", 2, "run id"],
    ["1.evidence --run-id m -o 2.evidence", 2, "exists already"],
    ["1.evidence --run-id m -o 1.evidence/out.evidence", 2, "inside"],
    [`${USUAL} --rules none.yaml`, 2, "none.yaml"],
    [`${USUAL} --rules rules.yaml`, 2, "Did you mean `on_collision`", { tests: { on_colision: "discard" } }],
    [`${USUAL} --rules rules.yaml`, 2, "`on_different`", { tests: { identity: { keys: ["a"], on_same: "nest" } } }],
    [
      `${USUAL} --rules rules.yaml`,
      2,
      "rules[0].on_violation",
      { rules: [{ file: "run.yaml", key: "a", must: "same", on_violation: "discard" }] },
    ],
  ])("%s exits %d and says %s", async (args, code, message, rules) => {
    const { dir: cwd } = shards([{}, {}], rules);
    const before = contentsOf(cwd);
    expect(await evidence(["merge", ...args.split(" ")], { cwd })).toMatchObject({
      code,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
    expect(contentsOf(cwd)).toEqual(before);
  });
});
