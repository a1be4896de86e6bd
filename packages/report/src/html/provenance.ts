import type { Judgement, Verdict } from "@evidence/core/internal";
import { present } from "../wording/text";
import { h, type Markup } from "./markup";

const identitiesOf = ({ pack, baseline, change, policy, catalog, evaluator, evaluated_at }: Verdict) => [
  ["Run", pack.run_id, pack.sha256],
  ["Baseline", baseline?.run_id, baseline?.sha256],
  ["Change", change && (change.base ? `${change.base}..${change.head ?? ""}` : "a patch"), change?.sha256],
  ["Policy", policy.id, policy.sha256],
  ["Catalog", catalog && `${catalog.id} ${catalog.version}`, catalog?.sha256],
  ["Judged by", `${evaluator} at ${evaluated_at}`],
];

/** What the verdict is about, exactly enough to derive it again. */
export function provenance(judgements: readonly Judgement[]): Markup {
  const identities = judgements.flatMap(({ verdict }) => identitiesOf(verdict)).filter(([, name]) => name);
  const distinct = new Map(identities.map((identity) => [present(identity).join(), identity]));
  const entries = [...distinct.values()].map(
    ([term, name, sha256]) => h`<dt>${term}</dt><dd>${name}${sha256 && h` <code>sha256:${sha256}</code>`}</dd>`,
  );
  return h`<footer><dl>${entries}</dl></footer>`;
}
