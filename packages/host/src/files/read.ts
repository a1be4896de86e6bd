import { createReadStream, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileFault, messageOf, sha256Of, UsageError } from "@evidence/core/internal";
import { NATIVE_CHECKSUMS, readAtMost } from "@evidence/core/node/internal";
import { isFile } from "./paths";

function readSmall(path: string): Uint8Array {
  try {
    return readAtMost(path);
  } catch (error) {
    throw new Error(fileFault(error) ?? messageOf(error));
  }
}

/** Reads a file that a person wrote. `what` is "the policy", for example. */
export function readWritten(path: string, what: string): Uint8Array {
  try {
    return readSmall(path);
  } catch (error) {
    throw new UsageError(`cannot read ${what} ${path}: ${messageOf(error)}`, "Check the path.");
  }
}

export const readSchema = (path: string, policyPath: string): Uint8Array =>
  readSmall(resolve(dirname(policyPath), path));

/** Empty if there is no such file. */
export const textOf = (file: string): string => (isFile(file) ? readFileSync(file, "utf8") : "");

/** No text format parses this, so a file that cannot be read is never taken for an empty one. */
const UNREADABLE = Uint8Array.of(0xff);

/** For comparing: a folder, a pipe or a file that cannot be read gives bytes that do not parse. */
export function contentOf(path: string): Uint8Array {
  try {
    return isFile(path) ? readFileSync(path) : UNREADABLE;
  } catch {
    return UNREADABLE;
  }
}

export const sha256OfFile = (path: string): Promise<string> =>
  sha256Of(createReadStream(path, { highWaterMark: 2 ** 20 }), NATIVE_CHECKSUMS);
