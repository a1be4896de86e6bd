// Which findings are one, and which are new.
import { describe, expect, test } from "vitest";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { GIT_ENV, repository } from "../../../test/support/git";
import { reportFacts } from "../../../test/support/history";
import { sarif } from "../../../test/support/reports";

const at = (uri, region, text = "m", more = {}) => [
  "r",
  uri,
  0,
  text,
  { locations: [{ physicalLocation: { artifactLocation: { uri }, region } }], ...more },
];
const on = (uri, startLine, endLine, more) => at(uri, { startLine, endLine }, "m", more);

async function metricsIn(cwd, ...flags) {
  const { stdout } = await evidence(["metrics", "now", "--json", ...flags], { cwd, env: GIT_ENV });
  const values = Object.fromEntries(JSON.parse(stdout).map(({ name, value }) => [name, value]));
  return ["count", "errors", "new", "fixed"].map((name) => values[`findings.${name}`]);
}

describe("one finding", () => {
  const [left, right] = [3, 9].map((startColumn) => at("a.cs", { startLine: 4, startColumn }));
  const milder = at("a.cs", { startLine: 4, startColumn: 3 }, "m", { level: "note" });

  test("is counted once, at its worst level, in one report or in several", async () => {
    const cwd = scratch({
      "old/a.sarif": sarif({ t: [left, right] }),
      "now/a.sarif": sarif({ t: [milder, right, right] }),
      "now/b.sarif": sarif({ t: [right, left] }),
    });
    expect(await metricsIn(cwd, "--baseline", "old")).toEqual([2, 2, 0, 0]);
  });

  test("explains the exit code of the build that repeats it", async () => {
    const cwd = scratch({
      "now/a.sarif": sarif({ t: [left, right] }),
      "now/b.sarif": sarif({ t: [right, left] }),
      "p.yaml": "policy: p\ngates: [{id: few, metric: findings.count, max: 2}]\n",
    });
    expect((await evidence(["verdict", "now", "--exit-code", "1", "-p", "p.yaml"], { cwd })).code).toBe(0);
  });

  test("with no column, is told from another by its fingerprint", async () => {
    const marked = (id) => on("a.cs", 4, 4, { fingerprints: { id } });
    const { findings } = await reportFacts({ "a.sarif": sarif({ t: [marked("x"), marked("y"), marked("x")] }) });
    expect(findings.value).toHaveLength(2);
  });
});

test.each([
  ["shadows the one on line 3 column 7.", "shadows the one on line 14 column 9.", 0],
  ["repeats lines 3-9 of b.py", "repeats lines 5-11 of b.py", 0],
  ["first defined at src/b.go:3:5", "first defined at src/b.go:8:5", 0],
  ["see B.cs(3,5)", "see B.cs(7,5)", 0],
  ["expects 3 arguments", "expects 4 arguments", 1],
  ["CVE-2031-1000 in left-pad 1.2", "CVE-2031-2000 in left-pad 1.2", 1],
])("from `%s` to `%s`, %i is new", async (before, now, count) => {
  const cwd = scratch({
    "old/a.sarif": sarif({ t: [["r", "a.js", 5, before]] }),
    "now/a.sarif": sarif({ t: [["r", "a.js", 20, now]] }),
  });
  expect(await metricsIn(cwd, "--baseline", "old")).toEqual([1, 1, count, count]);
});

