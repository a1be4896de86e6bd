// What is cut keeps what it is read for, and counts the rest.
import { expect, test } from "vitest";
import { evidence, scratch } from "../../../test/support/cli";
import { excerpt, oneLine } from "../src/wording/text";
import { OUTPUTS } from "./readers";
import { factsOf, GREEN, judged } from "./runs";

const many = (count, line) => `${line}\n`.repeat(count);

test.each([50, 5000])(
  "a check's error is shown though %d lines follow it, and what it stopped is named",
  async (count) => {
    const checks = [
      { id: "build", run: "cat log; exit 1" },
      { id: "smoke", run: "true", needs: "build" },
    ];
    const log = `${many(count, "making")}a.c:3: error: no x\n${many(count, "cleaning")}`;
    const cwd = scratch({ log, "evidence.checks.yaml": JSON.stringify({ checks }) });
    const printed = async (format) => (await evidence(["run", "--report", format], { cwd })).stdout;
    for (const text of [await printed("markdown"), await printed("correction")]) {
      expect(text).toContain("a.c:3: error: no x");
      expect(text).toMatch(/\[… \d+ lines?.* cut …\].*The pack has the log/s);
    }
    expect(await printed("correction")).toContain("they need passes: `check.smoke`");
    expect(await printed("junit")).toContain('message="not checked, as build did not pass"');
  },
);

test("the brief has each test's own message, and the root of a long stack", async () => {
  const frames = many(70, "\tat a.B.c(B.java:1)");
  const stack = `${frames}Caused by: a.Middle: no\n${frames}Caused by: a.Root: db refused\n${frames}`;
  const tests = ["alpha", "beta"].map((id) => ({
    id,
    status: "failed",
    failure: { message: `cannot load ${id}`, stack },
  }));
  const brief = await OUTPUTS.correction([judged(factsOf({ tests }), { gates: [GREEN] })]);
  expect(brief).toContain("alpha\n  cannot load alpha\nbeta\n  cannot load beta\nthese 2 tests have one cause");
  expect(brief.match(/db refused/g)).toHaveLength(1);
});

test.each([
  ["a\nb\nc\nd", 2, ["a", "b", "[… 2 lines cut …]"]],
  ["a\nCaused by: b\nc\nCaused by: d", 2, ["a", "[… 2 lines cut …]", "Caused by: d"]],
  ["a\nb\n[… 1500 characters cut …]\nc", -1, ["[… 2 lines and 1,500 characters cut …]", "c"]],
  [`${many(333, "ab")}…`, 1, ["ab", "[… at least 333 lines cut …]"]],
  ["x".repeat(300), 1, [`${"x".repeat(199)}… (101 more characters)`]],
  [`${"x".repeat(999)}…`, 1, [`${"x".repeat(199)}… (at least 801 more characters)`]],
])("excerpt %# counts what it leaves out", (text, count, lines) => {
  expect(excerpt(text, count)).toEqual(lines);
});

test("a line that is cut twice counts both cuts", () => {
  expect(oneLine(oneLine("x".repeat(5000)), 100)).toBe(`${"x".repeat(59)}… (4,941 more characters)`);
});
