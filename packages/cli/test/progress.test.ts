import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { withProgress } from "../src/progress";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv("TERM", "xterm");
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function drawn(isTTY, ms) {
  const written = [];
  const work = async (progress) => {
    progress("Writing", 0, 4);
    vi.advanceTimersByTime(ms);
    progress("Writing", 1, 4);
    progress("Writing", 2, 4);
    throw new Error("stopped");
  };
  await expect(withProgress(work, { isTTY, columns: 80, write: (text) => written.push(text) })).rejects.toThrow(
    "stopped",
  );
  return written;
}

test("long work on a terminal gets a bar, which is wiped however the work ends", async () => {
  expect(await drawn(true, 1000)).toEqual(["\r\x1b[K[######------------------]  25% Writing", "\r\x1b[K"]);
});

test("short work and pipes get none", async () => {
  expect(await drawn(true, 100)).toEqual([]);
  expect(await drawn(false, 1000)).toEqual([]);
});