describe("given the change", () => {
  const REST = "one two three four five six".split(" ");
  const CALL = ["run(", "  text,", ")"];
  const text = (...lines) => `${lines.flat().join("\n")}\n`;
  const print = { fingerprints: { id: "of its rule and message" } };

  function changed(files, before, now) {
    const cwd = repository({ ".gitignore": "old/\nnow/\n*.json\n*.yaml\n", "a.js": text(CALL, REST) });
    return writeFiles(cwd, { ...files, "old/a.sarif": sarif({ t: [before] }), "now/a.sarif": sarif({ t: [now] }) });
  }

  // biome-ignore format: a table
  test.each([
    ["another is written elsewhere", { "a.js": text(REST, "run(body)") }, on("a.js", 7), 1],
    ["another has its fingerprint", { "a.js": text(REST, "run(body)") }, on("a.js", 7, 7, print), 1],
    ["another starts with the same line", { "a.js": text(REST, "run(", "  body,", ")") }, on("a.js", 7, 9), 1],
    ["another is written inside an old statement", { "a.js": text(REST.with(4, "5")) }, on("a.js", 4, 6), 1],
    ["its line is edited", { "a.js": text(CALL.with(0, "await run("), REST) }, on("a.js", 1, 3), 0],
    ["a line is put before it", { "a.js": text("@cached", CALL, REST) }, on("a.js", 1, 4), 0],
    ["it moves, and is indented", { "a.js": text(REST, CALL.map((line) => `  ${line}`)) }, on("a.js", 7, 9), 0],
    ["it moves to another file", { "a.js": text(REST), "b.js": text("top", CALL) }, on("b.js", 2, 4), 0],
  ])("%s", async (_, files, now, count) => {
    const cwd = changed(files, on("a.js", 1, 3, print), now);
    expect(await metricsIn(cwd, "--baseline", "old", "--base", "HEAD")).toEqual([1, 1, count, count]);
  });

  test.each([
    [{ startLine: 1, endLine: 9 }, 1],
    [{ startLine: 1, endLine: 2, endColumn: 1 }, 0],
    [{ startLine: 3, endLine: 9 }, 0],
  ])("the region %o is on %i changed lines", async (region, count) => {
    const now = at("a.js", region);
    const cwd = changed({ "a.js": text(CALL.with(1, "  body,"), REST.toSpliced(2, 1)) }, now, now);
    const gates = [{ id: "g", metric: "findings.count", where: "finding.on_changed_line", max: 0 }];
    writeFiles(cwd, { "p.yaml": JSON.stringify({ policy: "p", allow_empty: true, gates }) });
    const line = ["verdict", "now", "-p", "p.yaml", "--base", "HEAD", "--json"];
    expect(JSON.parse((await evidence(line, { cwd, env: GIT_ENV })).stdout)[0].gates[0].actual).toBe(count);
  });

  test("a finding on a whole file errors the gate if that file may be a changed one", async () => {
    const gates = [{ id: "g", metric: "findings.count", where: "finding.on_changed_line", max: 0 }];
    const cwd = repository({
      "api/src/i.js": "a();\n",
      "web/src/i.js": "b();\n",
      "c.js": "c();\n",
      "now/a.sarif": sarif({ t: [at("src/i.js")] }),
      "p.yaml": JSON.stringify({ policy: "p", gates }),
    });
    const afterEditing = (path) =>
      evidence(["verdict", "now", "-p", "p.yaml", "--base", "HEAD"], {
        cwd: writeFiles(cwd, { [path]: "d();\n" }),
        env: GIT_ENV,
      });
    expect((await afterEditing("c.js")).code).toBe(0);
    expect(await afterEditing("web/src/i.js")).toMatchObject({ code: 3, stdout: expect.stringContaining("could be") });
  });
});

test.each([
  ["eslint.json", [{ filePath: "a.js", messages: [{ severity: 2, line: 2, column: 3, endLine: 4, endColumn: 5 }] }]],
  [
    "code-quality.json",
    [
      {
        description: "m",
        fingerprint: "f",
        location: { path: "a.js", positions: { begin: { line: 2, column: 3 }, end: { line: 4, column: 5 } } },
      },
    ],
  ],
])("%s gives a region", async (name, report) => {
  const { findings } = await reportFacts({ [name]: JSON.stringify(report) });
  expect(findings.value).toMatchObject([{ line: 2, column: 3, end_line: 4, end_column: 5 }]);
});
