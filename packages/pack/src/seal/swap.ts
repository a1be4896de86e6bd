import { lstatSync, readdirSync, type Stats } from "node:fs";
import { open, rmdir, unlink } from "node:fs/promises";
import { dirname } from "node:path";
import { groupedBy, hasCode, messageOf, UsageError } from "@evidence/core/internal";
import { renamePatiently, type StagedFile, siblingOf } from "@evidence/core/node/internal";
import { putBack, retire } from "../recover";

export interface FileState {
  isDirectory: boolean;
  size: number;
  /** Differs once the file has been written to or replaced. */
  stamp: string;
}

/** Everything in a live pack, by its name on disk from the root. A directory comes before what it holds. */
export type Snapshot = ReadonlyMap<string, FileState>;

// No ctime: deleting one hard link changes it for the others.
const stampOf = (stats: Stats) => `${stats.ino} ${stats.size} ${stats.mtimeMs}`;

const DIRECTORY: FileState = { isDirectory: true, size: 0, stamp: "" };

/** @param pack is for messages. */
export function snapshotOf(root: string, pack = root): Snapshot {
  const found = new Map<string, FileState>();
  const visit = (folder: string) => {
    for (const child of readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
      const path = folder + child.name;
      if (child.isDirectory()) {
        found.set(path, DIRECTORY);
        visit(`${path}/`);
        continue;
      }
      const stats = lstatSync(`${root}/${path}`);
      if (!stats.isFile()) {
        const what = stats.isSymbolicLink() ? "a symbolic link" : "not a regular file";
        throw new UsageError(`${pack}: \`${path}\` is ${what}`, "Delete it, or put a copy of the file in its place.");
      }
      found.set(path, { isDirectory: false, size: stats.size, stamp: stampOf(stats) });
    }
  };
  visit("");
  return found;
}

/** The first difference, in words. */
function changeBetween(before: Snapshot, after: Snapshot): string | undefined {
  for (const [path, { stamp }] of after) {
    if (before.get(path)?.stamp !== stamp) return `\`${path}\` ${before.has(path) ? "changed" : "appeared"}`;
  }
  for (const path of before.keys()) if (!after.has(path)) return `\`${path}\` disappeared`;
  return undefined;
}

/** Deleting waits for the disk, so several are under way at once. */
const REMOVALS_AT_ONCE = 256;

/** Deletes what is in the snapshot and is unchanged, and nothing else. Returns whether `root` is gone. */
async function removeUnchanged(root: string, snapshot: Snapshot): Promise<boolean> {
  async function remove([path, { isDirectory, stamp }]: [string, FileState]): Promise<void> {
    const at = `${root}/${path}`;
    if (isDirectory) await removeIfEmpty(at);
    else if (stampOf(lstatSync(at)) === stamp) await unlink(at);
  }
  // A folder comes before what it holds, so the levels do too.
  for (const level of [...groupedBy(snapshot, ([path]) => path.split("/").length)].reverse()) {
    for (let at = 0; at < level.length; at += REMOVALS_AT_ONCE) {
      const outcomes = await Promise.allSettled(level.slice(at, at + REMOVALS_AT_ONCE).map(remove));
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    }
  }
  return removeIfEmpty(root);
}

async function removeIfEmpty(directory: string): Promise<boolean> {
  try {
    await rmdir(directory);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOTEMPTY", "EEXIST")) return false;
    throw error;
  }
}

/**
 * Puts the sealed file where the live directory is. No system can do that in one step, so the directory is first moved
 * aside, whole, under a name that recovery knows. It is checked there, out of the reach of writers.
 */
export async function swap(sealed: StagedFile, contents: Snapshot, warn: (text: string) => void): Promise<void> {
  const { path } = sealed;
  const backup = siblingOf(path, "bak");
  await renamePatiently(path, backup);
  try {
    const change = changeBetween(contents, snapshotOf(backup, path));
    if (change)
      throw new UsageError(`${path}: ${change} during sealing`, "Wait for the producer to end, then seal again.");
    await sealed.publish();
  } catch (error) {
    const late = await putBack(backup, path);
    if (late) warn(lateFiles(path, late));
    throw error;
  }

  try {
    await syncDirectory(dirname(path));
    const retired = await retire(backup, path);
    if (await removeUnchanged(retired, contents)) return;
    const late = siblingOf(path, "late");
    await renamePatiently(retired, late);
    warn(lateFiles(path, late));
  } catch (error) {
    warn(`${path} is sealed, but its directory is still beside it and can be deleted: ${messageOf(error)}`);
  }
}

const lateFiles = (pack: string, folder: string) =>
  `files written to ${pack} while it was swapped are kept in ${folder}`;

/** So that a power cut cannot undo the rename and keep the deletions. Windows and some mounts cannot do it. */
async function syncDirectory(path: string): Promise<void> {
  try {
    const handle = await open(path, "r");
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    if (!hasCode(error, "EISDIR", "EPERM", "EINVAL", "ENOTSUP")) throw error;
  }
}
