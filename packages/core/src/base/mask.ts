// Applying a mask to data. What counts as a secret is for whoever makes the mask to say.
import { isRecord } from "./values";

/** Gives the text with its secrets hidden. */
export interface Mask {
  (text: string): string;
  /** The values that it was made from, so that another thread can make its like. */
  secrets?: readonly string[];
}

export const HIDDEN = "***";

/** A cache key in the environment may hold a commit's id, and nothing could be checked without these. */
const HASH_KEY = /^(sha256|hash|base|head|tree|identity|runs|with)$|(commit|digest)$/;
/** Most keys are the names of fields, and are passed over for speed. */
const FIELD_NAME = /^[a-z_]{1,16}$/;
const HASH = /^(sha256:)?[0-9a-f]+$/;

/**
 * Plain data with each string masked, and the same object where that changes nothing. Do this before rendering, whose
 * escapes would disguise a value.
 * @param kept matches the keys whose strings stay as they are.
 */
export const maskStrings = <T>(data: T, mask: Mask, kept?: RegExp): T => dataMasker(mask, kept)(data);

/** `maskStrings` for many values of one shape. */
export function dataMasker(mask: Mask, kept?: RegExp): <T>(data: T) => T {
  /** By the name of a field, its last text that held no secret. Tests repeat their suite, file and status. */
  const lastClean = new Map<string, string | undefined>();

  function visit(value: unknown, key: string): unknown {
    if (typeof value === "string") {
      const masked = mask(value);
      return masked === value || kept?.test(key) || (HASH_KEY.test(key) && HASH.test(value)) ? value : masked;
    }
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
    if (value instanceof Map) return new Map(visit([...value], key) as [unknown, unknown][]);
    if (Array.isArray(value)) {
      if (value.length === 0) return value;
      const items = value.map((item) => visit(item, key));
      return items.some((item, index) => item !== value[index]) ? items : value;
    }
    return isRecord(value) ? visitFields(value) : value;
  }
  function visitFields(record: Record<string, unknown>): unknown {
    let copy: Record<string, unknown> | undefined;
    for (const key in record) {
      const value = record[key];
      if (value === undefined) continue;
      if (lastClean.get(key) === value) continue;
      const isField = lastClean.has(key) || FIELD_NAME.test(key);
      const name = isField ? key : mask(key);
      const masked = visit(value, key);
      if (name === key && Object.is(masked, value)) {
        if (isField) lastClean.set(key, typeof value === "string" ? value : undefined);
        continue;
      }
      const { [key]: _, ...others } = copy ?? record;
      copy = name === key ? { ...(copy ?? record), [key]: masked } : { ...others, [name]: masked };
    }
    return copy ?? record;
  }
  return <T>(data: T) => visit(data, "") as T;
}
