import { join } from "node:path";
import { scratch } from "../../../../test/support/cli";
import { sha256 } from "../../../../test/support/packs";

export const RUN = "run.yaml";
export const RESULT = "tests/café/result.yaml";
export const LOGS = "tests/café/logs/meta.yaml";
export const RECORD = "tests/café/steps/2-pay/failure.yaml";
export const INDEX = "failure.yaml";
export const CATALOG = "meta/metrics-catalog.yaml";

const SNAPSHOT = "catalog: shop\nversion: 3\nmetrics:\n  retries: {type: count, verify: stored}\n";

/** A finalized pack with no diagnostic at L1. It is spelled out because tests pin its lines and columns. */
export const L1_PACK = {
  [RUN]: `evidence: "0.1"
run_id: r1
title: Nightly
status: finalized
started: 2026-03-01T09:00:00Z
ended: 2026-03-01T09:02:00Z
totals: {tests: 1, passed: 0, failed: 1, broken: 0, skipped: 0}
metrics_catalog:
  id: shop
  version: "3"
  sha256: "${sha256(SNAPSHOT)}"
`,
  [CATALOG]: SNAPSHOT,
  [INDEX]: `failures:\n  - {test: café, ordinal: 2, step: pay, status: failed, path: ${RECORD}}\n`,
  "coverage/": "",
  [RESULT]: `evidence: "0.1"
test: café
status: failed
definition:
  path: test.md
  sha256: sha256:${sha256("# Pay\n")}
steps:
  - {id: open, ordinal: 1, status: passed}
  - id: pay # the step that fails
    ordinal: 2
    status: failed
`,
  "tests/café/test.md": "# Pay\n",
  [LOGS]: "logs:\n  - {name: console, file: console.log, format: text}\n",
  "tests/café/logs/console.log": "declined\n",
  "tests/café/video.yaml": "url: https://example.com/run.mp4\n",
  "tests/café/steps/2-pay/Screenshot.PNG": "png",
  [RECORD]: "step: pay\nstatus: failed\nerror: {message: declined}\nconsole_at_failure: {ref: logs/console.log}\n",
};

/** For each path: `[from, to]` edits its text, null removes it with all below it, and anything else replaces it. */
export function edited(changes) {
  const isRemoved = (path) => Object.keys(changes).some((gone) => changes[gone] === null && path.startsWith(gone));
  const files = Object.fromEntries(Object.entries(L1_PACK).filter(([path]) => !isRemoved(path)));
  for (const [path, change] of Object.entries(changes)) {
    if (change !== null) files[path] = Array.isArray(change) ? files[path].replace(...change) : change;
  }
  return files;
}

/** The path of a file that holds `bytes`. */
export const saved = (bytes) => join(scratch({ "p.evidence": bytes }), "p.evidence");
