import type { FailureIndex } from "../base/generated/failure-index";
import type { Run } from "../base/generated/run";
import type {
  CatalogSnapshot,
  FailureNote,
  Loaded,
  Parsed,
  Screenshot,
  TestFacts,
  ValidationReport,
} from "../base/pack";
import type { Policy } from "../base/policy";
import type { Container } from "../read/container/container";
import { loadDataFiles, namedFiles } from "../read/pack/data-files";
import { carriedCopy, withCarriedTests } from "./carried";
import { COMPONENTS, componentsOf } from "./components";
import { type EvidenceKind, readCopies } from "./kind";
import { EVIDENCE_KINDS, type EvidenceFacts } from "./kinds";

/** All that judging may know of a run. Unless `validation.valid`, the rest may be partial. */
export interface PackFacts extends EvidenceFacts {
  /** Of the sealed file; null for a directory or for reports. */
  sha256: string | null;
  /** At L0. */
  validation: ValidationReport;
  /** From run.yaml, even if that is invalid in other ways. */
  runId: string | null;
  /** Null unless run.yaml is valid. */
  run: Run | null;
  /** Ordered by id, by code unit. */
  tests: readonly TestFacts[];
  failureIndex: Loaded<FailureIndex>;
  /** By test id, in step order. */
  failureNotes: ReadonlyMap<string, readonly FailureNote[]>;
  /** By test id, in step order. */
  screenshots: ReadonlyMap<string, readonly Screenshot[]>;
  /** Of imported reports: the output and attachments that their pack would hold. No gate reads them. */
  testFiles?(): Container;
  catalog: CatalogSnapshot | null;
  /**
   * The data files that the catalog and the policies name: for each name as written (`perf/page.json`, or an `over`
   * pattern), the files that exist, by path. A name with no entry was not loaded.
   */
  files: ReadonlyMap<string, ReadonlyMap<string, Parsed<unknown>>>;
}

/** What a pack's reader gets from run.yaml and the tests, and the importer from reports. */
type RunAndTests = Omit<PackFacts, "files" | keyof EvidenceFacts>;

export interface FactsOptions {
  /** The files that their `schema` gates name are read too. */
  policies?: readonly Policy[];
}

/** @param unwritten by path, the files of evidence that are still values in memory. */
export async function buildFacts(
  own: RunAndTests,
  pack: Container,
  policies: readonly Policy[],
  unwritten?: ReadonlyMap<string, unknown>,
): Promise<PackFacts> {
  async function copiesOf<Stored>(kind: EvidenceKind<Stored, unknown>): Promise<Loaded<Stored[]>> {
    const value = unwritten?.get(kind.path);
    return value ? { state: "read", value: [value as Stored] } : readCopies(kind, pack);
  }
  const { carriedParts, ...evidence } = COMPONENTS.unite(await copiesOf(COMPONENTS));
  const carried = new Set(componentsOf(evidence)?.carried?.components);
  for (const kind of EVIDENCE_KINDS) {
    const [copies, more] = [await copiesOf(kind), carriedParts && carriedCopy(kind, carriedParts, carried)];
    const ofRun = copies.state === "read" ? copies.value : [];
    const isJoined = more && copies.state !== "unreadable";
    Object.assign(evidence, kind.unite(isJoined ? { state: "read", value: [...ofRun, more] } : copies));
  }
  const parts = carriedParts ? withCarriedTests(own, carriedParts, carried) : own;
  const files = await loadDataFiles(pack, namedFiles(parts.catalog?.catalog, policies), parts.run?.merged_from);
  return { ...parts, ...(evidence as EvidenceFacts), files };
}
