// One change edits a guarded file, and the other starts to read it, or a key that was changed in it.

import { posix } from "node:path";
import { unpaired } from "@evidence/core/internal";
import { type Clash, type Edited, type Footprint, firstDifference, lineAround, placeIn } from "./footprint";
import { leadsTo, lineAt, type SourceText } from "./source";

/** As in JSON, YAML, TOML, .env and code. */
const KEY = /(?:^[ \t]*(?:- |export |const |let |var )*|[{,][ \t]*)["']?([A-Za-z_][\w.-]*)["']?[ \t]*[:=]/gm;
const COMMENT = /(?<=^|\s)(#|\/\/).*/gm;

/** `max_retries`, `maxRetries` and `PORT` mean the key wherever they stand. `name` could be anything. */
const DISTINCTIVE = /[_.-]|.[A-Z]/;
const SETTINGS =
  /(?<![a-z])(?:conf|config|cfg|settings?|env|environ|getenv|CONFIG|SETTINGS)\b|(?:Config|Settings?|Env|Getenv)\b/;

/** What a key is looked up in, as in `config.db.` or `settings.get("`. */
const OWNER = /[\w$.?()[\]"'`]{0,100}[."'`]$/;

export function guardedReads(one: Footprint, other: Footprint, isGuarded: (path: string) => boolean): Clash[] {
  const edited = one.files.filter(({ path, oldPath }) => isGuarded(path) || isGuarded(oldPath));
  return edited.flatMap((guarded) => {
    // Every key of a new file is new, and most are words that any code has.
    const keys = guarded.before === undefined ? [] : changedKeys(guarded);
    const readers = other.files.filter(({ oldPath }) => oldPath !== guarded.oldPath);
    return readers.flatMap(({ old, now }): Clash[] => {
      const mention = mentionOf(guarded, now);
      const knowsFile = mentionOf(guarded, old) !== undefined;
      const stem = posix.parse(guarded.path).name;
      const read = keys.flatMap(({ name, line }): Clash[] => {
        const [before, after] = [readsOf(name, old, stem, knowsFile), readsOf(name, now, stem, knowsFile)];
        const [added] = after.length > before.length ? unpaired(after, before, (found) => found.name) : [];
        if (!added) return [];
        const change = { by: one, does: `changes the guarded key \`${name}\``, path: guarded.path, line };
        return [[change, { by: other, does: "starts to read it", ...placeIn(now, added.at) }]];
      });
      if (read.length > 0 || mention === undefined || knowsFile) return read;
      const edit = { by: one, does: "edits a guarded file", ...firstDifference(guarded) };
      return [[edit, { by: other, does: "starts to read it", ...placeIn(now, mention) }]];
    });
  });
}

/** Where the source imports the file, or has its path in a string. */
function mentionOf({ oldPath: path }: Edited, source: SourceText): number | undefined {
  const imported = source.imports.find((candidate) => leadsTo(candidate, source, path));
  if (imported || !source.text.includes(posix.basename(path))) return imported?.start;
  return [...source.text.matchAll(/[\w@./-]+/g)].find(({ 0: word, index }) => {
    const written = `/${word.replace(/^(\.{0,2}\/)+/, "")}`;
    return source.code[index] === " " && (`/${path}`.endsWith(written) || written.endsWith(`/${path}`));
  })?.index;
}

/** Those that are added, removed, or given another value. A key's value is taken to last until the next key. */
function changedKeys({ before = "", after = "" }: Edited): { name: string; line: number }[] {
  const entriesIn = (whole: string) => {
    const text = whole.replace(COMMENT, "");
    return [...text.matchAll(KEY)].map(({ 0: match, 1: name = "", index }, position, all) => {
      const value = text.slice(index + match.length, all[position + 1]?.index).replace(/[\s,;{}"']/g, "");
      return { name, entry: `${name}=${value}`, text, index };
    });
  };
  const [old, now] = [entriesIn(before), entriesIn(after)];
  const changed = [...unpaired(old, now, ({ entry }) => entry), ...unpaired(now, old, ({ entry }) => entry)];
  const lastOfEach = new Map(changed.map((entry) => [entry.name, entry]));
  return [...lastOfEach.values()].map(({ name, text, index }) => ({ name, line: lineAt(text, index) }));
}

/** Each has its line as its name. `stem` is the guarded file's name, without its ending. */
function readsOf(key: string, source: SourceText, stem: string, knowsFile: boolean): { name: string; at: number }[] {
  if (!source.text.includes(key)) return [];
  const pattern = new RegExp(`(?<![\\w$-])${key.replaceAll(".", "\\.")}(?![\\w$-])`, "g");
  return [...source.text.matchAll(pattern)].flatMap(({ index: at }) => {
    const [owner] = OWNER.exec(source.text.slice(Math.max(0, at - 100), at)) ?? [];
    const line = lineAround(source.text, at).trim();
    const isOurs = owner && (DISTINCTIVE.test(key) || SETTINGS.test(owner) || owner.split(/\W/, 1)[0] === stem);
    const isLookup = owner !== undefined || /^(const|let|var|import) \{|^from /.test(line);
    return isOurs || (knowsFile && isLookup) ? { name: line, at } : [];
  });
}
