import type { Judgement } from "@evidence/core/internal";
import { decimal } from "../wording/numbers";
import { againstBaseline, CHANGES } from "../wording/summary";
import { oneLine } from "../wording/text";
import { testLink } from "./links";
import { foldedList, notListed } from "./lists";
import { h, type Section } from "./markup";
import { addressOfList } from "./row";

type Changes = NonNullable<Judgement["changes"]>;

/** One card, unless the policies' waivers make them see different changes. */
export function baselineSection(judgements: readonly Judgement[]): Section | undefined {
  const compared = judgements.flatMap(({ changes, verdict }) => (changes ? [{ changes, id: verdict.policy.id }] : []));
  if (compared.length === 0) return undefined;
  const agree = new Set(compared.map(({ changes }) => JSON.stringify(changes))).size === 1;
  return {
    id: "baseline",
    title: "Baseline",
    aside: againstBaseline(judgements[0]?.baseline_commit),
    body: compared
      .slice(0, agree ? 1 : undefined)
      .map(
        ({ changes, id }) =>
          h`${!agree && h`<h3>For ${id}</h3>`}<div class="card"><ul class="tiles">${tiles(changes)}</ul>${lists(changes)}</div>`,
      ),
  };
}

const tiles = (changes: Changes) =>
  CHANGES.map(({ key, one, many }) => {
    const { total } = changes[key];
    return h`<li class="${total > 0 ? key : "none"}"><b>${decimal(total)}</b> ${total === 1 ? one : many}</li>`;
  });

const WHERE_THE_REST_IS = {
  new_failures: h`See <a href="${addressOfList({ status: "new failures" })}">the list of tests</a>.`,
  removed: "They are in the baseline's reports.",
};

const lists = (changes: Changes) =>
  CHANGES.filter(({ key }) => changes[key].total > 0).map(({ key, many }) => {
    const { total, listed } = changes[key];
    const tests = listed.map(({ id, name }) => (key === "removed" ? oneLine(name) : testLink(id, name)));
    const where =
      key === "new_failures" || key === "removed" ? WHERE_THE_REST_IS[key] : "They are in the list of tests, unmarked.";
    return h`<div class="change ${key}"><h3>${many}</h3><div>${foldedList(tests, notListed(total, listed.length, where))}</div></div>`;
  });
