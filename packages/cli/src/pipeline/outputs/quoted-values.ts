// A finding's message or a mutant may quote a value that the page hides in its line of source.
import { HIDDEN, maskStrings } from "@evidence/core/internal";

const WORD = /[\p{L}\p{N}]{3,}/gu;
const LITERAL = /(["'`]).*?\1/g;
/** Paths, names and ids stay, as the page links by them. */
const OTHER_KEYS = /^(?!(message|edit)$)/;

/** The words of a line that it is shown without. Where a whole statement is hidden, only those of its literals. */
export function hiddenWords(line: string, shown: string): string[] {
  const visible = new Set(shown.match(WORD));
  const hiddenIn = (text: string) => (text.match(WORD) ?? []).filter((word) => !visible.has(word));
  const inLiterals = hiddenIn((line.match(LITERAL) ?? []).join(" "));
  return inLiterals.length > 0 ? inLiterals : hiddenIn(line);
}

export function withoutWords<T>(data: T, words: ReadonlySet<string> | undefined): T {
  if (!words?.size) return data;
  return maskStrings(data, (text) => text.replace(WORD, (word) => (words.has(word) ? HIDDEN : word)), OTHER_KEYS);
}
