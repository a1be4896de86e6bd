import { findingsIn, type Judgement } from "@evidence/core/internal";
import { SCRIPT, STYLE } from "../generated/assets";
import type { Facts, RenderContext } from "../output";
import { gatesOf } from "../wording/gates";
import { overallResult, RESULT_WORDS } from "../wording/summary";
import { banner, figuresOf, titleOf } from "./banner";
import { baselineSection } from "./baseline";
import { causesSection, groupByCause } from "./causes";
import { changedFilesOf } from "./changed-files";
import { checkEndings } from "./checks";
import { componentsSection } from "./components";
import { decisions } from "./decisions";
import { durationsSection } from "./durations";
import { readFiles } from "./files";
import { findingsSection } from "./findings";
import { gatesSection } from "./gates";
import { h, json, navigation, sectionMarkup, trusted } from "./markup";
import { OffenderLists } from "./offenders";
import { provenance } from "./provenance";
import { rowsOf } from "./rows";
import { sourceSection } from "./source";
import { testsSection } from "./tests";
import { trendsSection } from "./trends";

const NO_FACTS: Facts = {
  tests: [],
  failureNotes: new Map(),
  screenshots: new Map(),
  checks: { state: "absent" },
  run: null,
};

const SECURITY_POLICY = [
  "default-src 'none'",
  `script-src '${SCRIPT.hash}'`,
  `style-src '${STYLE.hash}'`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** The verdict and the source are plain HTML; only the list of tests needs the script. */
export async function page(judgements: readonly Judgement[], context: RenderContext): Promise<string> {
  // The tests of a pack that could not be judged may be partial.
  const judged = judgements.some(({ run }) => run) ? context.facts : undefined;
  const facts = judged ?? NO_FACTS;
  const { source, baseline, history } = context;
  const files = await readFiles(facts, context.files);
  const { rows, shared } = rowsOf(facts, judgements, files, context);
  const causes = groupByCause(rows, facts);
  const findings = judged ? findingsIn(judged) : [];
  const changed = judged && source ? changedFilesOf(judged, source) : [];

  // The source is made first, as only then is it known which lines can be linked to.
  const targets = { tests: new Map(rows.map((row) => [row.id, row])), source: new Set<string>() };
  const code = source && sourceSection(changed, source, targets.source);
  const lists = new OffenderLists(targets, findings);
  const [gates, failures] = [
    gatesSection(judgements, { lists, endings: checkEndings(facts, files) }),
    causesSection(causes),
  ];
  // Failures that no gate minds, such as the baseline's, must not push the reason for the result out of sight.
  const doFailuresBlock = judgements
    .flatMap(gatesOf)
    .some(({ status, offenders }) => status === "fail" && lists.areFailures(offenders));
  const sections = [
    ...(doFailuresBlock ? [failures, gates] : [gates, failures]),
    code,
    findingsSection(findings, targets),
    componentsSection(judgements),
    baselineSection(judgements),
    testsSection(rows, causes),
    judged && history && trendsSection(judged, history),
    durationsSection(rows),
  ].filter((section) => section !== undefined);
  return h`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${SECURITY_POLICY}">
<meta name="generator" content="evidence">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${RESULT_WORDS[overallResult(judgements)]} · ${titleOf(judgements)}</title>
<link rel="icon" href="data:,">
<style>${trusted(STYLE.text)}</style>
</head>
<body>
${banner(judgements, rows, facts.run, judged && figuresOf(judged, baseline, changed))}
${navigation(sections)}
<main>
${decisions(judgements, context, lists)}
${sections.map(sectionMarkup)}
</main>
${provenance(judgements)}
<script type="application/json" id="rows">${json(rows)}</script>
<script type="application/json" id="shared">${json(shared)}</script>
<script>${trusted(SCRIPT.text)}</script>
</body>
</html>
`.markup;
}
