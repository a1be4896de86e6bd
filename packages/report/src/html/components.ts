import type { Judgement } from "@evidence/core/internal";
import { counted, decimal, share } from "../wording/numbers";
import { shortCommit } from "../wording/summary";
import { oneLine } from "../wording/text";
import { movement } from "./banner";
import { h, type Section } from "./markup";
import { addressOfList } from "./row";

/** Which ran, and which were carried from which run. */
export function componentsSection(judgements: readonly Judgement[]): Section | undefined {
  const { verdict, components = [] } = judgements.find(({ verdict }) => verdict.components) ?? {};
  if (!verdict?.components) return undefined;
  const { ran, carried } = verdict.components;
  const origin = carried && (carried.commit ? shortCommit(carried.commit) : `the run ${oneLine(carried.run_id)}`);
  const names = [...new Set([...ran, ...(carried?.components ?? []), ...components.map(({ name }) => name)])];
  const rows = names.map((name) => {
    const {
      tests = 0,
      failing = 0,
      coverage = null,
      baseline_coverage,
    } = components.find((it) => it.name === name) ?? {};
    const link = h`<a href="${addressOfList({ component: oneLine(name) })}">${decimal(tests)}</a>`;
    return h`<tr><th scope="row">${oneLine(name)} ${carried?.components.includes(name) && h`<span class="badge">carried</span>`}</th>
<td>${tests > 0 ? link : 0}</td><td class="${failing > 0 ? "failed" : "none"}"><b>${decimal(failing)}</b></td>
<td>${coverage !== null && h`${share(coverage)} ${movement(coverage, baseline_coverage)}`}</td></tr>`;
  });
  const taken =
    carried && `; ${decimal(carried.components.length)} not affected by the change, and carried from ${origin}`;
  return {
    id: "components",
    title: "Components",
    count: names.length,
    aside: `${counted(ran.length, "component")} ran${taken ?? ""}`,
    body: h`<div class="card"><table><tr><th>Component</th><th>Tests</th><th>Failing</th><th>Coverage</th></tr>${rows}</table></div>`,
  };
}
