// A comment on its way from the job that judged to one that may write. That job ran the change's code, so it is checked.
import { canonicalHash, fieldsOf, tryJson, UsageError } from "@evidence/core/internal";
import { type KeptComment, readWritten } from "@evidence/host";

const MARKER = /^<!-- evidence [0-9a-f]{16} -->$/;

/** A digest, since an id or a name could end the HTML comment. */
export const markerOf = (names: readonly string[]): string => `<!-- evidence ${canonicalHash(names).slice(-16)} -->`;

export function readCommentFile(path: string): KeptComment {
  const { marker, text, onlyEdit } = fieldsOf(tryJson(Buffer.from(readWritten(path, "the comment")).toString()));
  if (typeof marker === "string" && MARKER.test(marker) && typeof text === "string")
    return { marker, text, onlyEdit: onlyEdit === true };
  throw new UsageError(`${path} is not a comment of evidence`, "Give the file that --comment-file wrote.");
}
