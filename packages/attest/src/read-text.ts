import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { encodingOf } from "@evidence/core/decode";
import { UsageError } from "@evidence/core/errors";
import { own } from "@evidence/core/values";
import { MAX_RECORD_BYTES } from "./limits";

const REASONS = { ENOENT: "there is no such file", EISDIR: "it is a directory", EACCES: "permission is denied" };

/** A key's own text may be given by mistake where a path or a name belongs, and must not be shown. */
export const mayBeKey = (word: string): boolean => /\n|-----|PRIVATE KEY|[A-Za-z0-9+/]{40}/.test(word);

/** Reads a file or a pipe. An error calls it `name`: the system's own would quote the path, which may be a key. */
export async function readText(path: string, limit: number, name: string, hint: string): Promise<string> {
  const refusal = (reason: string) => new UsageError(`cannot read ${name}: ${reason}`, hint);
  const read = async () => (statSync(path).size > limit ? undefined : buffer(createReadStream(path, { end: limit })));
  const bytes = await read().catch(({ code }) => {
    throw refusal(own(REASONS, code) ?? code);
  });
  if (!bytes || bytes.length > limit) throw refusal(`it is larger than ${limit} bytes`);
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** Undefined if it is not JSON. The parser's message is dropped, as it quotes the text. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads a verdict, trace or receipt. */
export const readRecord = (path: string): Promise<string> =>
  readText(path, MAX_RECORD_BYTES, mayBeKey(path.replaceAll("/", " ")) ? "the file" : path, "Check the path.");
