import { accessSync, constants, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { UsageError } from "@evidence/core/errors";
import { byCodeUnit } from "@evidence/core/values";
import type { Entry } from "@evidence/pack/entry";
import { named } from "@evidence/pack/fs-errors";
import { Names } from "@evidence/pack/names";

/** Checked now, so that judging refuses what writing the pack would. */
export function attachmentEntries(paths: readonly string[], cwd: string): Entry[] {
  const names = new Names("--attach");
  const files = new Map(paths.map((path) => [resolve(cwd, path), path]));
  const entries = [...files].map(([file, given]) => {
    try {
      accessSync(file, constants.R_OK);
    } catch (error) {
      throw named(`cannot attach ${given}`, error);
    }
    if (!statSync(file).isFile())
      throw new UsageError(`cannot attach ${given}: it is not a file`, "Give --attach once for each file.");
    const path = `attachments/${basename(file)}`;
    names.claim(path, "file");
    return { path, content: { file } };
  });
  return entries.sort((a, b) => byCodeUnit(a.path, b.path));
}
