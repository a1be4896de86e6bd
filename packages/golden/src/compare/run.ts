// Any run at all, as variables: its tests and findings, and how they relate. Whatever is asserted here must be true of every run.
import type { Gate, Waiver } from "@evidence/core/internal";
import { Numbers } from "./numbers";
import { and, atMost, decimal, equal, implies, isZero, not, Problem, plus, type Term, ZERO } from "./smt";
import { cannotFail } from "./where";

export type WaiverKind = "tests" | "removed" | "findings";

export const ANY_WAIVER: WaiverKind[] = ["tests", "removed", "findings"];

export function kindOf({ removed, findings }: Waiver): WaiverKind {
  if (removed) return "removed";
  return findings ? "findings" : "tests";
}

/** What a gate reads. */
export type Selection = Pick<Gate, "where" | "tool" | "versus">;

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
export const toolsOf = ({ tool = [] }: Selection): string[] =>
  [...new Set([tool].flat().map((name) => name.toLowerCase()))].sort();

export function labelOf(name: string, source: Selection = {}): string {
  const { where, versus } = source;
  const tools = toolsOf(source);
  const ofTools = tools.length > 0 ? ` of ${JSON.stringify(tools).slice(1, -1)}` : "";
  return `${name}${ofTools}${versus ? " versus the baseline" : ""}${where === undefined ? "" : ` where ${where.trim()}`}`;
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
    readonly base?: { view: RunView; lacks: readonly WaiverKind[] },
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
  variable(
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

  /** That the run has some kind of evidence. */
  evidence(meaning: string): Term {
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
}
