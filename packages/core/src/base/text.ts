import { groupedBy } from "./values";

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : many}`;

/** At most `limit` code units, never ending in half a surrogate pair. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;

/** What a CI runner obeys in a log: `::` at the start of a line, and `##[`, `##vso[` or `##teamcity[` anywhere. */
const LOG_COMMANDS = /:(?=:)(?<=^[^\S\n]*:)|#(?=#\w{0,8}\[)/gm;
const CONTROLS = /[^\P{Cc}\n\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export const spelledOut = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that a terminal or a CI log shows and does not obey. */
export const printable = (text: string): string => text.replace(CONTROLS, spelledOut).replace(LOG_COMMANDS, spelledOut);

/** For messages that quote what they were given: a key may have been passed where a path or a policy belongs. */
export const withoutKeys = (text: string): string =>
  text.replace(/-----BEGIN [A-Z ]*PRIVATE KEY[\s\S]*/, "<a private key>");

/** A key's own text may be given by mistake where a path or a name belongs, and must not be shown. */
export const mayBeKey = (word: string): boolean => /\n|-----|PRIVATE KEY|[A-Za-z0-9+/]{40}/.test(word);

export const withoutDigits = (name: string): string => name.replace(/\d+/g, "");

/** The most of these paths that differ from each other only in digits, as those of shards do. */
export const numberedTwins = (paths: readonly string[]): number =>
  Math.max(1, ...[...groupedBy(new Set(paths), withoutDigits)].map(({ length }) => length));

/** The first `most` lines, and one that counts any others. */
export const firstLines = (lines: readonly string[], most: number): string[] =>
  lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : [...lines];

/** The path, and what is left as each of its folders is taken off. */
export const endingsOf = (path: string): string[] =>
  path.split("/").map((_, index, names) => names.slice(index).join("/"));

/** As in "a, b, c and 4 more". */
export const firstFew = (names: readonly string[], most = 5): string =>
  names
    .slice(0, most)
    .map((name) => clip(name, 200))
    .join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

/** A commit's id, as messages give it. */
export const shortId = (commit: string): string => commit.slice(0, 12);

/** Whether one path is the other, seen from a folder further up. */
export const oneEndsTheOther = (a: string, b: string): boolean =>
  `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);

/** A path that starts at `folder`, with no `.` or `..` inside it. */
export function joinedPath(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of `${folder}/${path}`.split("/")) {
    if (name === ".." && (names.at(-1) ?? "..") !== "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}
