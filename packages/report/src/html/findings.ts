import { byUrgency, type Finding } from "@evidence/core/internal";
import { MAX_FINDINGS } from "../limits";
import { counted } from "../wording/numbers";
import { oneLine, present } from "../wording/text";
import { plain } from "./content";
import { sourceLink, type Targets } from "./links";
import { foldedList, foldedText, notListed } from "./lists";
import { type Content, h, type Markup, type Section } from "./markup";

/** The importer keeps this much of a message. */
const CUT_MESSAGE = /^.{4090,}…$/s;

/** CVSS's words for a score, each with the least that earns it. */
const SEVERITIES = [
  ["critical", 9],
  ["high", 7],
  ["medium", 4],
  ["low", Number.MIN_VALUE],
] as const;

export function findingsSection(findings: readonly Finding[], targets: Targets): Section | undefined {
  if (findings.length === 0) return undefined;
  const items = findings
    .toSorted(byUrgency)
    .slice(0, MAX_FINDINGS)
    .map((finding) => findingItem(finding, targets));
  const rest = notListed(findings.length, items.length, "The scanners' reports have them all.");
  const levels = ["error", "warning", "note"].map((wanted) => {
    const { length } = findings.filter(({ level }) => level === wanted);
    return length && counted(length, wanted);
  });
  return {
    id: "findings",
    title: "Findings",
    count: findings.length,
    aside: `${present(levels).join(", ")}${findings.some(({ security_severity }) => security_severity) ? "; by security severity" : ""}`,
    body: h`<div class="card padded">${foldedList(items, rest)}</div>`,
  };
}

/** @param targets undefined where it is shown at its place. */
export function findingItem(finding: Finding, targets?: Targets, badges?: Content): Markup {
  const { tool, rule, level, path, line, message, security_severity: score } = finding;
  const [severity] = SEVERITIES.find(([, least]) => score >= least) ?? [];
  const place = targets && path && sourceLink(targets, oneLine(line ? `${path}:${line}` : path), path, line);
  return h`<span class="chip level-${level}">${level}</span> <span>${oneLine(`${tool} ${rule}`)}</span>
${severity && h`<span class="badge severity-${severity}">security: ${severity} ${score}</span>`}<code class="muted">${place}</code>${badges}
${message && foldedText(plain(message).trim())}
${CUT_MESSAGE.test(message) && h`<span class="cut">Shortened to 4,096 characters. The scanner's report has the rest.</span>`}`;
}
