import { spawnSync } from "node:child_process";
import { chmodSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { Repository } from "@evidence/host";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evidence, PLAIN_ENV, scratch } from "../../../test/support/cli";
import { sha256 } from "../../../test/support/packs";
import { loadChecks } from "../src";
import { MAX_SEARCHED_BYTES } from "../src/limits";
import { compilePattern, matchingLines } from "../src/search/pattern";
import { has, jsonAt, project, run, textAt } from "./support";

function claim(cwd, kind, files, pattern = "TODO", ms = 60_000) {
  const written = { id: "c", [kind]: kind === "exists" ? files : { files, pattern } };
  const [check] = loadChecks(JSON.stringify({ checks: [written] }), "c.yaml", { ms, text: "0s" }).checks;
  const repository = new Repository(cwd, PLAIN_ENV);
  return check.run(check, { cwd, repository, isOurs: () => false, mask: String, signal: new AbortController().signal });
}

test("a match in a secret's file has its place, and is not quoted", async () => {
  const cwd = scratch({ "config/a.json": "staging one\n", "config/secrets.json": "\nstaging two\n" });
  expect((await claim(cwd, "absent", "config/**", "staging")).search.matches).toEqual([
    { path: "config/a.json", line: 1, text: "staging one" },
    { path: "config/secrets.json", line: 2, text: expect.stringMatching(/^not quoted/) },
  ]);
});

describe("claims", () => {
  const FILES = { "src/a.ts": "fine\n", "src/b.ts": "one\n// TODO\n", "empty/": "" };

  test.each([
    ["exists", "src/*.ts", "pass"],
    ["exists", "src", "pass"],
    ["exists", "*.md", "fail"],
    ["exists", "empty", "fail"],
    ["contains", "src/*.ts", "pass"],
    ["contains", "src/a.ts", "fail"],
    ["contains", "README.md", "fail"],
    ["absent", "src/a.ts", "pass"],
    ["absent", "src/**", "fail"],
    ["absent", "scr/**", "inconclusive"],
    ["absent", ["src/a.ts", "scr/**"], "inconclusive"],
    ["absent", ["src/**", "!src/b.ts", "!scr/**"], "pass"],
  ])("%s in %s is %s", async (kind, files, outcome) => {
    expect((await claim(scratch(FILES), kind, files)).outcome).toBe(outcome);
  });

  test.each([
    ["over the size limit", (path) => truncateSync(path("big.ts"), MAX_SEARCHED_BYTES + 1), "over the limit"],
    ["a broken link", (path) => symlinkSync("nowhere", path("link.ts")), "leads nowhere"],
    ["a pipe", (path) => spawnSync("mkfifo", [path("pipe.ts")]), "not a regular file"],
    ...(process.getuid?.() ? [["closed", (path) => chmodSync(path("closed"), 0), "permission"]] : []),
  ])("an absence is inconclusive if a file is %s", async (_, spoil, reason) => {
    const cwd = scratch({ "a.ts": "fine", "big.ts": "", "closed/": "" });
    spoil((name) => join(cwd, name));
    for (const kind of ["absent", "contains"])
      expect(await claim(cwd, kind, "**/*.ts")).toMatchObject({
        outcome: "inconclusive",
        reason: expect.stringContaining(reason),
      });
    expect((await claim(cwd, "absent", "**/*.ts", "fine")).outcome).toBe("fail");
    chmodSync(join(cwd, "closed"), 0o700);
  });

  test("a search that runs out of time is inconclusive", async () => {
    expect((await claim(scratch(FILES), "absent", "src/a.ts", "TODO", -1)).reason).toContain("timed out");
  });

  test.each([
    ["UTF-16", Buffer.from("\ufeffTODO", "utf16le"), "^TODO", "fail"],
    ["CRLF", "a\r\nTODO\r\n", "^TODO$", "fail"],
    ["Latin-1", Buffer.from("é TODO", "latin1"), "TODO", "fail"],
    ["Latin-1", Buffer.from("é", "latin1"), "é", "inconclusive"],
    ["a's", `${"a".repeat(50_000)}!`, "(a+)+$", "pass"],
  ])("absent, in a file of %s", async (_, content, pattern, outcome) => {
    expect((await claim(scratch({ f: content }), "absent", "f", pattern)).outcome).toBe(outcome);
  });

  test("the lines that match are those that match one at a time", () => {
    const line = fc.string({ unit: fc.constantFrom("a", "b", " "), maxLength: 4 });
    const source = fc.constantFrom("a", "^a", "b$", "^\\s*a", "^$", "a*", "ab|ba");
    fc.assert(
      fc.property(fc.array(line, { minLength: 1 }), source, (lines, pattern) => {
        const found = [...matchingLines(compilePattern(pattern), `${lines.join("\n")}\n`, String)];
        const expected = lines.flatMap((text, index) => (new RegExp(pattern).test(text) ? index + 1 : []));
        expect(found.map(({ line }) => line)).toEqual(expected);
      }),
    );
  });
});

test("what was searched is the gate's scope, in the outputs and in the receipt, and never our own files", async () => {
  const checks = [
    { id: "clean", absent: { files: ["**", "!*.yaml", "!ci.*"], pattern: "FIXME|verdict" } },
    { id: "dirty", absent: { files: "*.txt", pattern: "two" }, required: false },
  ];
  const cwd = project(checks, { "a.txt": "one\ntwo\n", ".evidence/old.txt": "FIXME", "out/x.verdict.json": "FIXME" });
  await evidence(["keygen", "-o", "ci"], { cwd });
  const { code } = await run(cwd, ["-o", "out", "--sign", "ci.key", "--report", "details=details.json"]);
  expect([code, has(cwd, "out/run.evidence")]).toEqual([0, true]);

  const digest = sha256(JSON.stringify([["a.txt", sha256("one\ntwo\n")]]));
  const [clean, dirty] = [jsonAt(cwd, "details.json")].flat()[0].gates;
  expect(clean.scope).toEqual({ of: "files", examined: 1, kept: 1, unchecked: [], digest });
  expect(dirty.offenders.listed).toMatchObject([{ file: "a.txt", line: 2, message: "two" }]);
  const { payload } = JSON.parse(textAt(cwd, "out/default.receipt.json")).dsseEnvelope;
  expect(Buffer.from(payload, "base64").toString()).toContain(digest);
});
