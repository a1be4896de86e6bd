import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { refuseUnknownOptions, type Totals, UsageError } from "@evidence/core/internal";
import { isUrl, naming, openDirectory, printableLocation } from "@evidence/core/node/internal";
import { entriesOf } from "../copy";
import { withoutTrailingSlash } from "../names";
import { type Observer, withDefaults } from "../observer";
import { recoverAt, withoutBackupSuffix } from "../recover";
import { remembering } from "../remembering";
import { millisOf, timeText } from "../time";
import { writeSealed } from "../zip/writer";
import { derive } from "./derive";
import { snapshotOf, swap } from "./swap";

const WHAT_TO_NAME = "Name a live pack: a directory with a run.yaml.";

export interface FinalizeOptions extends Observer {
  /** By default now. The same directory and end time give the same bytes. */
  endedAt?: string | Date;
}

export interface Sealed {
  totals: Totals;
  sealedPath: string;
}

/** Replaces the live pack `dir` with its sealed file. Whatever goes wrong, one of the two is there, whole. */
export function finalize(dir: string, options: FinalizeOptions = {}): Promise<Sealed> {
  const observer = withDefaults(options);
  return naming(`cannot seal ${dir}`, async () => {
    refuseUnknownOptions(options, ["endedAt", "onProgress", "onWarning"]);
    const ended = timeText(options.endedAt);
    const sealedPath = packPathOf(dir);
    const root = await findLivePack(sealedPath);
    const contents = snapshotOf(root, sealedPath);
    const container = remembering(openDirectory(root, contents));
    const { totals, files } = await derive(container, sealedPath, ended, observer);
    await writeSealed(root, entriesOf(container, contents.keys(), observer, files), {
      time: millisOf(ended),
      publish: (sealed) => swap(sealed, contents, observer.onWarning),
    });
    return { totals, sealedPath };
  });
}

function packPathOf(dir: string): string {
  if (isUrl(dir)) return dir;
  return /^\.{1,2}$/.test(basename(dir)) ? withoutBackupSuffix(resolve(dir)) : withoutTrailingSlash(dir);
}

/** The real path of the live pack at `path`, once any interrupted seal of it is undone. */
export async function findLivePack(path: string): Promise<string> {
  if (isUrl(path)) throw new UsageError(`${printableLocation(path)} is a URL`, WHAT_TO_NAME);
  if (path === "") throw new UsageError("the pack's path is empty", WHAT_TO_NAME);
  const root = existsSync(path) ? realpathSync(path) : resolve(path);
  await recoverAt(root);
  const stats = statSync(root, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path}: there is no such directory`, WHAT_TO_NAME);
  if (!stats.isDirectory())
    throw new UsageError(`${path} is a file: it is sealed already, or is not a pack`, WHAT_TO_NAME);
  if (!statSync(join(root, "run.yaml"), { throwIfNoEntry: false }))
    throw new UsageError(`${path} has no run.yaml`, WHAT_TO_NAME);
  return root;
}
