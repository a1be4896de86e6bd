// Keeps a second run out of a folder. decisions/processes.md says why this is not a library.
import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, UsageError } from "@evidence/core/internal";

/** The name says who the owner is, so a lock is never seen half written. */
const LOCK_NAME = /^run-(\d+)-[0-9a-f]{8}@(.*)\.lock$/;

export const isLockName = (name: string): boolean => LOCK_NAME.test(name);

/** The owner touches its lock, since a process on another machine cannot be asked after, and ids are used again. */
const TOUCH_MS = 5000;
const STALE_MS = 120_000;
const ATTEMPTS = 3;

const thisHost = () => hostname().replace(/[^\w.-]/g, "_");

/** The names of the locks that this process holds. */
const held = new Set<string>();

/** Resolves to the function that lets go. Each run writes a file of its own and then looks for others, so no two win. */
export async function lockFolder(folder: string): Promise<() => void> {
  const name = `run-${process.pid}-${randomBytes(4).toString("hex")}@${thisHost()}.lock`;
  const path = join(folder, name);
  for (let attempt = 1; ; attempt++) {
    writeFileSync(path, "");
    const other = livingLocks(folder, name)[0];
    if (!other) break;
    rmSync(path);
    if (attempt === ATTEMPTS) throw inUse(folder, other);
    // Two that start together see each other, and both step back.
    await sleep(Math.random() * 40);
  }
  held.add(name);
  const timer = setInterval(() => touch(path), TOUCH_MS).unref();
  return () => {
    clearInterval(timer);
    held.delete(name);
    rmSync(path, { force: true });
  };
}

/** Removes the dead ones. */
function livingLocks(folder: string, own: string): string[] {
  const others = readdirSync(folder).filter((name) => isLockName(name) && name !== own);
  const living = others.filter((name) => isLiving(folder, name));
  for (const name of others) if (!living.includes(name)) rmSync(join(folder, name), { force: true });
  return living;
}

function isLiving(folder: string, name: string): boolean {
  const [, pid, host] = LOCK_NAME.exec(name) ?? [];
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touched > STALE_MS) return false;
  if (host !== thisHost()) return true;
  // In a container, each run may well get the same id.
  return Number(pid) === process.pid ? held.has(name) : isRunning(Number(pid));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A check has cleaned the folder.
  }
}

function inUse(folder: string, other: string): UsageError {
  const [, pid, host] = LOCK_NAME.exec(other) ?? [];
  return new UsageError(
    `another evidence run is using ${folder}: process ${pid} on ${host}`,
    `Wait for it, or give this one a folder of its own with -o. If it is gone, delete ${join(folder, other)}.`,
  );
}
