// JSON that a verdict keeps for a replay, and that nobody reads: deflated, in base64.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";

/** What inflates to more is cut, and so is no JSON. */
const MAX_BYTES = 128 * 2 ** 20;

export const base64Of = (bytes: Uint8Array): string => btoa(strFromU8(bytes, true));

export const packed = (value: unknown): string => base64Of(deflateSync(strToU8(JSON.stringify(value))));

/** Undefined if `text` is not what `packed` gives. */
export function unpacked(text: string): unknown {
  try {
    return JSON.parse(strFromU8(inflateSync(strToU8(atob(text), true), { out: new Uint8Array(MAX_BYTES) })));
  } catch {
    return undefined;
  }
}
