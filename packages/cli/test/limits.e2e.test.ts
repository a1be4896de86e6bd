// Input with no end, or nested with no end, gets our own refusal. The heap is small, so that a regression dies early.
import { expect, test } from "vitest";
import { builtEvidence, evidence, scratch } from "../../../test/support/cli";
import { packFiles, zipped } from "../../../test/support/packs";
import { junit } from "../../../test/support/reports";

const DEEP = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
const gate = (text) => `policy: p\ngates:\n  - {id: a, ${text}}\n`;

async function refusal(line, files) {
  const cwd = scratch({ "r/a.xml": junit({ a: "passed" }), ...files });
  if (line.includes("ci.key")) await evidence(["keygen", "-o", "ci"], { cwd });
  const { code, stderr } = await builtEvidence(line.split(" "), {
    cwd,
    env: { NODE_OPTIONS: "--max-old-space-size=256" },
  });
  expect(code).toBe(2);
  return stderr;
}

test.skipIf(process.platform === "win32").each([
  ["verdict r -p /dev/zero", "larger than 64 MiB"],
  ["verdict r -p p.yaml --diff /dev/zero", "larger than 256 MiB"],
  ["verdict r --catalog /dev/zero", "larger than 64 MiB"],
  ["verdict r --pack a.evidence --sign ci.key --subject /dev/zero", "it is not a file"],
  ["validate r --config /dev/zero", "larger than 64 MiB"],
  ["merge r --rules /dev/zero --run-id a -o a.evidence", "larger than 64 MiB"],
])("%s", async (line, message) => {
  const stderr = await refusal(line, { "p.yaml": gate("metric: diff.coverage, min: 1") });
  // A subject is named from the working directory, which may be in /dev/shm.
  expect(stderr).toMatch(new RegExp(`(/dev|\\.\\.)/zero: .*${message}`));
});

test("a deep value in a JSON report", async () => {
  const result = `{"uuid": "a", "name": "a", "status": "passed", "parameters": [{"name": "a", "value": ${DEEP}}]}`;
  expect(await refusal("verdict r", { "r/a-result.json": result })).toContain(
    "a-result.json: it nests deeper than 200",
  );
});

const results = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`tests/t${n}/result.yaml`, text]));
const laughs = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");

test.each([
  ["a result of 70 MiB", () => results(1, " ".repeat(70 * 2 ** 20)), "container.too_large"],
  ["many small bombs", () => results(40, `steps: []\nx: [${"{},".repeat(300_000)}]`), "container.too_large"],
  ["a bomb of lines", () => results(1, `x: |\n${" a\n".repeat(5e6)}`), "container.too_large"],
  ["an alias bomb", () => results(1, `a0: &a0 x\n${laughs}`), "result.parse"],
  ["deep nesting", () => results(1, "[".repeat(1e5)), "result.parse"],
])("%s is refused within a small heap", async (_, files, refusal) => {
  const cwd = scratch({ "p.evidence": zipped(packFiles({ files: files() })) });
  const env = { HOME: cwd, USERPROFILE: cwd, NODE_OPTIONS: "--max-old-space-size=128" };
  const { code, stdout } = await builtEvidence(["validate", "p.evidence", "--json"], { cwd, env });
  expect([code, JSON.parse(stdout).diagnostics.map(({ code }) => code)]).toEqual([
    1,
    expect.arrayContaining([refusal]),
  ]);
});
