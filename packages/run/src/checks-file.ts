import { type Diagnostic, PolicyUsageError } from "@evidence/core/internal";
import { type Duration, parseTimeout } from "@evidence/host";
import { type Content, readDocument } from "@evidence/policy/internal";
import type { Check, Checks, Protection } from "./check";
import { CHECK_KINDS } from "./checks";
import { problemsOf } from "./checks-problems";
import type { ChecksDocument, WrittenCheck, WrittenProtection } from "./generated/checks";

/** @param components those of the policy, if it has any. */
export const lintChecks = (content: Content, source: string, components?: readonly string[]): Diagnostic[] =>
  read(content, source, components).diagnostics;

function read(content: Content, source: string, components?: readonly string[]) {
  const { value, diagnose, typedAt } = readDocument(content, source, "checks.parse");
  return { value, diagnostics: diagnose((document) => problemsOf(document, typedAt, components)) };
}

/** Throws `PolicyUsageError` with every problem. `timeout` is for the checks that have none of their own. */
export function loadChecks(
  content: Content,
  source: string,
  timeout: Duration,
  components?: readonly string[],
): Checks {
  const { value, diagnostics } = read(content, source, components);
  if (diagnostics.length > 0) throw new PolicyUsageError([{ source, diagnostics }]);
  const { checks, protect = [], install, ...rest } = value as ChecksDocument;
  const { label, exclude, retries, root, strip_prefix, attach, catalog, metrics } = rest;
  return {
    checks: checks.map((check) => loadCheck(check, timeout)),
    protect: protectionsOf([protect].flat()),
    reading: { label, exclude, retries, root, stripPrefix: strip_prefix, attach, catalog, metrics },
    install: install === undefined ? undefined : loadCheck({ id: "install", run: install }, timeout),
  };
}

/** A plain glob that starts with `!` leaves files out of every entry. */
function protectionsOf(written: readonly WrittenProtection[]): Protection[] {
  const globs = written.filter((entry) => typeof entry === "string");
  const exceptions = globs.filter((glob) => glob.startsWith("!"));
  const entries = written
    .filter((entry) => typeof entry !== "string")
    .map(({ files, allow, keys }) => ({
      files: [files, exceptions].flat(),
      allow,
      keys: keys ? [keys].flat() : undefined,
    }));
  return globs.length > 0 ? [{ files: globs }, ...entries] : entries;
}

function loadCheck(written: WrittenCheck, defaultTimeout: Duration): Check {
  const { id, severity, required = severity !== "warning", needs = [], component } = written;
  const kind = CHECK_KINDS.find(({ name }) => name in written);
  if (!kind) throw new Error(`the schema allows the check ${id}, which is of no kind`);
  const timeout = parseTimeout(String(written.timeout)) ?? defaultTimeout;
  const task = kind.load(written);
  return {
    id,
    required,
    ...(severity === "review" && { severity }),
    needs: [...new Set([needs, task.mutates ?? []].flat())],
    timeout,
    ...(component !== undefined && { component }),
    ...task,
  };
}
