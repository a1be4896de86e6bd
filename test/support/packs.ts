import { createHash } from "node:crypto";
import { zipSync } from "fflate";
import { stringify } from "yaml";

export const RUN = {
  evidence: "0.1",
  run_id: "r1",
  title: "Nightly",
  status: "finalized",
  started: "2026-03-01T09:00:00Z",
  ended: "2026-03-01T09:02:00Z",
};

const textOf = (value) => (typeof value === "string" || value instanceof Uint8Array ? value : stringify(value));

export const sha256 = (content) => createHash("sha256").update(content).digest("hex");

/**
 * The files of a finalized pack that passes L0. `tests` maps each id to a status or to result fields, `run` overrides
 * keys of run.yaml, `catalog` is the metrics of a snapshot, and `files` adds or replaces files.
 */
export function packFiles({ tests = { a: "passed" }, run = {}, catalog, files = {} } = {}) {
  const results = Object.entries(tests).map(([test, fields]) => ({
    evidence: "0.1",
    test,
    steps: [],
    ...(typeof fields === "string" ? { status: fields } : fields),
  }));
  const totals = { tests: results.length, passed: 0, failed: 0, broken: 0, skipped: 0 };
  for (const { status } of results) if (status in totals) totals[status]++;
  const snapshot = catalog && stringify({ catalog: "shop", version: 3, metrics: catalog });
  const all = {
    "run.yaml": {
      ...RUN,
      totals,
      ...(snapshot && { metrics_catalog: { id: "shop", version: 3, sha256: sha256(snapshot) } }),
      ...run,
    },
    ...(snapshot && { "meta/metrics-catalog.yaml": snapshot }),
    ...Object.fromEntries(results.map((result) => [`tests/${result.test}/result.yaml`, result])),
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([path, value]) => [path, textOf(value)]));
}

/** The same files as the bytes of a sealed pack. */
export const zipped = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])));
