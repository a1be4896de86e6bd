// Which tools ran. A scan that did not happen finds nothing, and must not pass for a clean one.
import type { ASTNode } from "@marcbachmann/cel-js";
import { GateError } from "../base/gate-error";
import { didYouMean, quotedList } from "../base/suggest";
import { textsComparedWith } from "../cel/ast";
import type { Expression } from "../cel/compile";
import { compiled } from "../cel/evaluate";
import type { CelScope } from "../cel/scopes";
import { type FindingFacts, isAmong, type Scans, toolsOf, whyIncomplete } from "../facts/findings";
import { required } from "./metric";

/** Throws a `GateError` unless the scans of these tools, or of all, can be trusted. */
export function requireScans({ findings, scans }: FindingFacts, tools?: readonly string[]): Scans {
  const reason = scans && whyIncomplete(scans.reports, tools);
  if (scans && reason === undefined) return scans;
  const usable = reason === undefined ? findings : ({ state: "unreadable", reason } as const);
  return {
    reports: [],
    findings: required(
      usable,
      "findings report",
      "Pass a linter's or scanner's report, such as SARIF, with the others.",
    ),
  };
}

/** The names in `tool` may be in any letter case. Those in a `where` are compared as CEL does. */
export function requireToolsRan(
  scans: Scans,
  named: readonly string[],
  where: string | undefined,
  scope: CelScope,
): void {
  const listsTools = scans.reports.length > 0 && scans.reports.every(({ tools }) => tools);
  const selected = where?.includes("tool") && listsTools ? toolsSelectedBy(compiled(where, scope)) : [];
  if (named.length + selected.length === 0) return;
  const ran = toolsOf(scans);
  const absent = named.find((tool) => !isAmong(tool, ran)) ?? selected.find((tool) => !ran.includes(tool));
  if (absent === undefined) return;
  throw new GateError(
    "verdict.metric_missing",
    `the tool \`${absent}\` has no run in the reports, which are of ${quotedList(ran) || "none"}`,
    {
      hint: didYouMean(absent, ran) ?? "Pass its report with the others.",
      lacksReports: true,
    },
  );
}

/** The literals of `finding.tool == …` and `finding.tool in […]`, unless they are there to leave a tool out. */
function toolsSelectedBy({ ast, roles }: Expression): string[] {
  const visit = (node: ASTNode): string[] => {
    if (node.op === "&&" || node.op === "||") return node.args.flatMap(visit);
    if (node.op === "!=") return [];
    return textsComparedWith(node, (side) => roles.get(side) === "finding.tool").map(({ text }) => text);
  };
  return visit(ast);
}
