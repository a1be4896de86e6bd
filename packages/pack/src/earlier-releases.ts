// 0.1.0 and 0.2.0 knew several packs by the hash of their sealed merge, which fflate deflated. To verify what they
// wrote, those bytes are made again, so neither this nor the layout of a merge or of a zip may change.
import { createHash } from "node:crypto";
import { Deflate, deflateSync } from "fflate";
import { Assembly } from "./assembly";
import { entriesOf, pathsIn } from "./copy";
import { assemble, forVerdict, type VerdictMergeOptions } from "./merge/assemble";
import { withDefaults } from "./observer";
import { derive } from "./seal/derive";
import { millisOf } from "./time";
import type { Compressor } from "./zip/deflate";
import { ZipWriter } from "./zip/writer";

const fflateCompressor: Compressor = () => {
  const output: Uint8Array[] = [];
  let stream: Deflate | undefined;
  return (block, isLast) => {
    if (isLast && !stream) return deflateSync(block);
    stream ??= new Deflate((bytes) => output.push(bytes));
    stream.push(block, isLast);
    return Buffer.concat(output.splice(0));
  };
};

export type EarlierMerge = Pick<VerdictMergeOptions, "runId" | "title" | "change">;

/** The SHA-256 of that file. Those releases kept a report that was in two packs twice, and less of a change. */
export async function earlierHashOfMerge(
  paths: readonly string[],
  { change, ...names }: EarlierMerge,
): Promise<string> {
  const merged = new Assembly("the merged pack");
  // Reading the packs has given the warnings already.
  const observer = withDefaults({ onWarning() {} });
  try {
    const { endedAt } = await assemble(merged, paths, {
      ...forVerdict(),
      ...names,
      ...observer,
      countsReportsOnce: false,
      async change(hasOwn) {
        const today = await change?.(hasOwn);
        return today && { evidence_change: 1, base: today.base, head: today.head, files: today.files };
      },
    });
    merged.replaceAll((await derive(merged, merged.name, endedAt, observer)).files);

    const hash = createHash("sha256");
    const sink = { path: merged.name, append: async (bytes: Uint8Array) => void hash.update(bytes), async close() {} };
    const writer = new ZipWriter(sink, millisOf(endedAt), fflateCompressor);
    await writer.add(entriesOf(merged, pathsIn(merged.index), observer));
    await writer.close();
    return hash.digest("hex");
  } finally {
    await merged.close();
  }
}
