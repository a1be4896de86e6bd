import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { loadPackFacts, validate } from "@evidence/core/node";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support/cli";
import { packFiles, sha256 } from "../../../test/support/packs";
import { readPackFacts } from "../src/facts/read-facts";
import { withPack } from "../src/node/open";
import { ContainerError } from "../src/read/container/error";
import { CATALOG, edited, L1_PACK, RESULT, RUN, saved } from "./support/l1-pack";
import { entriesOf, rawZip } from "./support/raw-zip";

const CLEAN = rawZip(entriesOf(L1_PACK));
const renamed = (rename) => entriesOf(L1_PACK).map((entry) => ({ ...entry, name: rename(entry.name) }));
const withEntry = (entry) => rawZip([...entriesOf(L1_PACK), entry]);
const withResult = (lie) => rawZip(entriesOf(L1_PACK, { [RESULT]: lie }));
const isEditable = (path) => path.endsWith(".yaml") && path !== CATALOG;
const rewritten = (write) =>
  rawZip(
    entriesOf(L1_PACK).map(({ name, content }) => ({ name, content: isEditable(name) ? write(content) : content })),
  );
/** The second byte of this character is a backslash in ASCII. */
function inShiftJis(entry) {
  const name = Buffer.from(entry.name.replace("é", "\x95\x5c"), "latin1");
  const head = Buffer.from([0x75, 0x70, Buffer.byteLength(entry.name) + 5, 0, 1, 0, 0, 0, 0]);
  head.writeUInt32LE(crc32(name), 5);
  return { ...entry, name, field: Buffer.concat([head, Buffer.from(entry.name)]) };
}

const has = (program) => !spawnSync(program, ["-h"]).error;

const WRITE_ZIP =
  "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1], 'w', 8); [z.write(f) for f in sys.argv[2:]]; z.close()";

async function expectClean(path, warnings = []) {
  const { diagnostics } = await validate(path, { profile: "L1" });
  expect(diagnostics.map(({ code }) => code)).toEqual(warnings);
  const { sha256, validation, ...clean } = await readPackFacts(CLEAN);
  expect(await loadPackFacts(path)).toMatchObject(clean);
}

