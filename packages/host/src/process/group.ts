// Ends a command and all that it has started.
import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** Between SIGTERM and SIGKILL. */
const GRACE_MS = 2000;

export const HAS_GROUPS = process.platform !== "win32";

const POLL_MS = 20;

/** Whether the group still had a process to take the signal. */
function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

export function killGroup(leader: number): void {
  if (HAS_GROUPS) signalGroup(leader, "SIGKILL");
  else spawnSync("taskkill", ["/pid", String(leader), "/t", "/f"], { windowsHide: true });
}

/** Asks every process of the group to end, and kills those that do not. The leader may be long gone. */
export async function endGroup(leader: number): Promise<void> {
  if (HAS_GROUPS && signalGroup(leader, "SIGTERM") && !(await emptiesWithin(leader, GRACE_MS))) {
    killGroup(leader);
    await emptiesWithin(leader, 10 * POLL_MS);
  }
}

async function emptiesWithin(leader: number, ms: number): Promise<boolean> {
  const deadline = performance.now() + ms;
  while (signalGroup(leader, 0)) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
