// What a change keeps of its files' text, so that the page can tell whether the work tree still has it.
import { createHash } from "node:crypto";
import type { Change } from "@evidence/core/internal";
import { type ChangeWithTexts, mayHoldSecret } from "@evidence/host";

export const digestOf = (text: string) => createHash("sha256").update(text).digest("hex");

/** A hash of a short secret could be guessed from, so its file has none. */
export function digestsOf({ change, versionsOf }: ChangeWithTexts): Change["digests"] {
  return change.files.flatMap((file) => {
    if (file.status === "deleted" || file.edits.length === 0 || mayHoldSecret(file.path)) return [];
    const text = versionsOf(file)?.after();
    return text === undefined ? [] : { path: file.path, sha256: digestOf(text) };
  });
}
