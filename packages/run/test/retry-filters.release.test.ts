// Retries through a real runner's filter.
import { expect, test } from "vitest";
import { writeFiles } from "../../../test/support/cli";
import { committed } from "../../../test/support/git";
import { project, run, textAt } from "./support";

/** `turn(id)` notes a run, and gives how many that id has had. */
const file = (tests) => `import { appendFileSync, readFileSync } from "node:fs";
import { ok } from "node:assert";
import { describe, test } from "node:test";
const turn = (id) => (appendFileSync("runs", id), readFileSync("runs", "utf8").split(id).length - 1);
${tests}\n`;

const CHECK = {
  id: "test",
  run: "node --test --test-reporter=tap --test-reporter-destination=.evidence/t.tap",
  reports: ".evidence/t.tap",
  retry: 2,
  repeat_new: 3,
};
const GATES = [
  { id: "green", metric: "totals.failed", max: 0 },
  { id: "flaky", metric: "totals.flaky", max: 5 },
  { id: "ran", metric: "totals.ran", min: 1 },
];

async function judged(old, added = {}, check = {}, more = {}) {
  const files = (tests) =>
    Object.fromEntries(Object.entries(tests).map(([name, text]) => [`${name}.test.mjs`, file(text)]));
  const policy = { "evidence.policy.yaml": { policy: "p", gates: GATES, ...more } };
  const cwd = committed(project([{ ...CHECK, ...check }], { ".gitignore": "runs\n", ...policy, ...files(old) }));
  const { code, gates } = await run(writeFiles(cwd, files(added)), ["--base", "main"]);
  return { code, flaky: gates.flaky.actual, ran: gates.ran.actual, runs: [...textAt(cwd, "runs")].sort().join("") };
}

const STEADY = { a: 'test("steady", () => { turn("s"); });' };

test.each([
  [
    "only the failed test's file runs again",
    {
      ...STEADY,
      b: 'describe("d", () => { test("-$(b) [x]", () => ok(turn("f") > 1)); test("b", () => { turn("o"); }); });',
    },
    { code: 0, flaky: 1, ran: 3, runs: "ffoos" },
  ],
  [
    "a test of the same name in another file does not pass for it",
    { ...STEADY, b: 'test("steady", () => ok(turn("f") < 0));' },
    { code: 1, flaky: 0, ran: 2 },
  ],
  [
    "nor keep it from passing",
    { ...STEADY, b: 'test("steady", () => ok(turn("f") > 1));' },
    { code: 0, flaky: 1, ran: 2 },
  ],
  [
    "a subtest runs again with its parent",
    { ...STEADY, b: 'test("p", async (t) => { await t.test("c", () => ok(turn("f") > 1)); });' },
    { code: 0, flaky: 1, ran: 2, runs: "ffs" },
  ],
  [
    "a flaky subtest hides no failure of its parent",
    { b: 'test("p", async (t) => { await t.test("c", () => ok(turn("f") > 1)); ok(false); });' },
    { code: 1 },
  ],
])("%s", async (_, tests, expected) => {
  expect(await judged(tests, {}, { repeat_new: undefined })).toMatchObject(expected);
});

const FLAKE = 'test("f", () => ok(turn("f") > 1));';
const LATER = (body) =>
  `test("waits", () => new Promise((done) => setTimeout(done, 100))); test("later", () => { ${body} });`;
const TAKING_TURNS = 'test("f", () => ok(turn("f") !== 1)); test("g", () => ok(turn("g") !== 2));';

test.each([
  ["an exit", FLAKE + LATER("process.exit(1);")],
  ["a late exception", FLAKE + LATER("setTimeout(() => ok(false), 50);")],
  ["an exit code", FLAKE + LATER("process.exitCode = 7;")],
  ["an exit code, while two flakes take turns", TAKING_TURNS + LATER("process.exitCode = 7;")],
])("a flake does not hide %s", async (_, b) => {
  expect(await judged({ ...STEADY, b }, {}, { repeat_new: undefined })).toMatchObject({ code: 1 });
});

test("nor does a flake that is waived", async () => {
  const waivers = [{ tests: ["f"], reason: "Old", until: "2999-01-01" }];
  const outcome = (b) => judged({ b }, {}, { repeat_new: undefined }, { waivers });
  expect(await outcome(FLAKE + LATER("process.exitCode = 7;"))).toMatchObject({ code: 1 });
  expect(await outcome(`test("f", () => ok(turn("f") < 0)); ${LATER("")}`)).toMatchObject({ code: 0 });
});

test("nor does a new flake that is only repeated", async () => {
  const old = LATER("process.exitCode = Number(readFileSync(new URL(import.meta.url), 'utf8').endsWith(';\\n\\n'));");
  expect(await judged({ b: old }, { b: `${old}${FLAKE}\n` }, { retry: 0 })).toMatchObject({ code: 1 });
  expect(await judged({ b: old }, { b: old + FLAKE }, { retry: 0 })).toMatchObject({ code: 0, flaky: 1, ran: 3 });
});

test("two flakes in a file pass once it has run without a failure", async () => {
  const outcome = (retry) => judged({ ...STEADY, b: TAKING_TURNS }, {}, { retry, repeat_new: undefined });
  expect(await outcome(2)).toEqual({ code: 0, flaky: 2, ran: 3, runs: "fffgggs" });
  expect(await outcome(1)).toMatchObject({ code: 1 });
});

test.each([
  ["only a new test is repeated", 'test("n", () => ok(turn("n") !== 2));', { code: 0, flaky: 1, ran: 2, runs: "nnns" }],
  [
    "one that ends its process now and then fails",
    'test("n", () => { if (turn("n") === 2) process.exit(1); });',
    { code: 1 },
  ],
  [
    "so does one that exits with 0 in its repeats",
    'test("n", () => { if (turn("n") > 1) process.exit(0); });',
    { code: 1, ran: 2 },
  ],
  ["or in one of them", 'test("n", () => { if (turn("n") === 2) process.exit(0); });', { code: 1, ran: 2 }],
  ["one that skips itself does not", 'test("n", (t) => { if (turn("n") === 2) t.skip(); });', { code: 0, ran: 2 }],
  ["nor one with another name each time", 'test("n" + turn("n"), () => {});', { code: 0, ran: 2 }],
])("%s", async (_, added, expected) => {
  expect(await judged(STEADY, { b: added })).toMatchObject(expected);
});

test("a new test that needs an old one to have run is not flaky", async () => {
  const old = 'let cart;\ntest("fills", () => { cart = turn("s"); });';
  expect(await judged({ a: old }, { a: `${old}\ntest("pays", () => ok(cart));` })).toMatchObject({
    code: 0,
    flaky: 0,
    ran: 2,
  });
});
