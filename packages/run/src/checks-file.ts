import type { Diagnostic } from "@evidence/core/diagnostic";
import type { ChecksDocument, WrittenCheck } from "@evidence/core/generated/checks";
import { PolicyUsageError } from "@evidence/core/policy-error";
import { type Content, readDocument } from "@evidence/policy/document";
import type { Check, Checks } from "./check";
import { problemsOf } from "./lint";
import { parseTimeout, type Timeout } from "./timeout";

export const lintChecks = (content: Content, source: string): Diagnostic[] =>
  readDocument(content, source, "checks.parse").diagnose(problemsOf);

/** Throws `PolicyUsageError` with every problem. `timeout` is for the checks that have none of their own. */
export function loadChecks(content: Content, source: string, timeout: Timeout): Checks {
  const { value, diagnose } = readDocument(content, source, "checks.parse");
  const diagnostics = diagnose(problemsOf);
  if (diagnostics.length > 0) throw new PolicyUsageError([{ source, diagnostics }]);
  const { checks, protect = [] } = value as ChecksDocument;
  return { checks: checks.map((check) => normalised(check, timeout)), protect: [protect].flat() };
}

function normalised(written: WrittenCheck, timeout: Timeout): Check {
  const { id, required = true, needs = [], reports = [], run = "", exists, contains, absent } = written;
  const common = { id, required, needs: [needs].flat(), timeout: parseTimeout(String(written.timeout)) ?? timeout };
  const search = contains ?? absent;
  if (search)
    return { ...common, kind: contains ? "contains" : "absent", files: [search.files].flat(), pattern: search.pattern };
  if (exists !== undefined) return { ...common, kind: "exists", files: [exists] };
  return { ...common, kind: "run", command: run, reports: [reports].flat() };
}
