// Any run at all, as variables: its metrics, and how they relate. Whatever is asserted here must be true of every run.
import { findMetric, type Gate, type Waiver } from "@evidence/core/internal";
import { Numbers } from "./numbers";
import { and, atMost, decimal, equal, implies, isPositive, isZero, not, Problem, plus, type Term, ZERO } from "./smt";
import { cannotFail } from "./where";

export type WaiverKind = "tests" | "removed" | "findings";

export const ANY_WAIVER: WaiverKind[] = ["tests", "removed", "findings"];

export function kindOf({ removed, findings }: Waiver): WaiverKind {
  if (removed) return "removed";
  return findings ? "findings" : "tests";
}

/** What a gate reads. */
export type Selection = Pick<Gate, "where" | "tool" | "versus">;

export interface MetricTerms {
  value: Term;
  /** It can be read without an error. */
  ok: Term;
  /** Nothing was checked. */
  empty: Term;
}

/** What the two policies' views of a run have in common. */
export class Shared {
  /** What is true of an ordinary run. A counterexample that needs one of these to be false may not be real. */
  readonly ordinary = new Set<Term>();
  /** That evidence is there. A counterexample is easier to read with it. */
  readonly complete = new Set<Term>();
  readonly texts: string[] = [];
  readonly problem = new Problem();
  readonly numbers = new Numbers(this.problem);
  /** That a person has approved the change. Undefined until a review gate asks. */
  approval?: Term;

  isApproved(): Term {
    this.approval ??= this.problem.variable("Bool", "a person has approved the change");
    return this.approval;
  }
}

export const STATUSES = ["passed", "failed", "broken", "skipped", "waived"] as const;
const LEVELS: Record<string, string> = { errors: "error", warnings: "warning", notes: "note" };

/** Metrics of tests that have nothing to check exactly when no test in their scope ran. */
const OF_TESTS_THAT_RAN = /^(totals\.flaky|steps\.(total|failed|skipped)|postconditions\.violated)$/;
const OF_CHANGED_TESTS = /^changes\.(new_failures|fixed|added)$/;

/** The first is never more than the second. */
const ORDERED: [string, string][] = [
  ["steps.failed", "steps.total"],
  ["steps.skipped", "steps.total"],
  ["tests.duration_ms.p50", "tests.duration_ms.p95"],
  ["tests.duration_ms.p95", "tests.duration_ms.max"],
  ["diff.uncovered_lines", "diff.coverable_lines"],
];

/** Counts that a `where` can only lower. */
const NARROWED = /^(totals|steps|postconditions|coverage|diff|history)\.|^changes\.(new_failures|fixed|added|removed)$/;

export const toolsOf = ({ tool = [] }: Selection): string[] =>
  [...new Set([tool].flat().map((name) => name.toLowerCase()))].sort();

export function labelOf(name: string, source: Selection = {}): string {
  const { where, versus } = source;
  const tools = toolsOf(source);
  const ofTools = tools.length > 0 ? ` of ${JSON.stringify(tools).slice(1, -1)}` : "";
  return `${name}${ofTools}${versus ? " versus the baseline" : ""}${where === undefined ? "" : ` where ${where.trim()}`}`;
}

function waiversThatAffect(name: string): WaiverKind[] {
  if (/^(coverage|diff|mutants|reports|run)\./.test(name)) return [];
  if (name.startsWith("findings.")) return ["findings"];
  return /^changes\.(removed|lost|newly_skipped)$/.test(name) ? ["tests", "removed"] : ["tests"];
}

/** The run as one policy sees it, after its waivers. */
export class RunView {
  /**
   * @param waives the kinds of waiver that the policy has.
   * @param base the view of a policy that has fewer waivers, with the kinds of those that it lacks.
   */
  constructor(
    readonly shared: Shared,
    readonly waives: readonly WaiverKind[],
    private readonly base?: { view: RunView; lacks: readonly WaiverKind[] },
  ) {}