describe("reads as the clean pack does", () => {
  test.each([
    ["a UTF-8 byte order mark", rewritten((text) => `\ufeff${text}`)],
    ["UTF-16LE", rewritten((text) => Buffer.from(`\ufeff${text}`, "utf16le"))],
    ["UTF-16BE", rewritten((text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16())],
    ["CRLF", rewritten((text) => text.replaceAll("\n", "\r\n"))],
    ["backslashes", rawZip(renamed((name) => name.replaceAll("/", "\\")))],
    ["NFD names", rawZip(renamed((name) => name.normalize("NFD")))],
    ["./ prefixes", rawZip([{ name: "./" }, ...renamed((name) => `./${name}`)])],
    ["resource forks", withEntry({ name: "__MACOSX/tests/._café" })],
    ["a stored zip inside", withEntry({ name: "trace.zip", content: CLEAN, method: 0 })],
    ["a wrong CRC in a file that is not read", withEntry({ name: "video.mp4", crc: 1 })],
    ["a comment", rawZip(entriesOf(L1_PACK), { comment: "x".repeat(5000) })],
    ["padding", Buffer.concat([CLEAN, Buffer.alloc(9000)])],
    ["data before the zip", Buffer.concat([Buffer.from("#!/bin/sh\nexit\n"), CLEAN])],
    ["data before a ZIP64", Buffer.concat([Buffer.alloc(300), rawZip(entriesOf(L1_PACK), { zip64: true })])],
    ["another code page, with Unicode path fields", rawZip(entriesOf(L1_PACK).map(inShiftJis))],
    ["ZIP64", rawZip(entriesOf(L1_PACK), { zip64: true })],
    ["entries in another order", rawZip(entriesOf(L1_PACK).reverse())],
  ])("%s", (_, bytes) => expectClean(saved(bytes)));

  test("a wrapping folder, with a warning", async () => {
    const entries = [...renamed((name) => `p.evidence/${name}`), { name: "__MACOSX/._p" }, { name: ".DS_Store" }];
    await expectClean(saved(rawZip(entries)), ["container.wrapped"]);
  });

  test("a directory with NFD names", () =>
    expectClean(
      scratch(Object.fromEntries(Object.entries(L1_PACK).map(([path, text]) => [path.normalize("NFD"), text]))),
    ));

  for (const [program, command] of [
    ["zip", 'zip -qr "$0" .'],
    ["zip", 'zip -qr -fz "$0" .'],
    ["zip", 'zip -qr - . | cat > "$0"'],
    // Without the folders that hold something: Python 3.15 may write a folder's name in CP437, which is refused as not UTF-8.
    ["python3", `find . "(" -type f -o -empty ")" -exec python3 -c "${WRITE_ZIP}" "$0" {} +`],
  ]) {
    test.runIf(has(program))(command, async () => {
      const out = join(scratch(), "p.zip");
      execFileSync("sh", ["-c", command, out], { cwd: scratch(L1_PACK) });
      await expectClean(out);
    });
  }
});

const LONG = `${L1_PACK[RESULT]}# ${randomBytes(2 ** 17).toString("hex")}\n`;
const WITH_TRACE = withEntry({ name: "trace.zip", content: CLEAN, method: 0 });

describe("a fault is a diagnostic of validate, and is thrown by loadPackFacts", () => {
  // biome-ignore format: a table
  test.each([
    ["an empty file", Buffer.alloc(0), "corrupt", ".", "empty"],
    ["a text file", "evidence: 0.1", "corrupt", ".", "not a zip"],
    ["a cut zip", CLEAN.subarray(0, -30), "corrupt", ".", "cut short"],
    ["a zip cut after a stored zip", WITH_TRACE.subarray(0, WITH_TRACE.indexOf(CLEAN) + CLEAN.length), "corrupt", ".", "cut"],
    ["a wrong count", rawZip(entriesOf(L1_PACK), { count: 2 }), "corrupt", ".", "says that it has 2"],
    ["entries that share bytes", withEntry({ name: "twin", start: 0 }), "corrupt", ".", "overlap"],
    ["data that is not deflated", withResult({ data: Buffer.from([7, 7, 7]) }), "corrupt", RESULT, "compressed data"],
    ["data after the end", withResult({ data: Buffer.concat([deflateRawSync(L1_PACK[RESULT]), Buffer.alloc(2 ** 21)]) }), "corrupt", RESULT, "past its end"],
    ["a wrong CRC", withResult({ crc: 1 }), "crc_mismatch", RESULT, "CRC"],
    ["a wrong CRC in a long entry", withResult({ content: LONG, crc: 1 }), "crc_mismatch", RESULT, "CRC"],
    ["a wrong CRC in a definition", rawZip(entriesOf(L1_PACK, { "tests/café/test.md": { crc: 1 } })), "crc_mismatch", "tests/café/test.md", "CRC"],
    ["a size too small", withResult({ size: 10 }), "size_mismatch", RESULT, "longer"],
    ["a size too small in a long entry", withResult({ content: LONG, size: 10 }), "size_mismatch", RESULT, "longer"],
    ["a size too large", withResult({ size: 999 }), "size_mismatch", RESULT, "not 999"],
    ["a compressed size too large", withResult({ compressedSize: 9999 }), "size_mismatch", RESULT, "next entry"],
    ["one name twice", withEntry({ name: "./run.yaml" }), "duplicate_entry", RUN, "two entries"],
    ["one name in two forms", withEntry({ name: RESULT.normalize("NFD") }), "duplicate_entry", RESULT, "Unicode form"],
    ["a file that is a folder too", withEntry({ name: "run.yaml/x" }), "duplicate_entry", RUN, "two entries"],
    ["a name that climbs", withEntry({ name: "a\\..\\..\\x" }), "path_escape", "a/../../x", "inside"],
    ["an absolute name", withEntry({ name: "/x" }), "path_escape", "/x", "inside"],
    ["a drive letter", withEntry({ name: "C:\\x" }), "path_escape", "C:/x", "inside"],
    ["a link", withEntry({ name: "x", content: RUN, mode: 0o120777 }), "symlink", "x", "link"],
    ["a name in a code page", withEntry({ name: Buffer.from("caf\x82", "latin1") }), "unreadable", "caf\ufffd", "not valid UTF-8"],
    ["encryption", withResult({ flags: 1 }), "unreadable", RESULT, "encrypted"],
    ["bzip2", withResult({ method: 12 }), "unreadable", RESULT, "method 12"],
    ["a huge result", withResult({ size: 2 ** 31 }), "too_large", RESULT, "2048 MiB"],
    ["a deep path", withEntry({ name: "a/".repeat(200) }), "too_large", "a/".repeat(200), "128 parts"],
    ["too many entries", rawZip([], { zip64: true, count: 2 ** 40 }), "too_large", ".", "10000000"],
  ])("%s", async (_, bytes, kind, location, words) => {
    const [path, code] = [saved(bytes), `container.${kind}`];
    const diagnostics = [{ code, location, message: expect.stringContaining(words) }];
    expect(await validate(path)).toMatchObject({ valid: false, diagnostics });
    await expect(loadPackFacts(path)).rejects.toMatchObject({ code, message: expect.stringContaining(path) });
  });

  test.each([
    ["a link", "symlink", (dir) => symlinkSync(join(dir, "tests/café"), join(dir, "tests/twin"))],
    ["a pipe", "unreadable", (dir) => execFileSync("mkfifo", [join(dir, "pipe")])],
    ["a backslash", "path_escape", (dir) => execFileSync("touch", [join(dir, "a\\b")])],
  ])("%s in a directory", async (_, kind, spoil) => {
    const dir = scratch(L1_PACK);
    spoil(dir);
    expect((await validate(dir)).diagnostics).toMatchObject([{ code: `container.${kind}` }]);
  });
});

test("a changed byte is a container fault, or changes no result", async () => {
  const { tests, run } = await readPackFacts(CLEAN);
  const property = fc.asyncProperty(fc.nat(CLEAN.length - 1), fc.integer({ min: 1, max: 255 }), async (at, mask) => {
    const bytes = CLEAN.map((byte, index) => (index === at ? byte ^ mask : byte));
    const facts = await readPackFacts(bytes).catch((error) => void expect(error).toBeInstanceOf(ContainerError));
    if (facts?.validation.valid) expect(facts).toMatchObject({ tests, run });
  });
  await fc.assert(property, { numRuns: 1000 });
});

test("a large file is streamed whole from either form", async () => {
  const video = randomBytes(3 * 2 ** 20 + 1);
  const files = edited({ "video.mp4": video });
  const stored = rawZip(entriesOf(files, { "video.mp4": { method: 0 } }));
  for (const path of [scratch(files), saved(rawZip(entriesOf(files))), saved(stored)]) {
    expect(await withPack(path, (pack) => pack.sha256("video.mp4"))).toBe(sha256(video));
    expect(sha256(await withPack(path, (pack) => pack.read("video.mp4")))).toBe(sha256(video));
  }
});

test("an index of several chunks, whose count has wrapped round, is read whole", async () => {
  const logs = Array.from({ length: 66_000 }, (_, n) => ({ name: `logs/${n}`, method: 0 }));
  const path = saved(rawZip([...logs, ...entriesOf(packFiles())]));
  expect(await withPack(path, async ({ index }) => index.filesIn("logs").length)).toBe(66_000);
  expect((await loadPackFacts(path)).sha256).toBe(sha256(readFileSync(path)));
});
