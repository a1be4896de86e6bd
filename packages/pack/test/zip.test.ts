import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Zip, ZipPassThrough } from "fflate";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/cli";
import { sha256 } from "../../../test/support/packs";
import { BLOCK_BYTES } from "../src/limits";
import { writeSealed } from "../src/zip/writer";
import { contentsOf } from "./support/packs";

const text = (size) => Buffer.alloc(size, "a line of a log, 0123456789\n");

test.each([0, 511, 512, BLOCK_BYTES, 2 * BLOCK_BYTES + 7])(
  "%d bytes seal alike as bytes, a file or a stream",
  async (size) => {
    const bytes = text(size);
    const dir = scratch({ source: bytes });
    const chunks = Array.from({ length: Math.ceil(size / 70_001) }, (_, at) =>
      bytes.subarray(at * 70_001, (at + 1) * 70_001),
    );
    const hashes = new Set();
    for (const content of [bytes, { file: join(dir, "source") }, Readable.from(chunks)]) {
      await writeSealed(join(dir, "a.evidence"), [{ path: "a.log", content }], { time: 0 });
      hashes.add(sha256(readFileSync(join(dir, "a.evidence"))));
    }
    expect(hashes.size).toBe(1);
    expect(contentsOf(join(dir, "a.evidence"))["a.log"] === bytes.toString()).toBe(true);
  },
);

/** What fflate's own writer, which 0.1.0 and 0.2.0 used, makes of stored files and directories. */
function framedByFflate(entries, mtime) {
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const { path, content } of entries) {
    const attrs = content ? 0o100644 * 2 ** 16 : 0o40755 * 2 ** 16 + 0x10;
    const member = Object.assign(new ZipPassThrough(content ? path : `${path}/`), { attrs, os: 3, mtime });
    zip.add(member);
    member.push(content ?? new Uint8Array(), true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

test.each([
  [0, 0, [1980, 0, 1]],
  [3, "2026-12-31T23:59:59Z", [2026, 11, 31]],
  [40, "2044-02-29T00:00:00Z", [2044, 1, 29]],
  [65_536, "2300-06-01T00:00:00Z", [2099, 5, 1]],
])("%d entries at %s are framed as earlier releases framed them", async (count, time, date) => {
  const kinds = [
    (at) => ({ path: `caf\u00e9/${at}.PNG`, content: text(at === 0 ? BLOCK_BYTES + 1 : at % 40) }),
    (at) => ({ path: `empty/${at}` }),
    (at) => ({ path: `${at}.tgz`, content: text(at % 600) }),
  ];
  const entries = Array.from({ length: count }, (_, at) => kinds[at % kinds.length](at));
  const pack = join(scratch(), "a.evidence");
  await writeSealed(pack, entries, { time });
  expect(sha256(readFileSync(pack))).toBe(sha256(framedByFflate(entries, new Date(...date, 12))));
});

test.each(
  [
    ["../a"],
    ["/a"],
    ["a//b"],
    ["c:a"],
    ["x".repeat(256)],
    ["a", "a"],
    ["a", "a/b"],
    ["a/b", "a"],
    ["caf\u00e9", "cafe\u0301"],
    ["A/b", "a/c"],
  ].map((paths) => [paths]),
)("the paths %j are refused, and nothing is left", async (paths) => {
  const dir = scratch();
  const entries = paths.map((path) => ({ path, content: "" }));
  await expect(writeSealed(join(dir, "a.evidence"), entries, { time: 0 })).rejects.toMatchObject({
    name: "UsageError",
  });
  expect(readdirSync(dir)).toEqual([]);
});
