import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SAMPLES } from "./samples";
import { imported, junit, project } from "./support";

const GOOD_SHARD = { "0.xml": junit('<testcase name="good"/>') };
const LINE_BASED = ["go.jsonl", "run.tap", "lcov.info", "cover.out"];

/** What becomes of `content` beside a good shard. Any other error than a refusal that names the file is thrown. */
async function fate(cwd, name, content) {
  writeFileSync(join(cwd, name), content);
  try {
    const { run } = await imported({}, { cwd });
    return run.totals.failed + run.totals.broken > 0 ? "fails" : "passes";
  } catch (error) {
    if (error.name === "UsageError" && error.message.startsWith(name)) return "refused";
    throw error;
  }
}

// Every byte, which for reports this small is quicker than sampling them.
test.each(Object.keys(SAMPLES).filter((name) => name !== "cover.out"))(
  "%s never passes when it is cut",
  async (name) => {
    const cwd = project(GOOD_SHARD);
    const bytes = Buffer.from(SAMPLES[name].trimEnd());
    const allowed = LINE_BASED.includes(name) ? ["refused", "fails"] : ["refused"];
    for (let length = 0; length < bytes.length; length++)
      expect(allowed, `cut at ${length}`).toContain(await fate(cwd, name, bytes.subarray(0, length)));
    expect(await fate(cwd, name, bytes)).toBe("passes");
  },
);

test("nor does a generated report that is cut at any byte", async () => {
  const cwd = project(GOOD_SHARD);
  const texts = fc.array(fc.string({ unit: "grapheme" }), { minLength: 1 });
  const asXml = (names) => [
    "r.xml",
    junit(
      names
        .map(
          (name) =>
            `<testcase><system-out><![CDATA[</testsuites>${name.replaceAll("]", "")}]]></system-out></testcase>`,
        )
        .join(""),
    ),
  ];
  const asJson = (names) => [
    "r.xml",
    JSON.stringify({ results: { tests: names.map((name) => ({ name: `${name}]}}`, status: "passed" })) } }),
  ];
  await fc.assert(
    fc.asyncProperty(texts, fc.constantFrom(asXml, asJson), fc.nat(), async (names, write, at) => {
      const [name, text] = write(names);
      const bytes = Buffer.from(text);
      expect(await fate(cwd, name, bytes.subarray(0, at % bytes.length))).toBe("refused");
    }),
  );
});

const PIECES = [
  "ok",
  "not ok 1",
  "1..",
  "0",
  "---",
  "...",
  "{",
  "}",
  "# Subtest",
  "# TODO",
  "Bail out!",
  "\n",
  "\r",
  "    ",
  ",",
  ":",
  "-",
  "SF:",
  "DA:",
  "BRDA:",
  "end_of_record",
  '"Test":',
  "null",
  "[]",
  "\0",
  "&a [*a]",
  "99999999999999999999999",
  "__proto__",
];

test.each(LINE_BASED)("the reader of %s survives damage", async (name) => {
  const cwd = project(GOOD_SHARD);
  const edit = fc.tuple(fc.nat(), fc.nat(8), fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary" })));
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { maxLength: 12 }), async (edits) => {
      let text = SAMPLES[name].repeat(2);
      for (const [at, drop, piece] of edits)
        text = text.slice(0, at % (text.length + 1)) + piece + text.slice((at % (text.length + 1)) + drop);
      expect(["refused", "fails", "passes"]).toContain(await fate(cwd, name, text));
    }),
    { numRuns: 300 },
  );
});

test.each(Object.keys(SAMPLES).filter((name) => /\.(json|sarif)$/.test(name)))(
  "the reader of %s survives values of any type",
  async (name) => {
    const cwd = project(GOOD_SHARD);
    await fc.assert(
      fc.asyncProperty(
        fc.nat(15),
        fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 })),
        async (nth, odd) => {
          let seen = 0;
          const text = JSON.stringify(JSON.parse(SAMPLES[name], (_key, value) => (seen++ === nth ? odd : value)));
          expect(["refused", "fails", "passes"]).toContain(await fate(cwd, name, text));
        },
      ),
    );
  },
);

// A pattern that backtracks would take hours over one of these lines.
test.each(LINE_BASED)("the reader of %s does not hang on long lines", async (name) => {
  const cwd = project(GOOD_SHARD);
  for (const start of ["", "not ok 1 ", "# ", "FAIL ", "SF:a\nDA:1,"])
    for (const unit of [" ", "1", "# ", ":1", " [", "@a.", "\\"])
      expect(["refused", "fails", "passes"]).toContain(
        await fate(cwd, name, `${SAMPLES[name]}${start}${unit.repeat(400_000)}!\n`),
      );
});
