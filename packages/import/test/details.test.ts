import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support/cli";
import { importReports } from "../src";

/** The first test of the reports in `project/reports`, with the files that its pack would hold. */
async function firstTest(root, options = {}) {
  const facts = await (
    await importReports(["reports"], { cwd: join(root, "project"), env: { SOURCE_DATE_EPOCH: "1" }, ...options })
  ).facts();
  const [test] = facts.tests;
  const textOf = async (path) => Buffer.from(await facts.testFiles().read(`tests/${test.id}/${path}`)).toString();
  return { facts, test, textOf, details: facts.testFiles && JSON.parse(await textOf("details.json")) };
}

const inProject = (files) =>
  scratch(
    Object.fromEntries(
      Object.entries(files).map(([path, content]) => [
        join("project", path),
        typeof content === "string" ? content : JSON.stringify(content),
      ]),
    ),
  );

const playwright = (result) => ({
  config: {},
  suites: [
    { specs: [{ title: "pays", tests: [{ status: "unexpected", results: [{ status: "failed", ...result }] }] }] },
  ],
});

describe("an attached file", () => {
  const attaching = (path) => ({ "reports/pw.json": playwright({ attachments: [{ name: "a/../b", path }] }) });

  test.each([
    ["beside the report", "shot.txt", "reports/shot.txt"],
    ["in the working directory", "test-results/pays/shot.txt", "test-results/pays/shot.txt"],
    ["from another machine", "/home/runner/shop/test-results/pays/shot.txt", "test-results/pays/shot.txt"],
    ["from Windows", "D:\\a\\shop\\test-results\\pays\\shot.txt", "test-results/pays/shot.txt"],
  ])("is kept %s", async (_, written, path) => {
    const { details, textOf } = await firstTest(inProject({ ...attaching(written), [path]: "seen" }));
    expect(details.attachments).toEqual([{ name: "a/../b", path: "attachments/1-a-b.txt" }]);
    expect(await textOf("attachments/1-a-b.txt")).toBe("seen");
  });

  test.each(["../outside.txt", "link.txt", ".env", ".git/config", "reports", "gone.png"])(
    "is left out: %s",
    async (path) => {
      const root = inProject({ ...attaching(path), "../outside.txt": "x", ".env": "x", ".git/config": "x" });
      symlinkSync(join(root, "outside.txt"), join(root, "project/link.txt"));
      expect((await firstTest(root)).details.attachments).toEqual([
        { name: "a/../b", left_out: expect.stringContaining("is not in") },
      ]);
    },
  );

  test("is left out if it is too large", async () => {
    const root = inProject({ ...attaching("video.webm"), "video.webm": "" });
    truncateSync(join(root, "project/video.webm"), 25 * 2 ** 20 + 1);
    expect((await firstTest(root)).details.attachments[0].left_out).toBe("it is over 25 MiB");
  });

  test("costs nothing, and changes no fact, unless output is kept", async () => {
    const root = inProject({ ...attaching("shot.txt"), "shot.txt": "x" });
    const { testFiles, ...kept } = (await firstTest(root)).facts;
    expect((await firstTest(root, { keepOutput: false })).facts).toEqual(kept);
  });
});

test("a Playwright step fails only by an error that its test did not catch, and keeps the causes", async () => {
  const error = {
    message: "declined",
    stack: "Error: declined",
    cause: { stack: "Error: reset", cause: { value: "7" } },
  };
  const steps = [
    { title: "Try a coupon", error: { message: "no coupon" } },
    { title: "Pay", error },
  ];
  const { facts, test } = await firstTest(
    inProject({ "reports/pw.json": playwright({ error, errors: [error], steps }) }),
  );
  expect(test.steps).toMatchObject([
    { name: "Try a coupon", status: "passed" },
    { name: "Pay", status: "failed" },
  ]);
  expect(facts.failureNotes.get(test.id)[0].stack).toBe("Error: declined\n[cause]: Error: reset\n[cause]: 7");
});

test("Allure keeps nested steps, each error once, and the attachments of steps and fixtures", async () => {
  const failed = (name, message, more = {}) => ({ name, status: "failed", statusDetails: { message }, ...more });
  const attachments = (name) => [{ name, source: `${name}-attachment.txt` }];
  const inner = failed("Total", "off by one", { attachments: attachments("cart") });
  const { test, details } = await firstTest(
    inProject({
      "reports/a-result.json": failed("pays", "2 checks failed", {
        uuid: "a",
        steps: [failed("Check", "off by one", { steps: [inner] })],
      }),
      "reports/b-container.json": { uuid: "b", children: ["a"], afters: [{ attachments: attachments("shot") }] },
      "reports/cart-attachment.txt": "x",
      "reports/shot-attachment.txt": "y",
    }),
  );
  expect(test.steps).toHaveLength(1);
  expect(details).toMatchObject({
    errors: [{ message: "2 checks failed" }, { message: "off by one" }],
    steps: [
      { name: "Check", depth: 0 },
      { name: "Total", depth: 1 },
    ],
    attachments: [{ path: "attachments/1-cart.txt" }, { path: "attachments/2-shot.txt" }],
  });
});

const junit = (body) => `<testsuite name="s"><testcase name="a">${body}</testcase></testsuite>`;

