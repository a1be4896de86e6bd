// How `run` reads its checks' reports: as its flags say, and then as its checks file does.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Catalog } from "@evidence/core/internal";
import type { Tree } from "@evidence/host";
import { type ImportOptions, importReports } from "@evidence/import";
import type { Checks } from "@evidence/run";
import { type Options, pick, requireGiven } from "../../options/options";
import type { Plan } from "../plan";

/** Adds what the file says to the plan's options. A flag replaces a value, and adds to a list. */
export function addReading({ options, policies, ledger }: Plan, written: Checks["reading"]): void {
  const [flags, file] = [pick("reading", options), requireGiven("reading", written)];
  // The policy's folder is only a default.
  if (file.root !== undefined && flags.root === policies.root) flags.root = file.root;
  const united: Options<"reading"> = { ...file, ...flags };
  for (const key of ["exclude", "stripPrefix", "attach"] as const)
    if (file[key]) united[key] = [...file[key], ...(flags[key] ?? [])];
  if (file.metrics) united.metrics = { ...file.metrics, ...flags.metrics };
  Object.assign(options, united);
  ledger.addOptions("run", file);
}

/** Throws for a slip in the catalog, a metric or the labels, before any check has run. */
export async function catalogOf({ options: { catalog, metrics, label }, cwd, env }: Plan): Promise<Catalog | null> {
  if ([catalog, metrics, label].every((value) => value === undefined)) return null;
  const empty = await importReports([], { catalog, metrics, label, cwd, env });
  return (await empty.facts()).catalog?.catalog ?? null;
}

/** As of now: a check that failed may not have written what is to be attached, and its run is still to be judged. */
export function readingIn(tree: Tree, { options, mask, ...plan }: Plan): ImportOptions {
  const { attach, catalog, metrics, ...others } = pick("reading", options);
  return {
    ...others,
    attach: attach?.filter((path) => existsSync(resolve(tree.cwd, path))),
    catalog: catalog && (tree.cwd === plan.cwd ? catalog : resolve(plan.cwd, catalog)),
    // They were measured on the user's own tree.
    metrics: tree.cwd === plan.cwd ? metrics : undefined,
    cwd: tree.cwd,
    env: tree.env,
    mask,
  };
}
