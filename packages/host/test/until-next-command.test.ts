import { expect, test } from "vitest";
import { execute, untilNextCommand } from "../src/process/execute";

test("what was read is kept only while no command runs", async () => {
  let reads = 0;
  const read = untilNextCommand(() => ++reads);
  const before = [read(), read()];
  const running = execute("true", {
    cwd: ".",
    env: process.env,
    timeout: { ms: 60_000, text: "1m" },
    signal: new AbortController().signal,
    onOutput() {},
  });
  const during = [read(), read()];
  await running;
  expect([before, during, [read(), read()]]).toEqual([
    [1, 1],
    [2, 3],
    [4, 4],
  ]);
});
