import { canonicalHash, type Judgement, messageWithoutLines, stopsPass } from "@evidence/core/internal";
import { safeJson } from "./details";
import type { Output, RenderContext } from "./output";
import { gatesOf, unmet } from "./wording/gates";
import { flakinessOf, flakyIn, reasonOf } from "./wording/offenders";
import { onForge, type PlacedOffender, placesOf } from "./wording/places";
import { onHead } from "./wording/spots";
import { oneLine, present } from "./wording/text";

/** Marks each entry as ours, so that the report is not read back as findings. */
const ENGINE_NAME = "evidence";

/** With no entry to carry that mark, the tab does. A plain `[]` would be read as a scan that found nothing. */
const EMPTY_REPORT = "[\t]\n";

const SEVERITIES = { error: "critical", warning: "minor", note: "info", none: "info" } as const;

/** A GitLab Code Quality report of the offenders that have a place. */
export const gitlab = { name: "gitlab", render } as const satisfies Output;

function render(judgements: readonly Judgement[], { checkout }: RenderContext = {}): string {
  const seen = new Map<string, number>();
  const places = onForge(placesOf(unmet(judgements.flatMap(gatesOf))), checkout);
  const entries = places.map((place) => {
    const { offender, gate, file, first = 1, last = first } = place;
    const flakiness = flakinessOf(offender);
    const name = flakiness ? `${offender.name} (${flakiness})` : offender.name;
    const identity = identityOf(place);
    const earlier = seen.get(identity) ?? 0;
    seen.set(identity, earlier + 1);
    return {
      engine_name: ENGINE_NAME,
      check_name: oneLine(offender.kind === "finding" ? offender.name : gate.id),
      description: oneLine(present([name, offender.pointer, ...reasonOf(offender, 1).slice(0, 1)]).join(": ")),
      fingerprint: canonicalHash([identity, earlier]),
      severity: severityOf(place),
      location: { path: file.replace(/^(\.\/)+/, ""), lines: { begin: first, end: last } },
    };
  });
  const named = new Set(places.map(({ offender }) => offender.id));
  for (const { id, name, file, line = 1 } of flakyIn(judgements).filter(({ id }) => !named.has(id))) {
    // An entry must have a file, and some formats give none.
    const place = file ? onHead(checkout)({ file, ranges: [{ first: line, last: line }], root: "run" }) : undefined;
    const begin = place?.ranges[0]?.first ?? 1;
    entries.push({
      engine_name: ENGINE_NAME,
      check_name: "flaky test",
      description: oneLine(`${name}: it both passed and failed`),
      fingerprint: canonicalHash(["flaky", id]),
      severity: "minor",
      location: { path: place?.file ?? "evidence.checks.yaml", lines: { begin, end: begin } },
    });
  }
  return entries.length > 0 ? safeJson(entries) : EMPTY_REPORT;
}

/** GitLab tells new from old by fingerprint, so it holds nothing that differs between runs: no line, and no count. */
const identityOf = ({ offender: { kind, id, name, pointer, message = "" }, file }: PlacedOffender) =>
  JSON.stringify([kind, id, file, pointer, kind === "finding" && [name, messageWithoutLines({ message })]]);

function severityOf({ offender: { level, kind }, gate }: PlacedOffender): string {
  if (level) return SEVERITIES[level];
  if (!stopsPass(gate.status)) return "minor";
  return kind === "file" || kind === "mutant" || gate.status === "review" ? "major" : "critical";
}
