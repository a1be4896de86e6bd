// A run's results, as columns of bytes: every verdict reads hundreds of runs, and JSON values would be too slow.
import type { Results } from "@evidence/core/internal";
import type { RecordedRun } from "./generated/recorded-run";

const KEY_BYTES = 6;
const DURATION_BYTES = 4;
const INDEX_BYTES = 4;

export function packColumns({ keys, results, durations, originIndexes, origins }: Results): RecordedRun["tests"] {
  const keyBytes = Buffer.alloc(keys.length * KEY_BYTES);
  const durationBytes = Buffer.alloc(keys.length * DURATION_BYTES);
  const indexBytes = Buffer.alloc(keys.length * INDEX_BYTES);
  for (const [row, index] of originIndexes.entries()) indexBytes.writeUInt32LE(index, row * INDEX_BYTES);
  for (const [row, key] of keys.entries()) keyBytes.writeUIntLE(key, row * KEY_BYTES, KEY_BYTES);
  for (const [row, ms] of durations.entries()) durationBytes.writeFloatLE(ms, row * DURATION_BYTES);
  return {
    keys: keyBytes.toString("base64"),
    results: Buffer.from(results).toString("base64"),
    durations: durationBytes.toString("base64"),
    origin_indexes: indexBytes.toString("base64"),
    origins,
  };
}

function viewOf(base64: string): DataView {
  const { buffer, byteOffset, byteLength } = Buffer.from(base64, "base64");
  return new DataView(buffer, byteOffset, byteLength);
}

/** Undefined if they differ in length. @param isOld 0.2.0 wrote no origins. */
export function unpackColumns(columns: RecordedRun["tests"], isOld: boolean): Results | undefined {
  const results = Buffer.from(columns.results, "base64");
  const { origin_indexes = "", origins = [] } = columns;
  const keyBytes = viewOf(columns.keys);
  const durationBytes = viewOf(columns.durations);
  const indexBytes = viewOf(origin_indexes);
  const count = results.length;
  if (
    keyBytes.byteLength !== count * KEY_BYTES ||
    durationBytes.byteLength !== count * DURATION_BYTES ||
    indexBytes.byteLength !== (isOld ? 0 : count * INDEX_BYTES)
  )
    return undefined;
  const [keys, durations, originIndexes] = [new Float64Array(count), new Float32Array(count), new Uint32Array(count)];
  for (let row = 0; row < count; row++) {
    keys[row] = keyBytes.getUint32(row * KEY_BYTES, true) + keyBytes.getUint16(row * KEY_BYTES + 4, true) * 2 ** 32;
    durations[row] = durationBytes.getFloat32(row * DURATION_BYTES, true);
    if (!isOld) originIndexes[row] = indexBytes.getUint32(row * INDEX_BYTES, true);
  }
  return { keys, results, durations, originIndexes, origins };
}
