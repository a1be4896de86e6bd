import { expect, test } from "vitest";
import { endingOf } from "../src/process/execute";

test.each([
  [127, "could not start: the command was not found (exit code 127)"],
  [9009, "could not start: the command was not found (exit code 9009)"],
  [137, "was killed by SIGKILL"],
  [0xc0000005, "was killed (exit code 0xC0000005)"],
  [-1073741819, "was killed (exit code 0xC0000005)"],
  [0x80000003, "was killed (exit code 0x80000003)"],
])("%i is not the command's own exit code", (exitCode, description) => {
  const isMissing = description.includes("not found") || undefined;
  expect(endingOf(exitCode, null)).toEqual({ isOwn: false, isMissing, exitCode, description });
});

test.each([0, 1, 128, 160, 255, -1, 0xffffffff])("%i is", (exitCode) => {
  expect(endingOf(exitCode, null)).toEqual({ isOwn: true, exitCode, description: `exited with ${exitCode}` });
});
