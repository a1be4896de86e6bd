import type { Diagnostic } from "./diagnostic";
import type { Catalog } from "./generated/catalog";
import type { Result } from "./generated/result";

export const CONTRACT = "0.1";
export const CATALOG_SNAPSHOT_PATH = "meta/metrics-catalog.yaml";

/** A test's log whose name starts so is the output of its whole suite. */
export const SUITE_LOG_PREFIX = "suite-";

export type Parsed<T> = { state: "read"; value: T } | { state: "unreadable"; reason: string };

/** Unreadable is never mistaken for absent. */
export type Loaded<T> = Parsed<T> | { state: "absent" };

export type Profile = "L0" | "L1";

export interface ValidationReport {
  valid: boolean;
  profile: Profile;
  version: string;
  /** Null when run.yaml is unreadable. */
  status: string | null;
  diagnostics: Diagnostic[];
}

/** A whole result.yaml, with the name of its directory. */
export interface TestFacts extends Result {
  id: string;
}

/** What a step's failure record says, for explaining a verdict. */
export interface FailureNote {
  step: string;
  ordinal: number;
  message?: string;
  type?: string;
  stack?: string;
  expected?: string;
  actual?: string;
}

export interface Screenshot {
  step: string;
  ordinal: number;
  /** From the pack's root. */
  path: string;
}

export interface CatalogSnapshot {
  catalog: Catalog;
  sha256: string;
  source: string | null;
}

export const mapLoaded = <T, U>(loaded: Loaded<T>, change: (value: T) => U): Loaded<U> =>
  loaded.state === "read" ? { state: "read", value: change(loaded.value) } : loaded;
