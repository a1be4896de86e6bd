// The Action's inputs and the GitLab template's variables, which have the same names.
import { UsageError } from "@evidence/core/internal";
import type { CiJob, Env } from "@evidence/host";

export type Inputs = ReturnType<typeof inputsOf>;

export function inputsOf({ service, isOnDefault, isPush, isProtected }: CiJob, env: Env) {
  const variableOf = (name: string) => `EVIDENCE_${name.toUpperCase()}`;
  const shown = (name: string) => (service === "GitHub" ? `the input \`${name}\`` : variableOf(name));
  const text = (name: string) => env[variableOf(name)]?.trim() || undefined;
  const list = (name: string) => text(name)?.split(service === "GitHub" ? /\s*\n\s*/ : /\s+/);
  function toggle(name: string, usual: boolean): boolean {
    const value = text(name) ?? String(usual);
    if (value === "true" || value === "false") return value === "true";
    throw new UsageError(`${shown(name)} cannot be \`${value}\``, "Write true or false.");
  }
  if (text("run") && text("checks"))
    throw new UsageError(`${shown("run")} and ${shown("checks")} cannot both be given`, "Leave out one of them.");
  return {
    run: text("run"),
    checks: text("checks"),
    reports: list("reports") ?? ["reports/"],
    policies: list("policy") ?? [],
    label: text("label"),
    args: service === "GitHub" ? quotedWords(text("args") ?? "") : (list("args") ?? []),
    comment: toggle("comment", true),
    record: toggle("record", isOnDefault || (isPush && isProtected)),
    upload: toggle("upload", true),
    isSigned: text("signing_key") !== undefined,
  };
}

const QUOTED = /"([^"]*)"|'([^']*)'|\\(.)/gs;

/** Quotes and backslashes keep words together, and nothing is expanded. */
function quotedWords(text: string): string[] {
  if (/["']/.test(text.replace(QUOTED, "")))
    throw new UsageError("the input `args` has a quote that is not closed", "Close it, or put a backslash before it.");
  const words = text.match(new RegExp(`(?:${QUOTED.source}|\\S)+`, "gs")) ?? [];
  return words.map((word) => word.replace(QUOTED, "$1$2$3")).filter(Boolean);
}
