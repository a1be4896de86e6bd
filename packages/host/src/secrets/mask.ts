import { HIDDEN, type Mask } from "@evidence/core/internal";
import type { Env } from "../tree";
import type { Span } from "./find";
import { findShapes } from "./shapes";
import { SHORTEST_SECRET, secretValues, valueFinder } from "./variables";

/** The bound is a multiple of 4, so that each part of a longer run decodes as it would in the whole. */
const BASE64 = /[\w+/-]{24,65536}={0,2}/g;

/** Several times quicker, as it does not start again in the middle of each word. */
const HAS_BASE64 = /(?:^|[^\w+/-])[\w+/-]{24}/;

// biome-ignore lint/suspicious/noControlCharactersInRegex: colours start with one
const COLOR = /\x1b\[[\d;]*m/g;

/** Hides the values of the variables whose names look secret, those in `more`, and whatever is shaped like a secret. */
export const maskerFor = (env: Env, more: readonly string[] = []): Mask => maskerOf(secretValues(env, more));

/** The same, from the `secrets` of another thread's mask. */
export function maskerOf(secrets: readonly string[]): Mask {
  const findValues = valueFinder(secrets);
  const findPlain = (text: string) => findShapes(text).concat(findValues?.(text) ?? []);

  function hide(text: string): string {
    const spans = findPlain(text);
    for (const { 0: run, index } of HAS_BASE64.test(text) ? text.matchAll(BASE64) : [])
      if (/[A-Z]/.test(run) && findPlain(Buffer.from(run, "base64").toString("latin1")).length > 0)
        spans.push({ start: index, end: index + run.length });
    return spans.length > 0 ? without(spans, text) : text;
  }

  function mask(text: string): string {
    if (text.length < SHORTEST_SECRET) return text;
    // Colours may lie within a secret, and go if there is one.
    const plain = text.includes("\x1b") ? text.replace(COLOR, "") : text;
    const masked = hide(plain);
    return masked === plain ? text : masked;
  }
  return Object.assign(mask, { secrets });
}

export function without(spans: Span[], text: string): string {
  let [masked, done] = ["", 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= done) masked += text.slice(done, start) + HIDDEN;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}
