import { memoryContainer } from "@evidence/core/internal";
import { describe, expect, test } from "vitest";
import { render } from "../src";
import { factsOf, GREEN, judged, manyTests } from "./runs";

const MIB = 2 ** 20;
const png = (size) => Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1")], size);

const packOf = (files) =>
  memoryContainer(
    "the pack",
    Object.entries(files).map(([path, content]) => [path, Buffer.isBuffer(content) ? content : Buffer.from(content)]),
  );

/** The data that the page embeds, by test id. */
async function rowsOf(tests, files, baseline = undefined) {
  const facts = factsOf({ tests });
  const page = await render([judged(facts, { gates: [GREEN] }, baseline)], "html", { facts, files, baseline });
  const [, json] = /id="rows">(.*?)<\/script>/s.exec(page);
  return Object.fromEntries(JSON.parse(json).map((row) => [row.id, row]));
}

describe("pictures and attachments", () => {
  test("failures get the room first, and what does not fit is not read", async () => {
    const shots = (id, count) => Array.from({ length: count }, (_, n) => `tests/${id}/steps/${n + 1}-s/screenshot.png`);
    const tests = [
      { id: "a", status: "passed", screenshots: shots("a", 4) },
      { id: "b", status: "failed", failure: {}, screenshots: shots("b", 2) },
      { id: "c", status: "broken", screenshots: shots("c", 2) },
    ];
    const picture = png(4 * MIB);
    const pack = packOf(
      Object.fromEntries(tests.flatMap(({ screenshots }) => screenshots.map((path) => [path, picture]))),
    );
    const read = [];
    const { a } = await rowsOf(tests, {
      ...pack,
      read: (path) => read.push(path.replace(/tests\/(.)\D+(\d).*/, "$1$2")) && pack.read(path),
    });
    expect(read).toEqual(["b1", "c2", "b2", "c1", "a4"]);
    expect(a.files.map(({ name, leftOut }) => leftOut && name)).toEqual([1, 2, 3].map((n) => `Step ${n}: test`));
  });

  test("only a raster image is a picture, whatever its name says, and nothing else can run", async () => {
    const pack = packOf({
      "tests/a/damaged.png": png(20),
      "tests/a/huge.png": png(5 * MIB + 1),
      "tests/a/jpeg.txt": Buffer.from([0xff, 0xd8, 0xff, 0xe0]),
      "tests/a/svg.png": "<svg/>",
      "tests/a/trace.zip": "PK\0",
    });
    const read = (path) => (path.includes("damaged") ? Promise.reject(new Error("bad CRC")) : pack.read(path));
    const { a } = await rowsOf([{ id: "a", status: "failed" }], { ...pack, read });
    expect(a.pictures).toEqual([{ caption: "jpeg.txt", source: "data:image/jpeg;base64,/9j/4A==" }]);
    expect(a.files).toEqual([
      { name: "damaged.png", leftOut: expect.stringContaining("could not be read") },
      { name: "huge.png", leftOut: expect.stringContaining("too large") },
      { name: "svg.png", text: "<svg/>" },
      { name: "trace.zip", download: { fileName: "trace.zip", source: "data:application/octet-stream;base64,UEsA" } },
    ]);
  });
});

