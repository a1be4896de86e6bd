// The builds that each drafted check needs.
import type { Drafted } from "./draft";

const FORMATS = /^(format|prettier|biome|oxfmt|dprint)\b/;

/** By check. In a workspace, without those that come with another that it needs. */
export function needsOf(checks: readonly Drafted[]): Map<Drafted, string[]> {
  const builds = checks.filter(({ role }) => role === "build");
  const firstOfPackage = builds.findIndex((build) => build.package);
  const isWorkspace = checks.some((check) => check.package);
  const used = new Set(checks.flatMap(({ package: one }) => [...(one?.reach ?? [])].filter((other) => other !== one)));

  function isNeeded(build: Drafted, at: number, { id, role, package: one }: Drafted): boolean {
    if (role === "check" && (!isWorkspace || FORMATS.test(id))) return false;
    // A linter of the whole project reads the types of the packages that others import.
    if (build.package) return one ? one.reach.has(build.package) : role !== "check" || used.has(build.package);
    const comesFirst = firstOfPackage < 0 || at < firstOfPackage;
    return comesFirst || (role === "test" && Boolean(build.isForTests)) || (!one && role !== "check");
  }

  const all = new Map<Drafted, Drafted[]>();
  for (const check of checks) {
    const earlier = check.role === "build" ? builds.slice(0, builds.indexOf(check)) : builds;
    all.set(
      check,
      earlier.filter((build, at) => isNeeded(build, at, check)),
    );
  }
  return new Map(
    [...all].map(([check, needs]) => {
      const implied = new Set<Drafted>();
      for (const build of isWorkspace ? needs.toReversed() : [])
        if (!implied.has(build)) for (const other of all.get(build) ?? []) implied.add(other);
      return [check, needs.filter((build) => !implied.has(build)).map(({ id }) => id)];
    }),
  );
}
