// What a file is comes from its bytes, never from its name or from the type that a report gives it.
import { base64Of, DecodeError, decodeText, lengthCutFrom, spelledOut, withoutMiddle } from "@evidence/core/internal";
import { MAX_PASSAGE_LENGTH } from "../limits";
import { counted } from "../wording/numbers";
import type { Passage } from "./row";

/** Never SVG, which can hold a script. Like HTML, it is shown as text. */
const RASTER_SIGNATURES = { png: /^\x89PNG\r\n/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

export type Content = { kind: "picture" | "download"; source: string } | { kind: "text"; text: string };

export function contentOf(bytes: Uint8Array): Content {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  const [raster] = Object.entries(RASTER_SIGNATURES).find(([, signature]) => signature.test(head)) ?? [];
  if (raster) return { kind: "picture", source: dataUrl(`image/${raster}`, bytes) };
  const text = textOf(bytes);
  if (text !== undefined && !text.includes("\0")) return { kind: "text", text: shortened(text) };
  return { kind: "download", source: dataUrl("application/octet-stream", bytes) };
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const TERMINAL_CODES = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
/** XML cannot hold the escape character. Gradle writes `?` for it, and others spell it. */
const SPELLED_CODES = /(?:[?\ufffd]|&#27;|&amp#27;|#x1B)\[\d[\d;]*[mKGAJ]/g;
const CONTROLS = /[^\P{Cc}\n\t]/gu;
/** These could make one text look like another, so they are shown. */
const MISLEADING = /[\u2028\u2029\u202a-\u202e\u2066-\u2069\p{Cs}\ufffe\uffff]/gu;

/** Output without what was meant for a terminal. A line that was drawn over is a line of its own. */
export const plain = (text: string): string =>
  text
    .replace(TERMINAL_CODES, "")
    .replace(SPELLED_CODES, "")
    .replace(/\r+\n?/g, "\n")
    .replace(CONTROLS, "")
    .replace(MISLEADING, spelledOut);

/** Plain, and of a length that a page can show. */
export const shortened = (text: string): string => withoutMiddle(plain(text), MAX_PASSAGE_LENGTH).trimEnd();

/** A text that is short enough already. @param rest where the rest is, if any was cut. */
export function passageOf(text: string, rest: string, title?: string): Passage {
  const lost = lengthCutFrom(text);
  return {
    title,
    text,
    cut: lost > 0 ? `Shortened by ${counted(lost, "character")}. The rest is in ${rest}.` : undefined,
  };
}

export function textOf(bytes: Uint8Array): string | undefined {
  try {
    return decodeText(bytes);
  } catch (error) {
    if (error instanceof DecodeError) return undefined;
    throw error;
  }
}

const dataUrl = (type: string, bytes: Uint8Array) => `data:${type};base64,${base64Of(bytes)}`;
