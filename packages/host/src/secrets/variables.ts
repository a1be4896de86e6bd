// The secrets in the environment, and where a text has one: whole, encoded or cut short.

import { existsSync } from "node:fs";
import { spelledOut } from "@evidence/core/internal";
import type { Env } from "../tree";
import type { Span } from "./find";

export const SHORTEST_SECRET = 8;

const SECRET_NAME = /TOKEN(?!IZ)|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|_PWD$/i;
/** These are also used for what is no secret, as in SORT_KEY and AUTH_MODE. */
const MAYBE_SECRET_NAME = /(^|_)(KEY|PASS|PAT|AUTH|DSN|JWT|COOKIE)(_|$)/i;
/** These say where a secret is, whose it is, or how long it lasts. */
const POINTER_NAME = /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|REGION|TTL|EXPIRY|TIMEOUT)$|^GIT_CONFIG_KEY_/i;
/** Keys that only name something, often with the project's name or the commit in them. */
const PUBLIC_NAME = /^(CACHE|(SONAR|BITBUCKET|JIRA)_PROJECT|BUILDKITE_(STEP|GROUP))_KEY$/;
const PATH = /^(\/|[A-Z]:\\)([\w.-]+[/\\])+[\w-]+\.\w{2,5}$/;
/** Whoever has a webhook's address can post to it. A bare host is no such address. */
const URL_WITH_PATH = /^https?:\/\/[^\s/?]+[/?]\S/i;

/** A secret in base64 may start with a slash too, but names nothing on the disk. */
const isPath = (value: string): boolean => PATH.test(value) || (value.startsWith("/") && existsSync(value));

export const isPlainWord = (text: string): boolean => /^([A-Za-z][a-z]{0,13}|[A-Z]{1,14})$/.test(text);

function isSecret(name: string, value: string): boolean {
  if (POINTER_NAME.test(name) || PUBLIC_NAME.test(name) || isPath(value) || isPlainWord(value)) return false;
  if (SECRET_NAME.test(name) || (/WEB_?HOOK/i.test(name) && URL_WITH_PATH.test(value))) return true;
  // The words may be an address, as in AUTH_URL=https://login.example.com.
  const words = value.replace(/^https?:\/\/([\w.-]+)(?::\d+)?(.*?)\/?$/, "$1$2").split(/[-_./ ]/);
  return MAYBE_SECRET_NAME.test(name) && !words.every(isPlainWord);
}

/** Source has many names such as `tokenType` and `key`, so it takes more than in the environment: the last word, or a random value. */
export function isSecretLiteral(written: string, value: string): boolean {
  const name = written.replace(/(?<=[a-z\d])(?=[A-Z])|[.-]/g, "_");
  if (/(PASSWORD|PASSWD|PASSPHRASE|_PWD)$/i.test(name)) return !/^(true|false|null|none|yes|no|~|)$/i.test(value);
  const isPlain = /(TOKEN|SECRET|CREDENTIALS?|(API|ACCESS|PRIVATE|SECRET)_?KEY)$/i.test(name);
  const isRandom = value.split(/[-_./ ]/).some((part) => part.length >= SHORTEST_SECRET && /\d[A-Za-z]/.test(part));
  return (isPlain || isRandom) && value.length >= SHORTEST_SECRET && isSecret(name, value);
}

/** Each value, and each of its lines, as output is shown line by line. */
export function secretValues(env: Env, more: readonly string[]): string[] {
  const named = Object.entries(env).flatMap(([name, value = ""]) => (isSecret(name, value.trim()) ? value : []));
  const parts = [...named, ...more].flatMap((value) => [value, ...value.split(/[\r\n]+/)]).map((part) => part.trim());
  return [...new Set(parts)].filter((part) => part.length >= SHORTEST_SECRET && !isPlainWord(part));
}

const escaped = (text: string) => text.replace(/\W/g, spelledOut);

/** Any way of writing a sign or an accented letter: in a URL, in XML, in a string of JSON or of code, or as UTF-8's bytes. */
const ENCODED = String.raw`(?:%[\dA-Fa-f]{2}){1,4}|&#?\w{2,8};|\\{1,2}(?:u[\dA-Fa-f]{4}|[^\dA-Z])|\+|[\x80-\xff]{2,4}`;

/** Longer values, such as whole keys, are known by their lines. */
const LONGEST_ENCODED = 1024;

/** Of a value that is cut short, this much at either end is enough beside an ellipsis. */
const ANCHOR = 4;
/** Without one it takes this much, and a digit. */
const TELLING_PART = 12;

/** Undefined if there are no values. */
export function valueFinder(values: readonly string[]): ((text: string) => Span[]) | undefined {
  if (values.length === 0) return undefined;
  const ends = values.flatMap((value) => [value.slice(0, SHORTEST_SECRET), value.slice(-SHORTEST_SECRET)]);
  const encodings = values
    .filter((value) => value.length <= LONGEST_ENCODED)
    .flatMap((value) => [
      ...(/[^\w-]/.test(value) ? [value.replace(/[^\w-]/gu, (char) => `(?:${escaped(char)}|${ENCODED})`)] : []),
      escaped(Buffer.from(value).toString("base64").replace(/.?=*$/, "")).concat(".?=*"),
    ]);
  const anchors = new RegExp([ELLIPSIS, ...new Set(ends.map(escaped))].join("|"));
  const encoded = new RegExp(encodings.join("|") || "(?!)", "g");
  return (text) => {
    const spans = anchors.test(text) ? values.flatMap((value) => partsOf(value, text)) : [];
    encoded.lastIndex = 0;
    for (let match = encoded.exec(text); match; match = encoded.exec(text))
      spans.push({ start: match.index, end: encoded.lastIndex });
    return spans;
  };
}

/** Where the text has the value, its start or its end. */
function partsOf(value: string, text: string): Span[] {
  const spans: Span[] = [];
  const add = (start: number, end: number, isBesideEllipsis: boolean) => {
    const part = text.slice(start, end);
    const isTelling = part.length >= TELLING_PART && /\d/.test(part) && !/[/:]/.test(part.slice(0, TELLING_PART));
    if (part === value || isTelling || (isBesideEllipsis && !isPlainWord(part))) spans.push({ start, end });
  };
  for (const start of placesOf(value.slice(0, ANCHOR), text)) {
    let length = ANCHOR;
    while (length < value.length && text[start + length] === value[length]) length++;
    add(start, start + length, STARTS_WITH_ELLIPSIS.test(text.slice(start + length, start + length + 6)));
  }
  for (const place of placesOf(value.slice(-ANCHOR), text)) {
    const end = place + ANCHOR;
    let length = ANCHOR;
    while (length < value.length && text[end - length - 1] === value[value.length - length - 1]) length++;
    add(end - length, end, ENDS_WITH_ELLIPSIS.test(text.slice(Math.max(0, end - length - 6), end - length)));
  }
  return spans;
}

/** Also as JSON escapes it, and as its bytes in UTF-8. */
export const ELLIPSIS = String.raw`(?:\.\.\.|…|\\u2026|\xe2\x80\xa6)`;
const STARTS_WITH_ELLIPSIS = new RegExp(`^${ELLIPSIS}`);
const ENDS_WITH_ELLIPSIS = new RegExp(`${ELLIPSIS}$`);

function* placesOf(part: string, text: string): Iterable<number> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) yield at;
}
