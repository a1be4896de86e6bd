import { expect, test } from "vitest";
import { headingOf } from "../src/wording/offenders";

const ranges = Array.from({ length: 13 }, (_, n) => ({ first: 2 * n + 1, last: 2 * n + 1 }));

test.each([
  [{ name: "a.ts", file: "a.ts" }, "a.ts"],
  [{ name: "a.ts", file: "a.ts", line: 7 }, "a.ts:7"],
  [{ name: "a.ts", file: "a.ts", line: 1, ranges }, "a.ts:1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, and 1 more line"],
  [
    { name: "a.ts", file: "a.ts", ranges, more_lines: 1200 },
    "a.ts:1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, and 1,201 more lines",
  ],
  [{ name: "adds", file: "a.ts", line: 7 }, "adds  a.ts:7"],
  [{ name: "a.json", file: "a.json", pointer: "/size" }, "a.json  at /size"],
])("the heading of offender %# gives its place once", (offender, heading) => {
  expect(headingOf(offender)).toBe(heading);
});

test("a name that is cut keeps its labels", () => {
  expect(headingOf({ name: `${"long ".repeat(100)}[os=linux]` })).toMatch(/… \(300 more characters\) \[os=linux\]$/);
});
