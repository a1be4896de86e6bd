import { lengthCutFrom, withoutMiddle } from "@evidence/core/internal";
import fc from "fast-check";
import { expect, test } from "vitest";

const frames = (count) => "\tat org.shop.Orders.find(Orders.java:12)\n".repeat(count);
const keptOf = (text) => text.replace(/\n\[… \d+ characters cut …\]\n/g, "");

test("a cut stack keeps every cause, however often it is cut", () => {
  const causes = Array.from({ length: 12 }, (_, n) => `Caused by: org.shop.Layer${n}: no ${n}`);
  const stack = ["boom", ...causes].map((line) => `${line}\n${frames(900)}`).join("");
  const cut = [32_768, 8000, 4000].reduce((text, limit) => withoutMiddle(text, limit), stack);
  expect(cut.match(/^Caused by.*/gm)).toEqual(causes);
  expect(keptOf(cut).length + lengthCutFrom(cut)).toBe(stack.length);
});

test("a cut log keeps its error lines, and takes no passing test for one", () => {
  const noise = "✓ handles errors and failures\n".repeat(5000);
  const errors = ["a.c:3:1: error: no such type", "\x1b[31mFAILED\x1b[0m pays", "TypeError: x is null"];
  const cut = withoutMiddle(noise + errors.map((line) => `${line}\n${noise}`).join(""), 2000);
  expect(cut.split("\n")).toEqual(expect.arrayContaining(errors));
});

test("what a check's log had lost before is counted", () => {
  const half = "noise\n".repeat(1000);
  const cut = withoutMiddle(`${half}\n[evidence: 5000000 bytes of output were left out here]\n${half}`, 1000);
  expect(keptOf(cut).length + lengthCutFrom(cut)).toBe(5_000_000 + 2 * half.length);
});

test("any text fits its limit, stays well formed, and says just what it lost", () => {
  const piece = fc.constantFrom("\n", "😀".repeat(90), "x".repeat(300), "Error", "Caused by: a\n", "short line\n");
  const texts = fc.array(piece, { maxLength: 300, size: "max" }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(texts, fc.integer({ min: 500, max: 5000 }), (text, limit) => {
      const cut = withoutMiddle(text, limit);
      expect([cut.length <= limit, cut.isWellFormed()]).toEqual([true, true]);
      expect(keptOf(cut).length + lengthCutFrom(cut)).toBe(text.length);
    }),
  );
});
