// What a project's reports say today, for `init` to fit its first policy to.
import { isFailing, isRunError, measureMetrics, type PackFacts, titleOf, UsageError } from "@evidence/core/internal";
import { importReports } from "@evidence/import";
import { whatWasRead } from "../pipeline/outputs/what-was-read";
import type { Today } from "./starter-policy";

type Survey = Pick<Today, "kinds" | "metrics" | "failing"> & { description: string[] };

export async function survey(reports: string[], onWarning: (text: string) => void): Promise<Survey> {
  const nothing = { kinds: [], metrics: [], failing: [], description: [] };
  if (reports.length === 0) return nothing;
  try {
    const { facts, summary } = await importReports(reports, { keepOutput: false });
    const run = await facts();
    const metrics = measureMetrics(run, { evaluatedAt: new Date() }, "the reports");
    const measured = (metric: string) => metrics.find(({ name }) => name === metric)?.value;
    const errors = run.tests.filter(isRunError).map(titleOf);
    if (errors.length > 0)
      onWarning(`no waiver covers a run error, so every run fails until this is mended: ${errors[0]}`);
    else if (measured("reports.count") && !measured("totals.ran"))
      onWarning("no test ran in these reports, so the policy cannot pass until one does");
    if (run.findings.state === "unreadable") onWarning(`the findings are not gated: ${run.findings.reason}`);
    const kinds: Survey["kinds"] = [];
    if (measured("reports.count")) kinds.push("tests");
    if (measured("coverage.lines_total")) kinds.push("coverage");
    if (typeof measured("findings.count") === "number") kinds.push("findings");
    return { kinds, metrics, failing: failingIn(run), description: whatWasRead(summary) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    onWarning(`the policy is not fitted to the reports: ${error.message}`);
    return nothing;
  }
}

/** By its id, if as a waiver's glob a test's title could match another test. */
function failingIn({ tests }: PackFacts): string[] {
  const failing = new Set(tests.filter((test) => isFailing(test) && !isRunError(test)));
  const others = new Set(tests.filter((test) => !failing.has(test)).flatMap((test) => [test.name, titleOf(test)]));
  const isOwn = (title: string) => !others.has(title) && !/[*?]/.test(title);
  return [...new Set([...failing].map((test) => (isOwn(titleOf(test)) ? titleOf(test) : test.id)))];
}
