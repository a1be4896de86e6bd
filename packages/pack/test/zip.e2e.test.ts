import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, spawned } from "../../../test/support/cli";
import { BLOCK_BYTES } from "../src/limits";
import { writeSealed } from "../src/zip/writer";
import { ENDED } from "./support/packs";

const text = (size) => Buffer.alloc(size, "a line of a log, 0123456789\n");
const PYTHON_CHECK =
  "import sys,zipfile; z=zipfile.ZipFile(sys.argv[1]); print(z.testzip(), len(z.namelist()), ascii(z.namelist()[0]))";

test.for([
  ["unzip", 10],
  ["python3", 10],
  ["unzip", 66_000],
  ["python3", 66_000],
])("%s accepts a pack of %d entries", async ([tool, count], { skip }) => {
  skip(spawnSync(tool, ["--help"]).error !== undefined, `${tool} is not installed`);
  const pack = join(scratch(), "a.evidence");
  const entries = Array.from({ length: count - 4 }, (_, index) => ({
    path: `tests/${index}/result.yaml`,
    content: "a: 1",
  }));
  const others = [
    { path: "caf\u00e9.log", content: text(3 * BLOCK_BYTES) },
    { path: "video.mp4", content: text(BLOCK_BYTES + 1) },
    { path: "empty.txt", content: "" },
    { path: "coverage" },
  ];
  await writeSealed(pack, [...others, ...entries], { time: ENDED });
  const [args, says] =
    tool === "unzip" ? [["-tq"], "No errors detected"] : [["-c", PYTHON_CHECK], `None ${count} 'caf\\xe9.log'`];
  expect(await spawned(tool, [...args, pack])).toMatchObject({ code: 0, stdout: expect.stringContaining(says) });
});
