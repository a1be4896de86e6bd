import { lstatSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { UsageError } from "@evidence/core/errors";
import { removeQuietly, renamePatiently, siblingOf } from "./atomic";
import { DirectoryWriter } from "./directory";
import type { Entries } from "./entry";
import { naming } from "./fs-errors";

export function refuseExisting(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  throw new UsageError(`${path} exists already`, "Choose another path for the new pack, or delete that one.");
}

/** Creates the live pack at `path`, whole or not at all. */
export async function writeLive(path: string, entries: Entries): Promise<void> {
  const stagedAt = siblingOf(path, "tmp");
  try {
    await naming(`cannot write ${path}`, async () => {
      await mkdir(stagedAt, { recursive: true });
      const writer = new DirectoryWriter(stagedAt, path);
      for await (const entry of entries) await writer.add(entry);
      refuseExisting(path);
      await renamePatiently(stagedAt, path);
    });
  } catch (error) {
    await removeQuietly(stagedAt);
    throw error;
  }
}
