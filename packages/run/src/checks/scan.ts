import { plural, quotedList, shortId } from "@evidence/core/internal";
import { findPersonalData, findSecrets, selector } from "@evidence/host";
import { RE2JS } from "re2js";
import type { CheckKind, Outcome } from "../check";
import { lintGlobs } from "../lint";
import { addedText } from "../search/added-lines";
import { type EarlierVersions, earlierVersions } from "../search/earlier-versions";
import { type Finder, type Hit, notCovered, notSearched, searchFiles } from "../search/files";
import { ProjectFiles } from "../search/project-files";

const SHALLOW: Outcome = {
  outcome: "inconclusive",
  reason: "this shallow clone lacks some of the commits since the base. Run `git fetch --unshallow` first",
};

/** Passes if what the change and its commits add, or the whole of `files`, holds no secret or no personal data. */
export const scan: CheckKind = {
  name: "scan",
  keys: { files: lintGlobs, allow: lintGlobs },
  load: ({ scan: wanted = [], files, allow = [] }) => ({
    async run({ timeout }, context) {
      const globs = [files ?? []].flat();
      const change = files ? undefined : await context.change();
      const base = change?.base ?? undefined;
      const project = new ProjectFiles(context);
      const earlier = base ? earlierVersions(context.bases(), project) : undefined;
      const all = change ? [...addedText(change, project), ...(earlier?.targets ?? [])] : project.match(globs);
      const isAllowed = selector([allow].flat());
      const targets = all.filter(({ path }) => !isAllowed(path));
      const search = await searchFiles(targets, finder([wanted].flat(), [allow].flat(), earlier), timeout, context);
      if (search.match_count > 0) {
        const place = change ? "the change" : quotedList(globs);
        const reason = `it found ${plural(search.match_count, "match", "matches")} in ${place}`;
        return { outcome: "fail", reason, search, base };
      }
      const gap = earlier?.isWhole === false ? SHALLOW : notCovered(globs, targets.length > 0, project);
      return { outcome: "pass", search, base, ...(notSearched(search) ?? gap) };
    },
  }),
};

function finder(wanted: readonly string[], allow: readonly string[], earlier?: EarlierVersions): Finder {
  // `.*` is a glob for hidden files, and as a pattern would allow everything.
  const patterns = allow.flatMap(asPattern).filter((pattern) => !pattern.matches(""));
  const isAllowed = (value: string) => allow.includes(value) || patterns.some((pattern) => pattern.matches(value));
  const findAll = (text: string, path: string) =>
    [
      ...(wanted.includes("secrets") ? findSecrets(text, path) : []),
      ...(wanted.includes("pii") ? findPersonalData(text) : []),
    ].map((found) => ({ ...found, value: text.slice(found.start, found.end) }));
  // Each of these is in the base, or has been reported, so no commit is blamed for it.
  const known = new Set<string>();
  return {
    needsEncoding: false,
    *find(text, file): Iterable<Hit> {
      const { path, commit } = file;
      const found = findAll(text, path).sort((a, b) => a.start - b.start);
      if (found.some(({ value }) => !known.has(value)))
        for (const before of earlier?.textsBefore(file) ?? [])
          for (const { value } of findAll(before.replace(/\r\n?/g, "\n"), path)) known.add(value);
      let [line, counted, reported] = [1, 0, 0];
      for (const { kind, start, end, value } of found) {
        const isOld = commit !== undefined && known.has(value);
        known.add(value);
        // Two rules may know one secret.
        if (end <= reported || isOld || isAllowed(value)) continue;
        line += breaksIn(text.slice(counted, start));
        [counted, reported] = [start, end];
        yield { line, lastLine: line + breaksIn(value), text: commit ? inCommit(kind, commit) : kind };
      }
    },
  };
}

const inCommit = (kind: string, commit: string) =>
  `${kind}, still in commit ${shortId(commit)}: revoke it, and rewrite the branch without it (\`git rebase -i\`)`;

const breaksIn = (text: string) => text.split("\n").length - 1;

function asPattern(entry: string): RE2JS | [] {
  try {
    return RE2JS.compile(entry, RE2JS.DOTALL);
  } catch {
    // A glob such as `test/**` is no pattern.
    return [];
  }
}
