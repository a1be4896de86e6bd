// The checks that need not run, as their component is carried or is gone.
import { type CheckRecord, groupedBy, isFailing } from "@evidence/core/internal";
import { type Check, type FinishedCheck, reportsOf, withoutChecksOf } from "@evidence/run";
import { asCarried, coversReports, type Donor } from "./donor";

export interface Skipping {
  /** Of those that are still to run. */
  checks: Check[];
  /** What stands for each of the others, by its id. */
  skipped: Map<string, FinishedCheck>;
  carried: string[];
}

export function skipChecks(all: readonly Check[], donor: Donor, gone: readonly string[]): Skipping {
  const checks = withoutChecksOf(gone, all);
  const byId = new Map(checks.map((check) => [check.id, check]));
  const ofComponent = new Map(
    [...groupedBy(checks, ({ component }) => component)].map((own) => [own[0].component, own]),
  );
  // A failure may have been a flake, and running the tests again costs less than a blocked change.
  const failedOrFlaky = new Set(
    donor.run?.facts.tests.filter((test) => isFailing(test) || test.flaky).map((it) => it.component),
  );
  const isOwn = (name: string) => (record: CheckRecord) =>
    !coversReports(record) || byId.get(record.id)?.component === name;
  const carried = new Set(
    [...ofComponent.keys()]
      .flatMap((name) => name ?? [])
      .filter((name) => !donor.whyNot(name) && !failedOrFlaky.has(name) && donor.checksOf(name).every(isOwn(name))),
  );

  // What a check needs, its component depends on, whether or not the policy says so.
  const isStale = (id: string, seen = new Set<string>()): boolean => {
    const { component, needs = [] } = byId.get(id) ?? {};
    if (component === undefined || seen.has(id)) return false;
    seen.add(id);
    return donor.whyNot(component) !== undefined || needs.some((need) => isStale(need, seen));
  };
  for (const name of carried) if (ofComponent.get(name)?.some(({ id }) => isStale(id))) carried.delete(name);

  const standIns = new Map(checks.map((check) => [check, carried.has(check.component ?? "") && standIn(check, donor)]));
  const running = new Set<Check>();
  function run(check: Check | undefined): void {
    if (!check || running.has(check)) return;
    running.add(check);
    for (const id of check.needs) run(byId.get(id));
    // A component's reports are all new, or all carried.
    if (reportsOf(check).length > 0 && carried.delete(check.component ?? ""))
      ofComponent.get(check.component)?.forEach(run);
  }
  for (const [check, record] of standIns) if (!record) run(check);

  const skipped = new Map<string, FinishedCheck>();
  for (const written of all) {
    const check = byId.get(written.id);
    if (check && running.has(check)) continue;
    const record = (check && standIns.get(check)) || passed(written, "the change deletes its component");
    skipped.set(written.id, { record, mutants: written.mutates ? [] : undefined });
  }
  return { checks: checks.filter((check) => running.has(check)), skipped, carried: [...carried] };
}

/** Undefined if the earlier run does not say how the check would end. */
function standIn(check: Check, donor: Donor): CheckRecord | undefined {
  // These look only at what the change edits, and it edits nothing here.
  if (check.mutates || check.oldFiles) return asCarried(passed(check), donor);
  // A claim costs next to nothing, and may look at any file.
  if (check.command === undefined) return undefined;
  const earlier = donor.checksOf(check.component ?? "").find(({ id }) => id === check.id);
  if (!earlier || (earlier.outcome !== "pass" && !earlier.explained_by?.scans)) return undefined;
  // A command that had a secret masked in it is no match, and runs.
  return earlier.command === check.command ? { ...asCarried(earlier, donor), ...rulesOf(check) } : undefined;
}

const rulesOf = ({ id, required, severity }: Check) => ({ id, required, severity });

const passed = (check: Check, reason?: string): CheckRecord => ({
  ...rulesOf(check),
  outcome: "pass",
  reason,
  components: check.component === undefined ? undefined : [check.component],
});
