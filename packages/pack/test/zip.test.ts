import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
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

test.each(
  [["../a"], ["/a"], ["a//b"], ["c:a"], ["x".repeat(256)], ["a", "a"], ["a", "a/b"], ["A/b", "a/c"]].map((paths) => [
    paths,
  ]),
)("the paths %j are refused, and nothing is left", async (paths) => {
  const dir = scratch();
  const entries = paths.map((path) => ({ path, content: "" }));
  await expect(writeSealed(join(dir, "a.evidence"), entries, { time: 0 })).rejects.toMatchObject({
    name: "UsageError",
  });
  expect(readdirSync(dir)).toEqual([]);
});
