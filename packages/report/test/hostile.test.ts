import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOSTILE, runQuoting, storyQuoting } from "./hostile";
import { OUTPUTS, rendered, workflowCommands, xmlElements } from "./readers";

const outputOf = (format, text) => {
  const { facts, judgement } = runQuoting(text);
  return OUTPUTS[format]([judgement], facts);
};

const tagsIn = (page) => page.match(/<\/?[a-z!][^\s>]*/gi);

/** Code, line breaks and which entries are folded vary with the text; all else is structure. */
const structureOf = (text) =>
  tagsIn(rendered(text))
    .filter((tag) => !/code|br|pre/.test(tag))
    .sort();

const CHECKS = {
  terminal: (output) => expect(workflowCommands(output)).toEqual([]),
  markdown(output, harmless) {
    checkMarkdown(output, harmless);
    expect(output).not.toMatch(/^\s*\//m);
  },
  correction: checkMarkdown,
  github(output, harmless) {
    const shapeOf = (log) => workflowCommands(log).map((command) => [command.level, ...Object.keys(command)]);
    expect(shapeOf(output)).toEqual(shapeOf(harmless));
    expect(output.split("\n")).toHaveLength(harmless.split("\n").length);
  },
  junit(output, harmless) {
    const shapeOf = (xml) => xmlElements(xml).map(({ name, attributes }) => [name, ...Object.keys(attributes)]);
    expect(shapeOf(output)).toEqual(shapeOf(harmless));
    expect(output).not.toContain("[[ATTACHMENT|");
  },
  html(output, harmless) {
    // A long text is folded.
    const shapeOf = (page) => tagsIn(page).filter((tag) => !/code|pre|span|details|summary/.test(tag));
    expect(shapeOf(output)).toEqual(shapeOf(harmless));
  },
  details: (output, _, text) => expect(JSON.parse(output)[0].run.title).toBe(text),
};

function checkMarkdown(output, harmless) {
  expect(structureOf(output)).toEqual(structureOf(harmless));
  // GitHub makes mentions, references and emoji of any text outside code.
  const outsideCode = rendered(output).replace(/<code[^>]*>.*?<\/code>| href="[^"]*"/gs, "");
  expect(outsideCode).not.toMatch(/@|#\d|:\w+:|\$|[%!~]\w|SHOP-12|\bdeadbeef1\b/);
}

describe.each(Object.keys(OUTPUTS))("text from reports stays text in %s", (format) => {
  const harmless = outputOf(format, "x");

  async function check(text) {
    const output = await outputOf(format, text);
    expect(output.replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u);
    expect(output).not.toMatch(/##\w*\[/);
    if (format !== "github") expect(output).not.toMatch(/^\s*::/m);
    CHECKS[format](output, await harmless, text);
  }

  test.each(HOSTILE)("%j", check);

  test("in any mixture", () => {
    const pieces = fc.constantFrom(...HOSTILE, ..."`|\\<>*_[]()#:!&\n -", "```", "x");
    const texts = fc.array(pieces, { maxLength: 6 }).map((parts) => `${parts.join("")}x`);
    return fc.assert(fc.asyncProperty(texts, check), { numRuns: 60 });
  });
});

test("the story keeps text as text in its tables, folds, diffs and links", () => {
  const linksIn = (comment) => rendered(comment).match(/(?<=href=")[^#"]*/g);
  const harmless = storyQuoting("x");
  const pieces = fc.constantFrom(...HOSTILE, ..."`|\\<>*_[]()#:!&\n\t -", "```", "x");
  const texts = fc.array(pieces, { maxLength: 4 }).map((parts) => `${parts.join("")}x`);
  fc.assert(
    fc.property(texts, (text) => {
      const { markdown, terminal } = storyQuoting(text);
      CHECKS.markdown(markdown, harmless.markdown);
      expect(linksIn(markdown).map((url) => new URL(url).host)).toEqual(
        linksIn(harmless.markdown).map(() => "forge.example"),
      );
      expect(terminal.replace(/[\n\t]/g, "")).not.toMatch(/\p{Cc}|##\w*\[/u);
      CHECKS.terminal(terminal);
    }),
    { numRuns: 60, examples: HOSTILE.map((text) => [text]) },
  );
});

test("a message is one span or block of code", () => {
  const comment = rendered(outputOf("markdown", "Type { a: 1 } is not Foo<Bar>"));
  expect(comment).toMatch(/ · <code>Type \{ a: 1 \} is not Foo&lt;Bar&gt;<\/code><\/li>/);
});

test("the text can still be read, without the runner's colours", () => {
  const text = "\u001b[31m<b>a | b</b>\u001b[0m \u001b[2J";
  expect(outputOf("terminal", text)).toContain("• <b>a | b</b> \\u001b[2J");
  expect(rendered(outputOf("markdown", text))).toContain("<code>&lt;b&gt;a | b&lt;/b&gt; \\u001b[2J:3</code>");
});
