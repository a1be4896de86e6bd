import { examine } from "@evidence/core";
import { loadPackFacts } from "@evidence/core/node";
import { scratch } from "./cli";
import { packFiles } from "./packs";

export const AT = "2026-03-01T12:00:00Z";

export const factsOf = (pack, policies = []) => loadPackFacts(scratch(packFiles(pack)), { policies });

/** The judgement of `gates`, which are given ids, on a pack as `packFiles` describes it. */
export async function examined(gates, pack = {}, { baseline, at = AT, ...policyKeys } = {}) {
  const policy = { policy: "p", gates: gates.map((gate, index) => ({ id: `g${index}`, ...gate })), ...policyKeys };
  const earlier = baseline && (await factsOf(baseline, [policy]));
  return examine(await factsOf(pack, [policy]), policy, { evaluatedAt: at, baseline: earlier });
}

/** One gate's verdict and explanation, with its error's code and the ids of its offenders. */
export async function judgedGate(gate, pack, options) {
  const { verdict, gates } = await examined([gate], pack, options);
  const [judged] = verdict.gates;
  return { ...gates[0], ...judged, code: judged.error?.code, blamed: gates[0].offenders.listed.map(({ id }) => id) };
}
