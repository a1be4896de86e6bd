import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { decodeLossy, fileFault, mayBeKey, UsageError } from "@evidence/core/internal";
import { MAX_RECORD_BYTES } from "./limits";

/** Reads a file or a pipe. An error calls it `name`: the system's own would quote the path, which may be a key. */
export async function readText(path: string, limit: number, name: string, hint: string): Promise<string> {
  const refusal = (reason: string) => new UsageError(`cannot read ${name}: ${reason}`, hint);
  const read = async () => (statSync(path).size > limit ? undefined : buffer(createReadStream(path, { end: limit })));
  const bytes = await read().catch((error) => {
    throw refusal(fileFault(error) ?? error.code);
  });
  if (!bytes || bytes.length > limit) throw refusal(`it is larger than ${limit} bytes`);
  return decodeLossy(bytes);
}

/** Reads a verdict, trace or receipt. */
export const readRecord = (path: string): Promise<string> =>
  readText(path, MAX_RECORD_BYTES, mayBeKey(path.replaceAll("/", " ")) ? "the file" : path, "Check the path.");
