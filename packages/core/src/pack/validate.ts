import type { Container } from "../container/container";
import { ContainerError } from "../container/error";
import type { CatalogSnapshot, Profile, ValidationReport } from "../facts";
import { Inspection } from "./inspection";
import { type Manifest, readManifest } from "./manifest";
import { type OnProgress, readTests, type TestReading } from "./results";
import { readSnapshot } from "./snapshot";
import { totalsProblems } from "./totals";

/** What checking a pack at L0 has had to parse, kept so that nothing is parsed twice. */
export interface Contents {
  manifest?: Manifest;
  tests: TestReading[];
  catalog: CatalogSnapshot | null;
}

export async function checkL0(inspection: Inspection, onProgress?: OnProgress): Promise<Contents> {
  const manifest = await readManifest(inspection);
  if (!manifest?.isSupported) return { manifest, tests: [], catalog: null };
  const catalog = await readSnapshot(inspection, manifest);
  const tests = await readTests(inspection, onProgress);
  if (inspection.isFinalized) {
    for (const problem of totalsProblems(manifest.fields.totals, tests)) inspection.flagIn(manifest.document, problem);
  }
  return { manifest, tests, catalog };
}

/** Reads only what the profile needs. A fault of the container ends the validation, and is in the report. */
export async function validatePack(
  container: Container,
  { profile = "L0", onProgress }: { profile?: Profile; onProgress?: OnProgress } = {},
): Promise<ValidationReport> {
  const inspection = new Inspection(container, profile);
  try {
    const { manifest, tests } = await checkL0(inspection, onProgress);
    if (profile === "L1" && manifest?.isSupported) await (await import("./l1")).checkL1(inspection, tests);
    return inspection.report();
  } catch (error) {
    if (error instanceof ContainerError) return inspection.report(error.diagnostic);
    throw error;
  }
}
