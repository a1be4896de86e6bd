// An id is stored in baselines and waivers, so nothing here may ever change what a suite and name give.
// It is made for every test of a run, which is why it is written into one buffer and not with patterns or a digest.

const SUITE_LETTERS = 32;
const NAME_LETTERS = 48;
const DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";
const DASH = 45;
const buffer = Buffer.alloc(128);

const isAscii = (text: string): boolean => !/[^\0-\x7f]/.test(text);

/** Appends the text's letters and digits in lower case, with a dash after each run of them. Returns the new end. */
function writeSlug(text: string, start: number, most: number): number {
  const plain = isAscii(text) ? text : text.normalize("NFKD").replace(/\p{M}/gu, "");
  let end = start;
  for (let index = 0; index < plain.length && end - start < most; index++) {
    const code = plain.charCodeAt(index);
    if ((code >= 97 && code <= 122) || (code >= 48 && code <= 57)) buffer[end++] = code;
    else if (code >= 65 && code <= 90) buffer[end++] = code + 32;
    else if (end > start && buffer[end - 1] !== DASH) buffer[end++] = DASH;
  }
  if (end > start && buffer[end - 1] !== DASH) buffer[end++] = DASH;
  return end;
}

/** Appends 50 bits, from two multiplicative hashes with different constants. */
function writeHash(parts: readonly string[], start: number): number {
  let a = 0x811c9dc5 | 0;
  let b = 0x2545f491;
  for (const part of parts) {
    const text = isAscii(part) ? part : part.normalize("NFC");
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : -1;
      a = Math.imul(a ^ (a >>> 15) ^ code, 0x85ebca6b);
      b = Math.imul(b ^ (b >>> 13) ^ code, 0xc2b2ae35);
    }
  }
  for (let digit = 0; digit < 5; digit++) {
    buffer[start + digit] = DIGITS.charCodeAt((a >>> (27 - 5 * digit)) & 31);
    buffer[start + digit + 5] = DIGITS.charCodeAt((b >>> (27 - 5 * digit)) & 31);
  }
  return start + 10;
}

/** The end of a long suite name says more than its start, which is a package or a folder. */
const endOf = (suite: string): string =>
  suite.length <= SUITE_LETTERS ? suite : suite.slice(-SUITE_LETTERS - 1).replace(/^\w*\W/, "");

/** A readable slug and a short hash: a safe folder name on every system. */
export function testId(suite: string, name: string, scope = ""): string {
  const slugEnd = writeSlug(name, writeSlug(endOf(suite), 0, SUITE_LETTERS), NAME_LETTERS);
  const end = writeHash([suite, name, scope], slugEnd || writeSlug("test", 0, NAME_LETTERS));
  return buffer.toString("latin1", 0, end);
}

export const stepId = (name: string): string =>
  buffer.toString("latin1", 0, Math.max(writeSlug(name, 0, SUITE_LETTERS) - 1, 0)) || "step";
