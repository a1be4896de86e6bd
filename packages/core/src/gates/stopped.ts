// A failed build fails every gate after it. That is their status, but what there is to fix is the build.
import { checksOf } from "../facts/checks";
import type { WaivedRun } from "../metrics/waived-run";
import type { JudgedGate } from "./kind";

/** The same gates, with `stopped_by` on each that had nothing to judge because a check did not pass. */
export function markStopped(gates: readonly JudgedGate[], { facts, tests }: WaivedRun): JudgedGate[] {
  const records = checksOf(facts);
  const lostReports = records.flatMap(({ id, starved, stopped_by = id }) => (starved ? stopped_by : []));

  function stoppersOf({ verdict: { status, metric = "", error }, explanation }: JudgedGate): string[] {
    if (status === "pass" || status === "approved") return [];
    if (metric.startsWith("check.")) {
      const own = records.filter(({ id, outcome }) => `check.${id}` === metric && outcome !== "pass");
      // In a merged pack, it may have run and failed on another shard.
      return own.every(({ stopped_by }) => stopped_by) ? own.flatMap(({ stopped_by }) => stopped_by ?? []) : [];
    }
    const lacksReports = error ? status !== "errored" : tests.length === 0 && explanation.scope.of === "tests";
    return lacksReports ? lostReports : [];
  }

  return gates.map((gate) => {
    const stopped_by = [...new Set(stoppersOf(gate))];
    return stopped_by.length > 0 ? { ...gate, explanation: { ...gate.explanation, stopped_by } } : gate;
  });
}
