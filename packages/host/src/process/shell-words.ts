const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** The words as they would be typed into a POSIX shell. */
export const shellWords = (words: readonly string[]): string => words.map(quoted).join(" ");