test.each([
  ["a.xml", junit('<skipped message="no sandbox"/>')],
  [
    "a.xml",
    '<assemblies><assembly><collection><test name="a" result="Skip"><reason>no sandbox</reason></test></collection></assembly></assemblies>',
  ],
  [
    "a.xml",
    '<test-run><test-case name="a" result="Skipped"><reason><message>no sandbox</message></reason></test-case></test-run>',
  ],
  ["a.tap", "1..1\nok 1 - a # SKIP no sandbox\n"],
  ["a-result.json", { uuid: "a", name: "a", status: "skipped", statusDetails: { message: "no sandbox" } }],
])("the reason for a skip is kept (%#)", async (name, content) => {
  expect((await firstTest(inProject({ [`reports/${name}`]: content }))).details.skip_reason).toBe("no sandbox");
});

test.each([
  [
    "Surefire's reruns",
    { "reports/a.xml": junit('<flakyFailure message="reset"><system-out>first</system-out></flakyFailure>') },
  ],
  [
    "merged retries",
    { "reports/1.xml": junit('<failure message="reset"/><system-out>first</system-out>'), "reports/2.xml": junit("") },
  ],
])("an earlier attempt keeps its error and its output: %s", async (_, files) => {
  const { test, details } = await firstTest(inProject(files), { retries: "merge" });
  expect(test.attempts).toEqual([{ status: "failed" }, { status: "passed" }]);
  expect(details.attempts).toEqual([{ errors: [{ message: "reset" }], stdout: "first" }, {}]);
});

test("a stack that is too long keeps its last cause", async () => {
  const stack = `Error\n${"at frame\n".repeat(5000)}Caused by: disk full`;
  const root = inProject({ "reports/a.xml": junit(`<failure>${stack}</failure>`) });
  const facts = await (await importReports(["project/reports"], { cwd: root })).facts();
  const record = await facts.testFiles().read(`tests/${facts.tests[0].id}/steps/1-test/failure.yaml`);
  expect(Buffer.from(record).toString()).toMatch(/characters cut.*Caused by: disk full/s);
});

describe("JUnit XML", () => {
  const filesOf = async (xml, options = {}) => {
    const cwd = scratch({ "junit.xml": xml });
    const facts = await (await importReports(["junit.xml"], { cwd, ...options })).facts();
    const files = facts.testFiles();
    const read = async (path) => Buffer.from(await files.read(path)).toString();
    const ofTest = async ({ id, name }) =>
      Promise.all(
        files.index
          .filesUnder(`tests/${id}`)
          .map(async (path) => [path.replace(`tests/${id}`, name), await read(path)]),
      );
    return Object.fromEntries((await Promise.all(facts.tests.map(ofTest))).flat());
  };

  test("a suite's own output goes to one test of each class, a failed one first, masked", async () => {
    const xml = `<testsuites><testsuite name="all">
      <testcase classname="A" name="a1"/><testcase classname="A" name="a2"><failure/></testcase>
      <testcase classname="B" name="b1"/>
      <system-out>key hunter2</system-out><system-err><![CDATA[]]></system-err>
    </testsuite><testsuite name="C"><testcase name="c1"/></testsuite></testsuites>`;
    const files = await filesOf(xml, { mask: (text) => text.replace("hunter2", "***") });
    expect(Object.entries(files).filter(([path]) => path.includes("/logs/"))).toEqual([
      ["a2/logs/suite-stdout.log", "key ***"],
      ["b1/logs/suite-stdout.log", "key ***"],
    ]);
  });

  test("each failure of a test is an error of its own", async () => {
    const failures = '<failure message="total">at a</failure><error message="closing" type="IOError"/>';
    const files = await filesOf(`<testsuite><testcase name="t">${failures}</testcase></testsuite>`);
    expect(JSON.parse(files["t/details.json"]).errors).toEqual([
      { message: "total", stack: "at a" },
      { message: "closing", type: "IOError" },
    ]);
  });

  test("output in many sections keeps its end, and a long message is kept whole", async () => {
    const output = `${`<![CDATA[${"noise\n".repeat(100_000)}]]>`.repeat(3)}the end`;
    const message = `${"x".repeat(5000)} differs`;
    const inside = `<failure message="${message}"/><system-out>${output}</system-out>`;
    const files = await filesOf(`<testsuite><testcase name="t">${inside}</testcase></testsuite>`);
    expect(files["t/logs/stdout.log"]).toMatch(/characters cut …\]\n[noise\n]+the end$/);
    expect(JSON.parse(files["t/details.json"]).errors).toEqual([{ message }]);
  });
});

test("an attachment of Allure's knows its step", async () => {
  const shot = (name) => ({ attachments: [{ name, source: "shot.txt" }] });
  const steps = [
    { name: "open", steps: [{ name: "wait", ...shot("inner") }], ...shot("outer") },
    { name: "pay", ...shot("last") },
  ];
  const result = { uuid: "1", name: "pays", status: "passed", steps, ...shot("own") };
  const { details } = await firstTest(inProject({ "reports/1-result.json": result, "reports/shot.txt": "x" }));
  expect(details.attachments.map(({ name, step }) => [name, step])).toEqual([
    ["inner", 2],
    ["outer", 1],
    ["last", 3],
    ["own", undefined],
  ]);
});
