import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { encodingOf } from "@evidence/core/decode";
import { UsageError } from "@evidence/core/errors";
import { own } from "@evidence/core/values";
import { MAX_KEY_BYTES } from "./limits";

export interface KeyText {
  text: string;
  /** What to call it in a message. */
  name: string;
}

/** A key's own text may be given by mistake where its path or variable belongs, and must not be shown. */
export const mayBeKey = (word: string): boolean => /\n|-----|PRIVATE KEY|[A-Za-z0-9+/]{40}/.test(word);

/** @param source the value of `flag`: a path, or `env:NAME`. */
export async function readKey(flag: string, source: string): Promise<KeyText> {
  const name = mayBeKey(source) ? `the value of ${flag}` : `${flag} ${source}`;
  const hint = `Give ${flag} a key file's path or env:NAME, never the key's own text.`;
  if (source.startsWith("env:")) {
    const text = own(process.env, source.slice("env:".length));
    if (text?.trim()) return { text, name };
    throw new UsageError(`${name} names a variable that is empty or not set`, `Pass the secret to this job. ${hint}`);
  }
  const bytes = await buffer(createReadStream(source, { end: MAX_KEY_BYTES })).catch(({ code }) => {
    throw new UsageError(`cannot read ${name}: ${code === "ENOENT" ? "there is no such file" : code}`, hint);
  });
  if (bytes.length > MAX_KEY_BYTES) throw new UsageError(`${name} is too large to be a key`, hint);
  return { text: new TextDecoder(encodingOf(bytes)).decode(bytes), name };
}
