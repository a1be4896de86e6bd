import { statSync } from "node:fs";
import type { Container } from "../container/container";
import { WHOLE_PACK } from "../container/error";
import { openZip } from "../container/zip";
import { UsageError } from "../errors";
import { NATIVE_CHECKSUMS } from "./checksums";
import { openDirectory } from "./directory";
import { openFile } from "./file-source";
import { attempt } from "./io";
import { isUrl, printableLocation } from "./location";

const WHAT_TO_NAME = "Name a pack: a directory with a run.yaml, or its sealed zip, by path or http(s) URL.";

/** Opens a live pack, a sealed one or a URL; the caller closes it. If nothing is there, the error is not a `ContainerError`. */
export async function openPack(path: string): Promise<Container> {
  const name = printableLocation(path);
  if (isUrl(path)) return openZip(await (await import("./http/source")).openUrl(path), name, NATIVE_CHECKSUMS);
  const stats = attempt(name, WHOLE_PACK, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) throw new UsageError(`${name}: there is no such file or directory`, WHAT_TO_NAME);
  if (stats.isDirectory()) return openDirectory(path);
  if (!stats.isFile()) throw new UsageError(`${name}: it is not a file or a directory`, WHAT_TO_NAME);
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
