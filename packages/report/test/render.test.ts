import { expect, test } from "vitest";
import { OUTPUT_FORMATS, render, table } from "../src";
import { mixedRun } from "./runs";

const failed = [mixedRun().judgement];

test("the terminal output is not one of the reports", () => {
  expect(OUTPUT_FORMATS).toEqual(["markdown", "github", "junit", "html", "details", "correction", "gitlab", "badge"]);
});

test.each([...OUTPUT_FORMATS, "terminal"])("%s needs no context", async (format) => {
  const text = await render(failed, format);
  expect(text).toContain(format === "badge" ? "errored" : "refunds a card");
  expect(text).not.toContain("undefined");
});

test("a misspelt format is refused with a suggestion", async () => {
  await expect(render(failed, "markdwon")).rejects.toMatchObject({ code: "USAGE", hint: "Did you mean `markdown`?" });
});

test("a table aligns wide and coloured text, and prints no control character of its cells", () => {
  const red = { text: "ab", paint: (text) => `\u001b[31m${text}\u001b[39m` };
  expect(
    table([
      ["商品", "1"],
      [red, "2\n3"],
      ["a", "\u0007"],
    ]),
  ).toEqual(["商品  1", "\u001b[31mab\u001b[39m    2 3", "a     \\u0007"]);
});

test("a cell past the widest column pushes only its own row out", () => {
  expect(
    table(
      [
        ["a", "1"],
        ["abcdefgh", "2"],
      ],
      3,
    ),
  ).toEqual(["a    1", "abcdefgh  2"]);
});