  /** That the waivers which only this view has cover something. */
  waivesMore(kind: WaiverKind): Term {
    if (!this.base?.lacks.includes(kind)) return "false";
    const term = this.shared.problem.variable("Bool", `only the old policy waives some ${kind}`, (more) =>
      kind === "tests" && this.base
        ? [equal(more, not(equal(this.tests("waived"), this.base.view.tests("waived"))))]
        : [],
    );
    this.shared.ordinary.add(not(term));
    return term;
  }

  /** A variable, which is the other view's unless one of the waivers that it `dependsOn` makes a difference. */
  private variable(
    sort: "Bool" | "Int" | "Real",
    meaning: string,
    dependsOn: readonly WaiverKind[],
    constrain: (term: Term, view: RunView) => Term[] = () => [],
    relate: (term: Term, other: Term) => Term = () => "true",
  ): Term {
    const { base, shared } = this;
    if (!base) return shared.problem.variable(sort, meaning, (term) => constrain(term, this));
    const other = base.view.variable(sort, meaning, dependsOn, constrain);
    if (!dependsOn.some((kind) => base.lacks.includes(kind))) return other;
    return shared.problem.variable(sort, `with the old waivers: ${meaning}`, (term) => [
      ...constrain(term, this),
      relate(term, other),
      implies(and(...dependsOn.map((kind) => not(this.waivesMore(kind)))), equal(term, other)),
    ]);
  }

  /** Something that is true or false of a run, and that is known only by its text. */
  fact(meaning: string, dependsOn: readonly WaiverKind[]): Term {
    return this.variable("Bool", `fact: ${meaning}`, dependsOn);
  }

  /** A fact that is true of an ordinary run. */
  usualFact(meaning: string, dependsOn: readonly WaiverKind[]): Term {
    const term = this.fact(meaning, dependsOn);
    this.shared.ordinary.add(term);
    return term;
  }

  /** That a metric whose value is text has this one. Each text stands as a number of its own. */
  isText(label: string, text: string): Term {
    const { texts } = this.shared;
    if (!texts.includes(text)) texts.push(text);
    return equal(this.variable("Real", `the text of ${label}`, ["tests"]), decimal(texts.indexOf(text)));
  }

  private evidence(meaning: string): Term {
    const term = this.fact(meaning, []);
    this.shared.complete.add(term);
    return term;
  }

  tests(status: (typeof STATUSES)[number], where?: string): Term {
    const bounds = (term: Term, view: RunView) => [
      atMost(ZERO, term),
      ...(where === undefined ? [] : [atMost(term, view.tests(status))]),
      ...(status === "waived" && !view.waives.includes("tests") ? [isZero(term)] : []),
    ];
    // A waiver changes only failing tests, and may take one out of a `where`.
    const relate = (term: Term, other: Term) => {
      if (status !== "waived") return atMost(term, other);
      return where === undefined && this.base ? equal(this.total(), this.base.view.total()) : atMost(other, term);
    };
    const dependsOn: WaiverKind[] = status === "passed" || status === "skipped" ? [] : ["tests"];
    return this.variable("Int", labelOf(`totals.${status}`, { where }), dependsOn, bounds, relate);
  }

  total(where?: string): Term {
    return plus(...STATUSES.map((status) => this.tests(status, where)));
  }

  ran(where?: string): Term {
    return plus(this.tests("passed", where), this.tests("failed", where), this.tests("broken", where));
  }

  whereWorks(where: string | undefined): Term {
    if (where === undefined || cannotFail(where, "test")) return "true";
    return this.usualFact(`no test makes this fail: ${where.trim()}`, ["tests"]);
  }

