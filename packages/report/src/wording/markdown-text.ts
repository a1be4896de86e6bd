// `code`, `prose` and `fenced` take text that is already inert. Nothing in what they return is markup, a link or a mention.

const asEntities = (text: string) => text.replace(/[!-/:-@[-`{-~]/g, (char) => `&#${char.charCodeAt(0)};`);

/** One line as code. Markdown readers disagree on a span that holds a pipe, a backtick or a tag. */
export const code = (text: string): string =>
  /[`|]|<[^\s=]/.test(text) ? `<code>${asEntities(text)}</code>` : text && `\`${text}\``;

const PLAIN_WORD = /^(?:[\p{L}\p{N}\p{M}.,;%≥≤→…()'"+=?/-]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}]))*:?$/u;
/** An address, an issue (`GH-12`, `SHOP-12`), a commit, or a GitLab milestone (`%12`). */
const AUTOLINK = /www\.|\/\/|\b[a-z]\w*-\d|\b[\da-f]{7,}\b|%[\p{L}\p{N}"]/iu;
/** At the start of a line: a list, a heading's underline, or a GitLab quick action. */
const BLOCK_MARKER = /^(?:[-+=]+|\d+[.)]|\/.*)$/;
const WORD = /`([^`]+)`(?=[\s.,;:)]|$)|\S+/g;
const COMMIT = /^([\da-f]{7,})([.,:]?)$/;

const isPlain = (word: string, offset: number) =>
  PLAIN_WORD.test(word) && !AUTOLINK.test(word) && !(offset === 0 && BLOCK_MARKER.test(word));

/**
 * One line as prose, in which what is in backticks is code. So is a word that could mean more than it says. A line with
 * several of those is most likely code itself, and is one span.
 */
export function prose(text: string): string {
  const odd = [...text.matchAll(WORD)].filter(
    ({ 0: word, 1: quoted, index }) => !quoted && !COMMIT.test(word) && !isPlain(word, index),
  );
  if (odd.length > 1) return code(text);
  return text.replace(WORD, (word, quoted: string | undefined, offset: number) => {
    if (quoted || isPlain(word, offset)) return quoted ? code(quoted) : word;
    const [, inner = word, stop = ""] = /^(.+)([.,;])$/.exec(word) ?? COMMIT.exec(word) ?? [];
    return code(inner) + stop;
  });
}

/** @param text Markdown. */
export const linked = (text: string, url: string): string =>
  `[${text}](${url.replace(/[\s()<>\\`|]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`)})`;

/** In a fence that no line of them can close. */
export function fenced(lines: readonly string[], language = "text"): string {
  const text = lines.join("\n");
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

const encoder = new TextEncoder();

/**
 * The first rendering that is under `bytes`, with `levels` going from the most detail to the least. If none is, the
 * last is cut after a whole line and ends with `cutNotice`.
 */
export function fitted<Level>(
  levels: readonly Level[],
  render: (level: Level) => string,
  { bytes, cutNotice }: { bytes: number; cutNotice: string },
): string {
  let encoded = new Uint8Array();
  for (const level of levels) {
    const text = render(level);
    encoded = encoder.encode(text);
    if (encoded.length < bytes) return text;
  }
  const ending = `\n\n${cutNotice}\n`;
  const start = new TextDecoder().decode(encoded.subarray(0, bytes - encoder.encode(ending).length - 1));
  return start.slice(0, Math.max(start.lastIndexOf("\n"), 0)) + ending;
}
