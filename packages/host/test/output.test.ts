import fc from "fast-check";
import { expect, test } from "vitest";
import { CommandLog, Echo, KEPT_HEAD_BYTES, KEPT_TAIL_BYTES, KeptOutput } from "../src";

test("kept output is the start and the end, however it arrives", () => {
  const source = Buffer.from(Uint32Array.from({ length: 600_000 }, (_, index) => index).buffer);
  fc.assert(
    fc.property(fc.array(fc.nat(600_000), { maxLength: 4 }), (sizes) => {
      const kept = new KeptOutput();
      let end = 0;
      for (const size of sizes) {
        kept.add(source.subarray(end, end + size));
        end += size;
      }
      const lost = end - KEPT_HEAD_BYTES - KEPT_TAIL_BYTES;
      const gap = Buffer.from(`\n[evidence: ${lost} bytes of output were left out here]\n`);
      const cut = [source.subarray(0, KEPT_HEAD_BYTES), gap, source.subarray(end - KEPT_TAIL_BYTES, end)];
      expect(kept.bytes().equals(lost > 0 ? Buffer.concat(cut) : source.subarray(0, end))).toBe(true);
    }),
  );
});

test("output is shown as whole lines of text, even if it arrives byte by byte", () => {
  const said = [];
  const echo = new Echo("unit", (text) => said.push(text));
  for (const byte of Buffer.from("\x1b[31mé\x1b[0m\r\n10%\r20%\nend")) echo.add(Buffer.of(byte), "stdout");
  echo.flush();
  expect(said).toEqual(["unit | é", "unit | 10%", "unit | 20%", "unit | end"]);
});

test("a secret is masked wherever the writes, a long line or the gap in a long log cut it", () => {
  const mask = (text) => text.replaceAll("hunter2hunter2", "***");
  const around = (offset) => fc.integer({ min: offset - 14, max: offset });
  const sizes = fc.tuple(
    fc.oneof(fc.nat(50), around(32_768), around(KEPT_HEAD_BYTES)),
    fc.oneof(fc.nat(50), around(KEPT_TAIL_BYTES)),
  );
  fc.assert(
    fc.property(sizes, fc.nat(14), ([before, after], cut) => {
      let said = "";
      const log = new CommandLog("a", (text) => (said += text), mask);
      const output = Buffer.from(`${".".repeat(before)}hunter2hunter2${".".repeat(after)}`);
      log.add(output.subarray(0, before + cut), "stdout");
      log.add(Buffer.from("!\n"), "stderr");
      log.add(output.subarray(before + cut), "stdout");
      expect(`${log.end()}${said}`).not.toMatch(/\.h|2\./);
    }),
    { numRuns: 60 },
  );
});

test("the lines that name an error are kept from the middle of a long log, masked", () => {
  const log = new CommandLog(
    "a",
    () => {},
    (text) => text.replaceAll("hunter2", "***"),
  );
  const noise = "compiling\n".repeat(100_000);
  const output = `${noise}ERROR login hunter2\nTypeError: é\n${noise}`;
  for (let at = 0; at < output.length; at += 50_001) log.add(Buffer.from(output.slice(at, at + 50_001)), "stdout");
  const kept = log.end().toString();
  const gaps = /\n\[evidence: (\d+) bytes of output were left out here\]\n/g;
  expect(kept).toMatch(/here\]\nERROR login \*\*\*\nTypeError: é\n\[evidence/);
  const lost = [...kept.matchAll(gaps)].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
  expect(kept.replace(gaps, "").length + lost).toBe(output.replace("hunter2", "***").length);
});
