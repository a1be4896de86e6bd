import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { fileFault, messageOf, UsageError } from "@evidence/core/internal";
import { removeQuietly } from "@evidence/core/node/internal";

const NO_FOLDER = { ENOENT: "there is no such folder", ENOTDIR: "it is not a folder" };

/** A new folder, and the function that removes it. */
export function scratchFolder(): [path: string, remove: () => Promise<void>] {
  try {
    const path = mkdtempSync(resolve(tmpdir(), "evidence-"));
    return [path, () => removeQuietly(path)];
  } catch (error) {
    throw new UsageError(
      `no scratch folder can be made in ${tmpdir()}: ${fileFault(error, NO_FOLDER) ?? messageOf(error)}`,
      `Set ${process.platform === "win32" ? "TEMP" : "TMPDIR"} to a folder that you can write to.`,
    );
  }
}

/** Gives `work` a folder that lasts until it is done. */
export async function withScratch<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const [folder, remove] = scratchFolder();
  try {
    return await work(folder);
  } finally {
    await remove();
  }
}
