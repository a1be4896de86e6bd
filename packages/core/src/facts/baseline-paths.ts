import type { Change } from "../base/generated/change";
import { mapLoaded } from "../base/pack";
import { placeOf } from "../base/tests";
import { endingsOf } from "../base/text";
import { getOrAdd } from "../base/values";
import { sourcesIn } from "./coverage";
import type { PackFacts } from "./facts";
import { findingsIn } from "./findings";
import { type InFile, isAbsolute } from "./in-file";

/**
 * The importer cannot find a file that has moved since, so a baseline keeps its path as it was written. Such a path is
 * matched by its ending, against the files that this run knows of: the disk would not be there for a replay.
 * @param resolvesAll also for files that did not move.
 */
export function withTodaysPaths(
  baseline: PackFacts,
  now: PackFacts,
  change: Change | undefined,
  resolvesAll: boolean,
): PackFacts {
  const oldPaths = new Set(change?.files.flatMap(({ old_path }) => old_path ?? []));
  if (!resolvesAll && oldPaths.size === 0) return baseline;

  const known = new Set([
    ...[...sourcesIn(now), ...findingsIn(now)].map(({ path }) => path),
    ...now.tests.flatMap((test) => placeOf(test).file ?? []),
    ...(change?.files ?? []).map(({ path, old_path = path }) => old_path),
  ]);
  const byEnding = new Map<string, string[]>();
  for (const path of known)
    for (const ending of endingsOf(path).slice(1)) getOrAdd(byEnding, ending, () => []).push(path);
  const resolved = (path: string) => {
    if (known.has(path)) return path;
    const [only, another] = isAbsolute(path)
      ? endingsOf(path).filter((ending) => known.has(ending))
      : (byEnding.get(path) ?? []);
    return only !== undefined && another === undefined && (resolvesAll || oldPaths.has(only)) ? only : path;
  };
  const moved = <T extends InFile>(items: readonly T[]) =>
    items.map((item) => ({ ...item, path: resolved(item.path) }));

  const findings = moved(findingsIn(baseline));
  return {
    ...baseline,
    tests: baseline.tests.map((test) =>
      typeof test.file === "string" ? { ...test, file: resolved(test.file) } : test,
    ),
    coverage: mapLoaded(baseline.coverage, moved),
    findings: mapLoaded(baseline.findings, () => findings),
    scans: baseline.scans && { ...baseline.scans, findings },
  };
}