  /** Findings that no waiver covers. */
  findings(level: string, { where, tool }: Selection): Term {
    const tools = toolsOf({ tool });
    if (tools.length > 1) {
      const sum = plus(...tools.map((one) => this.findings(level, { where, tool: one })));
      this.shared.problem.assert(atMost(sum, this.findings(level, { where })));
      return sum;
    }
    const isWhole = where === undefined && tool === undefined;
    const bounds = (term: Term, view: RunView) => [
      atMost(ZERO, term),
      ...(isWhole ? [] : [atMost(term, view.findings(level, {}))]),
    ];
    return this.variable("Int", labelOf(`findings of level ${level}`, { where, tool }), ["findings"], bounds, atMost);
  }

  read(name: string, source: Selection = {}): MetricTerms {
    if (source.versus) return this.versus(name, source);
    const [family, member = ""] = name.split(".");
    if (family === "findings" && member !== "fixed") return this.ofFindings(member, source);
    return this.ofTests(name, source.where) ?? this.ofCoverage(name, source) ?? this.ofAnyKind(name, source);
  }

  private ofTests(name: string, where: string | undefined): MetricTerms | undefined {
    const status = STATUSES.find((each) => name === `totals.${each}`);
    if (!status && !["totals.tests", "totals.ran", "pass_rate"].includes(name)) return undefined;
    const [ok, ran] = [this.whereWorks(where), this.ran(where)];
    if (name === "pass_rate") {
      const value = this.ratio(name, where, (view) => [view.tests("passed", where), view.ran(where)]);
      return { value, ok: and(ok, isPositive(ran)), empty: "false" };
    }
    if (name === "totals.ran") return { value: ran, ok, empty: isZero(ran) };
    const countsTheSelection = !status || status === "skipped" || status === "waived";
    const value = status ? this.tests(status, where) : this.total(where);
    return { value, ok, empty: isZero(countsTheSelection ? this.total() : ran) };
  }

  private ratio(name: string, where: string | undefined, counts: (view: RunView) => [Term, Term]): Term {
    return this.variable("Real", labelOf(name, { where }), waiversThatAffect(name), (value, view) => {
      const [part, whole] = counts(view);
      this.shared.numbers.addRatio(value, part, whole);
      return [atMost(ZERO, value), atMost(value, "1.0")];
    });
  }

  private ofCoverage(name: string, { where }: Selection): MetricTerms | undefined {
    const [, unit, count] = /^(coverage\.(?:lines|branches))(_covered|_total)?$/.exec(name) ?? [];
    if (!unit) return undefined;
    const [covered, total] = [this.number(`${unit}_covered`, { where }), this.number(`${unit}_total`, { where })];
    const works = this.usualFact(labelOf("no path is ambiguous in the coverage", { where }), []);
    const ok = and(this.evidence("the run has coverage"), works);
    const empty = not(this.evidence(labelOf("the coverage has files", { where })));
    this.shared.problem.assert(atMost(covered, total), implies(empty, isZero(total)));
    if (count) return { value: count === "_total" ? total : covered, ok, empty };
    return { value: this.ratio(name, where, () => [covered, total]), ok: and(ok, isPositive(total)), empty: "false" };
  }

  private ofFindings(member: string, source: Selection): MetricTerms {
    const { where, tool } = source;
    const all = plus(...["error", "warning", "note", "none"].map((level) => this.findings(level, source)));
    const scans = tool === undefined ? [undefined] : toolsOf(source);
    const scanned = and(...scans.map((one) => this.evidence(labelOf("the run has a complete scan", { tool: one }))));
    const isSafe = where === undefined || cannotFail(where, "finding");
    const ok = and(scanned, isSafe ? "true" : this.usualFact(labelOf("findings can be selected", source), []));
    const level = LEVELS[member];
    if (level) return { value: this.findings(level, source), ok, empty: "false" };
    if (member === "count") return { value: all, ok, empty: "false" };
    const name = `findings.${member}`;
    if (member !== "new") return this.ofAnyKind(name, source);
    const value = this.number(name, source);
    this.shared.problem.assert(atMost(value, all));
    const canCompare = this.evidence(labelOf("the baseline has a scan to compare with", { tool }));
    return { value, ok: and(ok, canCompare), empty: "false" };
  }

