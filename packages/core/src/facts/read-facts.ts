import type { TestFacts } from "../base/pack";
import { type ByteSource, bytesSource } from "../read/container/byte-source";
import type { Container } from "../read/container/container";
import { openZip } from "../read/container/zip";
import { findScreenshots, loadFailureIndex, loadFailureNotes } from "../read/pack/failures";
import { Inspection } from "../read/pack/inspection";
import type { OnProgress, TestReading } from "../read/pack/results";
import { checkL0 } from "../read/pack/validate";
import { buildFacts, type FactsOptions, type PackFacts } from "./facts";

/** One reading, which both validates the pack at L0 and gives its facts. A fault of the container is thrown. */
export async function readPack(
  container: Container,
  { policies = [], onProgress }: FactsOptions & { onProgress?: OnProgress } = {},
): Promise<PackFacts> {
  const inspection = new Inspection(container, "L0");
  const { manifest, catalog, tests: readings } = await checkL0(inspection, onProgress);
  const runId = manifest?.file.fields.run_id;
  const tests = readings.flatMap(factsOf);
  const parts = {
    validation: inspection.report(),
    runId: typeof runId === "string" ? runId : null,
    run: manifest?.run ?? null,
    tests,
    catalog,
    failureIndex: await loadFailureIndex(container),
    failureNotes: await loadFailureNotes(container, tests),
    screenshots: findScreenshots(container.index, tests),
    sha256: null,
  };
  const facts = await buildFacts(parts, container, policies);
  return { ...facts, sha256: (await container.sha256OfWhole?.()) ?? null };
}

/** A copy, as a container may keep the result for a gate that sees it as it was written. */
const factsOf = ({ id, result }: TestReading): TestFacts | [] => (result ? { ...result, id } : []);

/** The facts of a sealed pack, given whole or by range. Needs no file system. Closes the source when it is done. */
export async function readPackFacts(sealed: Uint8Array | ByteSource, options: FactsOptions = {}): Promise<PackFacts> {
  const container = await openZip("read" in sealed ? sealed : bytesSource(sealed), "the pack");
  try {
    return await readPack(container, options);
  } finally {
    await container.close();
  }
}
