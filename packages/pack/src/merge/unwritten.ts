// Several packs, judged as their merge with nothing written.
import { type Container, canonicalHash, type Result, resultPath } from "@evidence/core/internal";
import { named } from "@evidence/core/node/internal";
import { Assembly } from "../assembly";
import { requireDocument } from "../documents";
import { totalsOf } from "../record/summary";
import { rootFiles } from "../seal/derive";
import { assemble, forVerdict, prepareSources, type VerdictMergeOptions } from "./assemble";

/**
 * The pack that `mergeForVerdict` would write, read from the sources. It has no sealed file, so its hash is that of
 * what it is made from. The caller closes it.
 */
export async function openMerged(paths: readonly string[], options: VerdictMergeOptions): Promise<Container> {
  const merged = new Assembly("the merged pack");
  try {
    await prepareSources(paths);
    const { runId, endedAt } = await assemble(merged, paths, { ...options, ...forVerdict(), isOnlyJudged: true });
    // The sources are valid, so sealing would leave each result as it is.
    merged.replaceAll(await rootFiles(merged, merged.name, endedAt, totalsOf(await resultsIn(merged))));
    const packs: string[] = [];
    for (const source of merged.sources) packs.push(await digestOf(source));
    const components = paths.map((path) => options.componentOf?.(path) ?? null);
    const sha256 = canonicalHash({ packs, components, run_id: runId, title: options.title ?? null });
    return Object.assign(merged, { sha256OfWhole: async () => sha256 });
  } catch (error) {
    await merged.close();
    throw named("cannot merge the packs", error);
  }
}

/** Their shape was checked in the sources. */
async function resultsIn(merged: Assembly): Promise<Result[]> {
  const results: Result[] = [];
  for (const path of merged.index.foldersIn("tests").map(resultPath))
    results.push((await requireDocument(merged, path, merged.name)).value as Result);
  return results;
}

/** The hash of a sealed file, or of each file of a directory by its path. */
async function digestOf(pack: Container): Promise<string> {
  if (pack.sha256OfWhole) return pack.sha256OfWhole();
  const files: [string, string][] = [];
  for (const path of pack.index.filesUnder("").sort()) files.push([path, await pack.sha256(path)]);
  return canonicalHash(files);
}
