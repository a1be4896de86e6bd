import { statSync } from "node:fs";
import type { Container } from "../container/container";
import { WHOLE_PACK } from "../container/error";
import { openZip } from "../container/zip";
import { UsageError } from "../errors";
import { NATIVE_CHECKSUMS } from "./checksums";
import { openDirectory } from "./directory";
import { openFile } from "./file-source";
import { attempt } from "./io";

const WHAT_TO_NAME = "Name a pack: a directory with a run.yaml, or its sealed zip.";

/** Opens a live or sealed pack; the caller closes it. If nothing is there, the error is not a `ContainerError`. */
export async function openPack(path: string): Promise<Container> {
  const stats = attempt(path, WHOLE_PACK, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) throw new UsageError(`${path}: there is no such file or directory`, WHAT_TO_NAME);
  if (stats.isDirectory()) return openDirectory(path);
  if (!stats.isFile()) throw new UsageError(`${path}: it is not a file or a directory`, WHAT_TO_NAME);
  return openZip(openFile(path, path), path, NATIVE_CHECKSUMS);
}

export async function withPack<T>(path: string, use: (container: Container) => Promise<T>): Promise<T> {
  const container = await openPack(path);
  try {
    return await use(container);
  } finally {
    await container.close();
  }
}
