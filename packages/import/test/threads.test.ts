import { join } from "node:path";
import { maskerFor } from "@evidence/host";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PASSWORD, SECRET_ENV } from "../../../test/support/secrets";
import { KEPT_OF_EACH_KIND_CHARACTERS } from "../src/limits";
import { readFile } from "../src/read-file";
import { Room } from "../src/tests/room";
import { bytesOf, readNextBatch, readsOf, restored } from "../src/threads/batches";
import { addTests, changesOf } from "../src/threads/changes";
import { SAMPLES } from "./samples";
import { imported, junit, outcomes, project, refusal } from "./support";

const FAILING = junit(`<testcase name="a"><failure>at ${PASSWORD}</failure><system-out>hello</system-out></testcase>`);

function fileOf(path, content) {
  const cwd = project({ [path]: content });
  const options = { cwd, keepsOutput: true, mask: maskerFor(SECRET_ENV), room: new Room() };
  return { file: { path, absolute: join(cwd, path), isNamed: true }, options };
}

/** As it arrives from another thread. */
async function readElsewhere({ file, options }) {
  const { reads } = await readNextBatch({ batches: [[file]], taken: new Int32Array(1) }, options);
  return readsOf(bytesOf(reads))[0];
}

test.each([...Object.entries(SAMPLES), ["failing.xml", FAILING]])(
  "%s is the same from another thread",
  async (path, text) => {
    const { file, options } = fileOf(path, text);
    const here = await readFile(file, options);
    expect(here.format).toBeDefined();
    expect(restored(await readElsewhere({ file, options }), options)).toStrictEqual(here);
  },
);

test("tests come back whole from their changes, whatever keys each has", () => {
  const value = fc.constantFrom(undefined, 0, 1, "a", ["tag"]);
  const one = fc.record({ id: value, status: value, identity: value }, { requiredKeys: ["id"], noNullPrototype: true });
  fc.assert(
    fc.property(fc.array(one), (tests) => {
      const back = [];
      addTests(structuredClone(changesOf(tests)), back);
      expect(back).toStrictEqual(tests);
    }),
  );
});

test("a reading uses the run's room, and is not taken if that would have cut its texts", async () => {
  const { file, options } = fileOf("failing.xml", FAILING);
  const reading = await readElsewhere({ file, options });
  options.room.takeAll({ stacks: KEPT_OF_EACH_KIND_CHARACTERS - 1 - "at ***".length });
  expect(restored(reading, options)).toBeDefined();
  expect(restored(reading, options)).toBeUndefined();
});

// The sources have no file for a thread to start from.
test("where no thread can start, the main one reads everything", async () => {
  const files = { "a.xml": FAILING, "b.xml": junit('<testcase name="b"/>') };
  expect(outcomes(await imported(files, { env: { EVIDENCE_THREADS: "3" } }))).toEqual(["a: failed", "b: passed"]);
});

test.each(["0", "two", "100"])("EVIDENCE_THREADS cannot be %s", async (EVIDENCE_THREADS) => {
  expect(await refusal({ "a.xml": FAILING }, { env: { EVIDENCE_THREADS } })).toContain("must be from 1 to 99");
});
