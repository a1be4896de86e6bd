// Adds to a change what its source says, while that is at hand.

import { hash } from "node:crypto";
import { type Change, type ContextInput, once, SYNTAX_PARTS } from "@evidence/core/internal";
import { type ChangeWithTexts, markedApart, mayHoldSecret, pathFrom, type Repository, textAt } from "@evidence/host";

/** Only the parts that are among the `needs` are parsed for; by default, all. */
export async function withSyntax(
  { change, versionsOf }: ChangeWithTexts,
  project: Repository,
  needs?: ReadonlySet<ContextInput>,
): Promise<Change> {
  const { syntaxOf } = await import("@evidence/source");
  const { cwd } = project;
  const files = {
    versionsOf,
    paths: once(() => (project.top() === undefined ? [] : project.files()).map((path) => pathFrom(cwd, path)).sort()),
    read: (path: string) => textAt(cwd, path),
    marked: (paths: readonly string[]) => markedApart(project, change, paths),
  };
  const parts = new Set(SYNTAX_PARTS.filter((part) => needs?.has(part) ?? true));
  return { ...change, digests: digestsOf({ change, versionsOf }), syntax: await syntaxOf(change, files, parts) };
}

export const digestOf = (text: string) => hash("sha256", text);

/** By these the page tells whether the work tree still has the text. A short secret could be guessed from one. */
function digestsOf({ change, versionsOf }: ChangeWithTexts): Change["digests"] {
  return change.files.flatMap((file) => {
    if (file.status === "deleted" || file.edits.length === 0 || mayHoldSecret(file.path)) return [];
    const text = versionsOf(file)?.after();
    return text === undefined ? [] : { path: file.path, sha256: digestOf(text) };
  });
}
