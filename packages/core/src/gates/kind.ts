import type { Problem } from "../base/diagnostic";
import type { GateError } from "../base/gate-error";
import type { Catalog } from "../base/generated/catalog";
import type { GateExplanation } from "../base/generated/judgement";
import type { Gate } from "../base/generated/policy";
import type { GateVerdict } from "../base/generated/verdict";
import type { ContextInput } from "../cel/scopes";
import type { Blamed } from "../metrics/metric";
import type { Examined } from "../metrics/selection";
import type { WaivedRun } from "../metrics/waived-run";

export interface Outcome extends Examined, Pick<GateVerdict, "actual" | "trust" | "current" | "baseline"> {
  holds: boolean;
  note?: string;
  /** The gate could not be judged, though it has a value and a scope to show. */
  error?: GateError;
  /** It does not hold only because another check failed first. */
  wasNotRun?: boolean;
  offenders?: () => Blamed | undefined;
}

/** One gate of any kind, ready to be judged. */
export interface GateEvaluator extends Pick<GateVerdict, "op" | "expected">, Pick<GateExplanation, "type"> {
  /** The keys that say what the gate is about. */
  about: Pick<GateVerdict, "metric" | "expr" | "file" | "over">;
  unit?: string;
  /** Throws a `GateError` if the gate cannot be judged. */
  evaluate(): Outcome;
}

export interface GateKind {
  /** The key that makes a gate one of this kind. The policy's schema says which keys go with it. */
  key: keyof Gate;
  /** Paths are from the gate. Keys of the wrong shape have been taken out. */
  lint(gate: Gate, catalog: KnownCatalog): Problem[];
  /** What it takes from the context. */
  needs(gate: Gate, catalog: Catalog | undefined): ContextInput[];
  /** For a gate that has been linted. */
  evaluator(gate: Gate, run: WaivedRun): GateEvaluator;
}

/** Undefined when it is not known yet; null when it is known that there is none. */
export type KnownCatalog = Catalog | null | undefined;

export interface JudgedGate extends Pick<Blamed, "allFailures"> {
  verdict: GateVerdict;
  explanation: GateExplanation;
}
