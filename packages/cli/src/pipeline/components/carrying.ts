// Makes a run whole: each component has run, is carried, or is missing for a reason.
import {
  checksCarried,
  firstFew,
  once,
  type PackFacts,
  partsOf,
  placeOf,
  reportsReadBy,
} from "@evidence/core/internal";
import type { Plan } from "../plan";
import type { Complete, Reported } from "./components";
import { asCarried, carriedFrom, coversReports, type Donor, type DonorSources, findDonor } from "./donor";

/** For one pass. */
export class Carrying {
  private readonly state = once(() => this.sources.checkout.asJudged());
  /** Set once checks have been skipped for some. */
  private chosen?: { donor: Donor; skipped: string[] };

  constructor(
    private readonly plan: Plan,
    private readonly sources: DonorSources,
  ) {}

  async donor(now: PackFacts, mayMake = false): Promise<Donor> {
    return findDonor(this.plan, this.sources, await this.state(), now, mayMake);
  }

  /** Notes the components whose checks are not run. */
  skip(donor: Donor, skipped: string[]): void {
    this.chosen = { donor, skipped };
    if (skipped.length > 0)
      this.plan.options.onOutput?.(`${carriedFrom(donor)}: ${firstFew(skipped, 10)} (--all runs everything)`);
  }

  readonly complete: Complete = async (own, factsOf) => {
    const { components, gone } = this.sources;
    const facts = once(factsOf);
    const donor = this.chosen?.donor ?? (await this.donor(await facts()));
    const skipped = new Set(this.chosen?.skipped);
    const lacking = await this.lackingIn(own, donor, facts);
    const edited = skipped.size + lacking.size > 0 && this.chosen ? await this.editedByChecks() : undefined;

    const missing = new Map<string, string>();
    for (const name of [...skipped, ...lacking.keys()]) {
      const why = edited?.get(name) ?? donor.whyNot(name) ?? this.whyUnclaimed(name, skipped);
      if (why) missing.set(name, `has no ${lacking.get(name) ?? "reports"}, and cannot be carried: ${why}`);
    }
    const names = components.names.filter((name) => (skipped.has(name) || lacking.has(name)) && !missing.has(name));
    const ran = components
      .ranIn(own)
      .filter((name) => !skipped.has(name) && !lacking.has(name) && !gone.includes(name));
    const { id: tree } = await this.state();
    const record = components.recordOf(ran, missing, tree, gone);
    if (!donor.run || !tree || names.length === 0) return { components: record, checks: [] };

    const { facts: source, tree: base_tree, commit, record: id } = donor.run;
    const run_id = source.runId ?? "";
    const without = (kind: string, among = names) => new Set(among.filter((name) => !own.reports.get(name)?.has(kind)));
    const unchecked = names.filter((name) => !skipped.has(name));
    const ids = new Set(own.checks.map((check) => check.id));
    return {
      components: {
        ...record,
        carried: { components: names, run_id, commit, ...(id && { record: id }), base_tree, tree },
        parts: partsOf(source, without, commit ?? run_id, donor.changed),
      },
      checks: checksCarried(source, without("tests", unchecked), without("findings", unchecked))
        .filter((check) => coversReports(check) && !(check.outcome === "pass" && ids.has(check.id)))
        .map((check) => asCarried(check, donor)),
    };
  };

  /** Each component that was not skipped and lacks reports, with which. One stray report is not its whole run. */
  private async lackingIn(own: Reported, donor: Donor, facts: () => Promise<PackFacts>): Promise<Map<string, string>> {
    const { components, gone } = this.sources;
    const [ran, settled] = [new Set(components.ranIn(own)), new Set([...gone, ...(this.chosen?.skipped ?? [])])];
    // Many runners write no coverage once a test has failed.
    const failed = new Set(
      own.checks.flatMap(({ outcome, components = [] }) => (outcome === "pass" ? [] : components)),
    );
    const withTests = once(
      async () => new Set((await facts()).tests.flatMap((test) => components.containing(placeOf(test).file ?? ""))),
    );

    const lacking = new Map<string, string>();
    for (const name of components.names.filter((one) => !settled.has(one))) {
      const kinds = [...(donor.kinds.get(name) ?? [])]
        .filter((kind) => !own.reports.get(name)?.has(kind))
        .filter((kind) => !donor.whyNot(name) || this.isJudged(kind));
      if (!components.expectsReports(name)) {
        if (this.plan.command !== "run" && !ran.has(name) && kinds.includes("tests") && !(await withTests()).has(name))
          lacking.set(name, "reports");
      } else if (!ran.has(name)) lacking.set(name, "reports");
      else if (kinds.length > 0 && !(failed.has(name) && (own.reports.get(name)?.has("tests") ?? true)))
        lacking.set(name, `report of ${kinds.join(" or ")}, as the base's run has`);
    }
    return lacking;
  }

  /** Whether its loss could change a verdict. */
  private isJudged(kind: string): boolean {
    const gates = this.plan.policies.valid.flatMap((policy) => policy.gates);
    return kind === "tests" || gates.some((gate) => reportsReadBy(gate).includes(kind));
  }

  /** With no `reports`, its results may be among those that no component claims. */
  private whyUnclaimed(name: string, skipped: ReadonlySet<string>): string | undefined {
    const isKnown = skipped.has(name) || this.sources.components.expectsReports(name);
    return isKnown ? undefined : "the policy does not say where its `reports` are";
  }

  /** What was skipped was chosen before the checks ran, and one of them may generate another component's code. */
  private async editedByChecks(): Promise<Map<string, string>> {
    const { components, checkout } = this.sources;
    const edited = (await checkout.editedByChecks()).map((path) => components.fromRoot(components.root, path));
    const affected = components.affectedBy(edited, () => false);
    return new Map(
      [...affected.keys()].map((name) => [name, `a check edited ${firstFew(edited)}. Commit that, or run with --all`]),
    );
  }
}