  private number(name: string, source: Selection): Term {
    const { type, range } = findMetric(name, undefined) ?? {};
    const bounds = (term: Term, view: RunView) => {
      if (type === "ms") this.shared.ordinary.add(atMost(ZERO, term));
      const isNarrowed = type === "count" && source.where !== undefined && NARROWED.test(name);
      return [
        ...(type === "count" ? [atMost(ZERO, term)] : []),
        ...(range ? [atMost(decimal(range[0] ?? 0), term), atMost(term, decimal(range[1] ?? 0))] : []),
        ...(isNarrowed ? [atMost(term, view.number(name, {}))] : []),
        ...ORDERED.filter(([less]) => less === name).map(([, more]) => atMost(term, view.number(more, source))),
        ...ORDERED.filter(([, more]) => more === name).map(([less]) => atMost(view.number(less, source), term)),
      ];
    };
    const canOnlyFall = /^(findings\.new|changes\.new_failures)$/.test(name);
    const sort = type === "count" ? "Int" : "Real";
    return this.variable(
      sort,
      labelOf(name, source),
      waiversThatAffect(name),
      bounds,
      canOnlyFall ? atMost : undefined,
    );
  }

  private ofAnyKind(name: string, source: Selection): MetricTerms {
    const { where } = source;
    const value = this.number(name, source);
    const ofTests = () => ({ value, ok: this.whereWorks(where), empty: isZero(this.ran(where)) });
    if (name === "totals.flaky") this.shared.problem.assert(atMost(value, this.total(where)));
    if (name === "changes.new_failures")
      this.shared.problem.assert(atMost(value, plus(this.tests("failed", where), this.tests("broken", where))));
    if (OF_TESTS_THAT_RAN.test(name)) return ofTests();
    if (OF_CHANGED_TESTS.test(name)) return { ...ofTests(), ok: and(ofTests().ok, this.hasBaseline()) };

    if (name === "history.flaky_tests") {
      this.shared.problem.assert(atMost(value, this.total(where)));
      const ok = and(this.whereWorks(where), this.evidence("there is a history"));
      return { value, ok, empty: isZero(this.total(where)) };
    }

    const dependsOn = waiversThatAffect(name);
    if (/^tests\.duration_ms\./.test(name)) {
      const { ok, empty } = ofTests();
      const areTimed = this.usualFact(labelOf("every test has a duration", { where }), dependsOn);
      return { value, ok: and(ok, areTimed, name.endsWith(".sum") ? "true" : not(empty)), empty };
    }
    const label = labelOf(name, source);
    const empty = not(this.usualFact(`something is checked by ${label}`, dependsOn));
    return { value, ok: this.usualFact(`there is a value of ${label}`, dependsOn), empty };
  }

  hasBaseline(): Term {
    return this.evidence("there is a baseline");
  }

  private versus(name: string, source: Selection): MetricTerms {
    const now = this.read(name, { ...source, versus: undefined });
    // Waivers apply to the baseline too, where they may cover what they do not cover now.
    const differs = waiversThatAffect(name).some((kind) => this.base?.lacks.includes(kind));
    const label = `${differs ? "with the old waivers: " : ""}${labelOf(name, source)}`;
    const { type } = findMetric(name, undefined) ?? {};
    const value = this.shared.problem.variable(type === "count" ? "Int" : "Real", label, (difference) => {
      if (differs && this.base) this.shared.ordinary.add(equal(difference, this.base.view.versus(name, source).value));
      if (type === "ratio") return [atMost(decimal(-1), difference), atMost(difference, "1.0")];
      return type === "count" ? [atMost(difference, now.value)] : [];
    });
    const ok = and(now.ok, this.hasBaseline(), this.usualFact(`the baseline has a value for ${label}`, []));
    const empty = not(and(not(now.empty), this.usualFact(`the baseline is not empty for ${label}`, [])));
    return { value, ok, empty };
  }
}
