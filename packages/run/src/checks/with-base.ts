import { includedBy, quotedList, shortId, UsageError } from "@evidence/core/internal";
import { selector } from "@evidence/host";
import type { CheckKind, Outcome } from "../check";
import { lintGlobs } from "../lint";
import { type Rewrites, rewritesSince } from "../old-tests/rewrites";
import { runOldTests } from "../old-tests/run-old";
import { command } from "./command";

/** If the change rewrites some files, runs a command in a copy of the work tree that has them as they were. */
export const withBase: CheckKind = {
  name: "with_base",
  keys: { with_base: lintGlobs, link: lintGlobs },
  load(written) {
    const [task, globs, link] = [command.load(written), [written.with_base ?? []].flat(), [written.link ?? []].flat()];
    return {
      command: task.command,
      oldFiles: globs,
      async run(check, context) {
        const base = context.base();
        const { beforeFixer } = context;
        const sinceBase = await rewritesSince(base, globs, context);
        requireMatches(globs, sinceBase, Boolean(task.reports?.length), base);
        const forms = [];
        // A fixer is held to them whatever it did: a test or an ignored file that it adds could sway the others.
        if (beforeFixer) {
          const { tree: commit, ignored: mayHave } = beforeFixer;
          forms.push({ when: "before the fixer", commit, mayHave, ...(await rewritesSince(commit, globs, context)) });
        }
        if (sinceBase.rewritten.length > 0 && sinceBase.digest !== forms[0]?.digest)
          forms.push({ when: `at ${shortId(base)}`, commit: base, ...sinceBase });

        if (forms.length === 0) context.say(`${check.id}: the change rewrites no old test`);
        let outcome: Outcome = { outcome: "pass" };
        for (const { when, ...form } of forms) {
          outcome = await runOldTests({ ...form, link, task }, check, context);
          if (outcome.outcome !== "pass")
            return { ...outcome, reason: `with the tests as ${when}, ${outcome.reason}`, base };
        }
        return { ...outcome, base };
      },
    };
  },
};

/** A mistyped glob would hold no test. With reports, the globs may name each place where a project could keep its tests. */
function requireMatches(globs: readonly string[], { before, now }: Rewrites, hasReports: boolean, base: string): void {
  const unmatched = includedBy(globs).filter((glob) => !before.some(selector([glob])));
  if (hasReports ? before.length + now.length === 0 : unmatched.length > 0)
    throw new UsageError(`no file matches ${quotedList(unmatched)} at ${shortId(base)}`);
}
