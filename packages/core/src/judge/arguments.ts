// A caller's typed objects get the same checks as files do, so that a slip in one can never be a pass.
import { CORE_CATALOG } from "../base/core-catalog";
import { diagnostic } from "../base/diagnostic";
import { UsageError } from "../base/errors";
import { parseTime } from "../base/formats";
import type { Catalog } from "../base/generated/catalog";
import { canonicalHash } from "../base/hash";
import { refuseUnknownOptions } from "../base/options";
import { documentOf, type Policy, PolicyUsageError, stopsJudging } from "../base/policy";
import { pathText, shown } from "../base/shape";
import type { PackFacts } from "../facts/facts";
import { checkCatalog } from "../read/catalog";
import type { Context, TimedContext } from "./context";
import { defaultPolicy } from "./default-policy";
import { checkPolicy } from "./lint";
import { requireUsable } from "./usable";

/** Stands in for the pack's snapshot. `CORE_CATALOG` may be among them, and changes nothing. */
export type Catalogs = Catalog | readonly Catalog[] | null | undefined;

export function withCatalog(facts: PackFacts, catalogs: Catalogs): PackFacts {
  const given = [catalogs ?? []].flat().find((catalog) => catalog && catalog.catalog !== CORE_CATALOG.catalog);
  if (!given || (facts.catalog && canonicalHash(given) === canonicalHash(facts.catalog.catalog))) return facts;
  const [problem] = checkCatalog(given).problems;
  if (problem) throw new UsageError(`the catalog is invalid: ${problem.message} (${problem.code})`, problem.hint);
  return { ...facts, catalog: { catalog: given, sha256: canonicalHash(given), source: null } };
}

export function requireValidPolicy(policy: Policy, facts: PackFacts): void {
  if (policy === defaultPolicy(facts)) return;
  const document = documentOf(policy ?? {});
  const source = typeof document.policy === "string" ? document.policy : "policy";
  const diagnostics = checkPolicy(document, facts.catalog?.catalog ?? null).map(({ code, path, message, hint }) =>
    diagnostic(code, [source, pathText(path)].filter(Boolean).join(", "), message, { hint }),
  );
  if (diagnostics.some(stopsJudging)) throw new PolicyUsageError([{ source, diagnostics }]);
}

export function checkedContext(context: Context): TimedContext {
  refuseUnknownOptions(context, [
    "evaluatedAt",
    "baseline",
    "baselineRecord",
    "unusableBase",
    "history",
    "keptHistory",
    "change",
    "owners",
    "rules",
    "approvals",
  ]);
  const evaluatedAt = utcTime(context?.evaluatedAt);
  if (context.baseline) requireUsable(context.baseline, "the baseline");
  return { ...context, evaluatedAt };
}

/** As the verdict records it: 2026-03-01T09:00:00.000Z. */
export function utcTime(time: string | Date | undefined, name = "`evaluatedAt`"): string {
  const date = new Date((typeof time === "string" ? parseTime(time) : time) ?? Number.NaN);
  if (Number.isNaN(date.getTime()))
    throw new UsageError(`${name} must be an RFC 3339 time, not ${shown(time)}`, "Write it as 2026-03-01T09:00:00Z.");
  return date.toISOString();
}
