// The change that is judged: the patch of `--diff`, or what git has since the base.
import { type Change, once } from "@evidence/core/internal";
import { type Base, type ChangeWithTexts, changeToJudge, type Repository, textsSince } from "@evidence/host";
import type { Plan } from "../plan";
import { needsOf } from "../rules/policies";
import { withSyntax } from "./syntax";

export interface ChangeReader {
  /** The patch of `--diff`. It is read once, as it may be standard input. */
  patch?(): Promise<ChangeWithTexts>;
  /** The change as it is now, if a policy uses it. A pack that `hasOwn` keeps that, unless another was named. */
  change(hasOwn?: boolean): Promise<Change | undefined>;
  /** The same with nothing parsed, which is enough to follow a test to another file. */
  editsOnly(): Promise<Change | undefined>;
}

export function changeReader(plan: Plan, project: Repository, base: () => Base): ChangeReader {
  const { command, options, policies, ledger, warn } = plan;
  const { diff } = options;
  const patch = diff === undefined ? undefined : once(() => changeToJudge(project, diff));
  const needs = needsOf(policies);
  const isNamed = diff !== undefined || options.base !== undefined;
  const isRequired = command === "metrics" ? isNamed : needs.has("change");
  // Tests are followed through the files that a change moves, but can be compared without it.
  const isUsed = isRequired || needs.has("baseline") || needs.has("history");

  // Now, so that a mistyped base does not cost a run of the checks.
  const named = isRequired && !patch && options.base !== undefined ? base() : undefined;
  if (named?.commit === null && named.error) throw named.error;

  /** Undefined if there is no base, which is not an empty change. */
  function sinceBase(): Promise<ChangeWithTexts> | undefined {
    const found = base();
    if (found.commit !== null) return textsSince(project, found.commit, ledger.isOurs, found.others);
    if (!isRequired) return undefined;
    if (found.fetch) warn(`the change cannot be worked out: ${found.why}. Run \`${found.fetch}\` first.`);
    return undefined;
  }

  async function change(hasOwn = false) {
    if (!isUsed || (hasOwn && !isNamed)) return undefined;
    const texts = await (patch ?? sinceBase)();
    return texts && withSyntax(texts, project, command === "metrics" ? undefined : needs);
  }
  const editsOnly = async () => (isUsed ? (await (patch ?? sinceBase)())?.change : undefined);
  return { patch, change, editsOnly };
}
