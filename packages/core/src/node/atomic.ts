import { randomBytes } from "node:crypto";
import { type FileHandle, mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../base/errors";
import { refuseReservedName } from "./file-names";
import { naming } from "./fs-errors";
import { whileTemporary } from "./temporary";

/** How long a rename is tried again on Windows, where a virus scanner or an indexer holds new files open. */
const RENAME_PATIENCE_MS = 15_000;

/** A fresh name beside `path`, such as `a.evidence.tmp-<hex>`. */
export const siblingOf = (path: string, kind: "tmp" | "bak" | "late"): string =>
  `${path}.${kind}-${randomBytes(8).toString("hex")}`;

export async function renamePatiently(from: string, to: string): Promise<void> {
  for (let waited = 0, pause = 10; ; waited += pause, pause = Math.min(pause * 2, 1000)) {
    try {
      return await rename(from, to);
    } catch (error) {
      const isHeld = process.platform === "win32" && hasCode(error, "EPERM", "EACCES", "EBUSY");
      if (!isHeld || waited >= RENAME_PATIENCE_MS) throw error;
      await sleep(pause);
    }
  }
}

/** For cleaning up after a failure, which a second one must not hide. The next command sweeps what stays. */
export const removeQuietly = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true }).catch(() => {});

/** A file that is written beside its path, and appears there whole or not at all. */
export class StagedFile {
  private constructor(
    readonly path: string,
    readonly stagedAt: string,
    private readonly handle: FileHandle,
  ) {}

  static create(path: string, stagedAt = siblingOf(path, "tmp")): Promise<StagedFile> {
    return naming(`cannot write ${path}`, async () => {
      refuseReservedName(path);
      await mkdir(dirname(path), { recursive: true });
      return new StagedFile(path, stagedAt, await open(stagedAt, "wx"));
    });
  }

  append(content: string | Uint8Array): Promise<void> {
    return naming(`cannot write ${this.path}`, () => this.handle.writeFile(content));
  }

  /** Once this resolves, the content is on the disk. */
  close(): Promise<void> {
    return naming(`cannot write ${this.path}`, () => this.handle.sync().then(() => this.handle.close()));
  }

  /** After `close`. */
  publish(): Promise<void> {
    return naming(`cannot write ${this.path}`, () => renamePatiently(this.stagedAt, this.path));
  }

  async discard(): Promise<void> {
    await this.handle.close().catch(() => {});
    await removeQuietly(this.stagedAt);
  }
}

/** Gives `write` a staged file to fill and publish. If it fails, nothing is left. */
export async function withStagedFile(path: string, write: (file: StagedFile) => Promise<void>): Promise<void> {
  const stagedAt = siblingOf(path, "tmp");
  // From before the file is there, or a signal that comes just as it appears would leave it.
  await whileTemporary(stagedAt, async () => {
    const file = await StagedFile.create(path, stagedAt);
    await write(file).catch(async (error) => {
      await file.discard();
      throw error;
    });
  });
}

/** Creates or replaces `path`, and any missing folder above it. A reader sees the old content or the new. */
export const writeFileAtomic = (path: string, content: string | Uint8Array): Promise<void> =>
  withStagedFile(path, async (file) => {
    await file.append(content);
    await file.close();
    await file.publish();
  });

/** Writes a file that must not exist, and leaves none if that fails. Resolves to false if there is one. */
export function createFile(path: string, content: string, mode = 0o666): Promise<boolean> {
  return naming(`cannot write ${path}`, async () => {
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(path, content, { flag: "wx", mode });
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
      await removeQuietly(path);
      throw error;
    }
  });
}
