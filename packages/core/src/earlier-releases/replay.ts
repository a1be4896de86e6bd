// What a replay may not hold against a verdict that another release wrote.
import type { GateVerdict, Verdict } from "../base/generated/verdict";
import type { Path } from "../base/shape";
import type { Traced } from "../base/traced";

/** `derived`, with what is the release's own taken from the record: its name, its choice of offenders, and its messages. */
export function asRecorded(derived: Traced, verdict: Verdict, gates: Traced["gates"] = []): Traced {
  return {
    verdict: {
      ...derived.verdict,
      evaluator: verdict.evaluator,
      // 0.1.0 did not record a baseline that only a catalog's metric used, nor 0.2.0 a change that only moved files.
      baseline: verdict.baseline && derived.verdict.baseline,
      change: verdict.change && derived.verdict.change,
      // 0.2.0 did not keep what it took from the history.
      history: verdict.history && derived.verdict.history && verdict.history,
      // A check's gate has no author, so its `message` is ours too.
      gates: derived.verdict.gates.map((gate, index) =>
        gate.metric?.startsWith("check.") ? { ...gate, message: verdict.gates[index]?.message ?? null } : gate,
      ),
    },
    gates: derived.gates.map((gate, index) => ({ ...gate, offenders: gates[index]?.offenders ?? gate.offenders })),
  };
}

/** Whether a path leads to one of our own sentences, or to a hash that covers them. */
export function isWording(path: Path): boolean {
  const [key, parent, grandparent] = path.toReversed();
  if (parent === undefined) return key === "hash" || key === "trace";
  return parent === "error" ? key === "message" || key === "hint" : grandparent === "unchecked" && key === "reason";
}

/** 0.1.0 did not apply `--exclude` to a baseline's reports. */
export const readWholeBaseline = ({ evaluator }: Verdict): boolean => evaluator === "evidence 0.1.0";

/** In 0.2.0, `rules-unchanged` blocked. These are today's gates as it would have judged them, if they differ. */
export function withBlockingRules(gates: GateVerdict[], { evaluator }: Verdict): GateVerdict[] | undefined {
  const rules = gates.find(({ id, severity }) => id === "check.rules-unchanged" && severity === "review");
  if (!rules || evaluator !== "evidence 0.2.0") return undefined;
  const status = rules.status === "review" ? "fail" : rules.status;
  return gates.map((gate) => (gate === rules ? { ...gate, severity: "blocking", status } : gate));
}

const isBefore030 = ({ evaluator }: Verdict) => ["evidence 0.1.0", "evidence 0.2.0"].includes(evaluator);

export const passedWithoutExitCode = (verdict: Verdict): boolean => verdict.result === "pass" && isBefore030(verdict);

/** Whether several packs are known by the hash of their sealed merge, even if that was not written. */
export const hashedSealedMerge = isBefore030;
