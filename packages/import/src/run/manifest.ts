// What a run says of itself, from its reports and from what the caller adds.
import { CONTRACT, EVALUATOR, type Run } from "@evidence/core/internal";
import { ciOf, type Env } from "@evidence/host";
import { type Entry, failureIndexOf, failureRowsOf, totalsOf } from "@evidence/pack/internal";
import { hashOfHashes } from "../distinct-reports";
import type { ReadReport } from "../read-file";
import { gatherTests } from "../tests/gather";
import type { Contents } from "./contents";
import { type Times, timesOf } from "./times";

export interface ManifestOptions {
  env?: Env;
  /** By default, derived from the reports' bytes. */
  runId?: string;
  title?: string;
  /** `merge` makes tests of one suite and name the attempts of one test. */
  retries?: "separate" | "merge";
  attach?: readonly string[];
  /** The path of a catalog to snapshot. */
  catalog?: string;
  /** Values as they were typed, by name. */
  metrics?: Readonly<Record<string, string>>;
  /** More files for the pack, by their path from its root. */
  files?: readonly Entry[];
  /** In place of those that the reports give. */
  times?: Times;
}

type Additions = Pick<Contents, "snapshot" | "extras"> & { metrics: Run["metrics"] };

/** Before the reports, so that a slip in a flag costs no time; and each loaded only if it is asked for. */
export async function additionsOf(
  { catalog, metrics = {}, attach = [], files = [] }: ManifestOptions,
  cwd: string,
): Promise<Additions> {
  const snapshot = catalog === undefined ? undefined : (await import("./catalog")).snapshotCatalog(catalog, cwd);
  const attachments = attach.length > 0 ? (await import("./attachments")).attachmentEntries(attach, cwd) : [];
  return {
    snapshot,
    extras: [...attachments, ...files],
    metrics:
      Object.keys(metrics).length > 0
        ? (await import("./metrics")).storedMetrics(metrics, snapshot?.catalog)
        : undefined,
  };
}

export function contentsOf(reports: ReadReport[], { snapshot, extras, metrics }: Additions, options: ManifestOptions) {
  const { env = process.env, runId, title } = options;
  const tests = gatherTests(
    reports.map(({ report }) => report.tests),
    options.retries === "merge",
  );
  const times =
    options.times ??
    timesOf(
      reports.map(({ report }) => report.span),
      tests,
      env,
    );
  const [name, version] = EVALUATOR.split(" ");
  const ci = ciOf(env);
  const run: Run = {
    evidence: CONTRACT,
    run_id: runId || `import-${hashOfHashes(reports).slice(0, 12)}`,
    title: title || "Imported reports",
    status: "finalized",
    ...times,
    totals: totalsOf(tests),
    ...(metrics && { metrics }),
    environment: { producer: { name, version }, ...(ci && { ci }) },
    ...(snapshot && {
      metrics_catalog: {
        id: snapshot.catalog.catalog,
        version: snapshot.catalog.version,
        sha256: snapshot.sha256,
        source: snapshot.source,
      },
    }),
  };
  const failureIndex = failureIndexOf(tests.filter(({ steps }) => steps).flatMap(failureRowsOf), times.ended);
  return { run, tests, failureIndex, reports, snapshot, extras };
}