describe("texts", () => {
  test("an error that its note cuts short is read whole", async () => {
    const stack = `${"at frame\n".repeat(2000)}Caused by: disk full`;
    const tests = [{ id: "a", status: "failed", failure: { stack: `${stack.slice(0, 7999)}…` } }];
    const { a } = await rowsOf(
      tests,
      packOf({ "tests/a/steps/1-test/failure.yaml": JSON.stringify({ error: { stack } }) }),
    );
    expect(a.errors).toEqual([{ text: stack }]);
  });

  test("a long log keeps both its ends, and says what was cut", async () => {
    const log = `start\n${"x".repeat(100_000)}\nend`;
    const { a } = await rowsOf([{ id: "a", status: "passed" }], packOf({ "tests/a/logs/stdout.log": log }));
    expect(a.output).toEqual([
      {
        title: "stdout",
        text: expect.stringMatching(/^start\nx+\n\[… 34514 characters cut …\]\nx+\nend$/),
        cut: "Shortened by 34,514 characters. The rest is in the pack, under tests/a/.",
      },
    ]);
  });

  test("a log shows no control codes, in any spelling, and keeps what only looks like one", async () => {
    const log =
      "\x1b[2K\x1b[1G10%\r20%\r\n\x1b]8;;http://a\x07link\x1b]8;;\x07\x07 ?[31mred?[0m &amp#27;[1mbold\n::group::a?[m] ##[x]";
    const { a } = await rowsOf([{ id: "a", status: "passed" }], packOf({ "tests/a/logs/stdout.log": log }));
    expect(a.output[0].text).toBe("10%\n20%\nlink red bold\n::group::a?[m] ##[x]");
  });

  test("when output does not fit, failures keep theirs and the others say so", async () => {
    const tests = manyTests(300, (n) => n === 299 && { status: "failed" });
    const log = Buffer.alloc(60_000, "x");
    const rows = await rowsOf(
      tests,
      packOf(Object.fromEntries(tests.map(({ id }) => [`tests/${id}/logs/stdout.log`, log]))),
    );
    expect(rows["t-000299"].output).toHaveLength(1);
    expect(rows["t-000298"]).toMatchObject({ cut: "the pack, under tests/t-000298/" });
    expect(Object.values(rows).filter(({ output, cut }) => Boolean(output) === Boolean(cut))).toEqual([]);
  });

  test("steps have their written names and summaries", async () => {
    const steps = [
      { id: "open-the-cart", ordinal: 1, status: "passed", name: "Open the cart (2 items)" },
      { id: "0-2", ordinal: 2, status: "passed", kind: "click" },
      { id: "0-3", ordinal: 3, status: "passed", kind: "scroll" },
    ];
    const pack = packOf({
      "tests/a/steps/2-0-2/step.json": '{"summary": "Click Pay"}',
      "tests/a/steps/3-0-3/step.json": "{",
    });
    const { a } = await rowsOf([{ id: "a", status: "passed", steps }], pack);
    expect(a.steps.map(({ label }) => label)).toEqual(["Open the cart (2 items)", "Click Pay", "0-3 · scroll"]);
  });

  test("another producer's details.json does no harm", async () => {
    const pack = packOf({ "tests/a/details.json": '{"evidence_details": 1, "errors": 7}' });
    const { a } = await rowsOf([{ id: "a", status: "failed", failure: { message: "no" } }], pack);
    expect(a.errors).toEqual([{ text: "no" }]);
  });
});

test("every new failure is marked, beyond those that a judgement lists", async () => {
  const baseline = factsOf({ tests: manyTests(150, (n) => n < 10 && { status: "failed" }) });
  const rows = await rowsOf(
    manyTests(150, () => ({ status: "failed" })),
    undefined,
    baseline,
  );
  expect(Object.values(rows).filter(({ isNewFailure }) => isNewFailure)).toHaveLength(140);
});

describe("the page says", () => {
  const pageOf = (parts, gates = [GREEN], more = {}) => {
    const facts = factsOf({ tests: [], ...parts });
    return render([{ ...judged(facts, { gates }), ...more }], "html", { facts });
  };
  const wordsOf = (page) =>
    page
      .replace(/<(style|script).*?<\/\1>/gs, "")
      .replace(/<[^>]+>/g, " ")
      .replace(/\s+/g, " ");

  test("which tests share a deepest cause, the largest group first, and how many causes it leaves out", async () => {
    const stackOf = (n) => `Failed ${n}\n\tat a\nCaused by: ${n >= 56 ? "disk full" : `bug ${n}`}`;
    const tests = manyTests(60, (n) => ({ status: "failed", failure: { message: `Failed ${n}`, stack: stackOf(n) } }));
    const page = await pageOf({ tests });
    expect(wordsOf(page)).toMatch(/60 tests, 57 causes 4 tests disk full .* All 4 tests 1 test bug 0 /);
    expect(page).toContain('href="#tests?cause=1"');
    expect(wordsOf(page)).toContain("7 more causes, of 7 tests, are not listed here");
  });

  test("a check's offenders, beside its log", async () => {
    const offenders = [
      { test: "is free", file: "a.test.js", line: 3, message: "It fails", expected: "0", actual: "5" },
    ];
    const checks = [
      { id: "old", required: true, outcome: "fail", offenders, offender_count: 120, output_tail: "1 failed" },
    ];
    expect(wordsOf(await pageOf({ checks }))).toMatch(
      /is free a.test.js:3 It fails expected: 0 actual: 5 119 more of 120 are not listed here.* 1 failed Only an excerpt/,
    );
  });

  test("a finding's whole message, which a judgement cuts", async () => {
    const message = `${"word ".repeat(400)}the remedy`;
    const findings = [{ tool: "t", rule: "r", level: "error", path: "a.js", line: 1, message, security_severity: 9.1 }];
    const page = await pageOf({ findings }, [{ id: "clean", metric: "findings.count", max: 0 }]);
    expect(/id="gates".*?<\/section>/s.exec(page)[0]).toMatch(/security: critical 9\.1.*the remedy/s);
  });

  test("each share as it is", async () => {
    const page = await pageOf({ tests: manyTests(1000, (n) => n === 0 && { status: "failed" }) });
    expect(/<header.*?<\/header>/s.exec(page)[0]).toContain('<rect class="failed" x="0%" width="0.1%"');
  });
});
