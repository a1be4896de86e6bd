import { resolve } from "node:path";
import { firstFew, type Mutant, plural, sentenceOf } from "@evidence/core/internal";
import { parseTimeout, pathFrom, rootOf } from "@evidence/host";
import type { CheckKind, Outcome } from "../check";
import { LEAST_MUTATION_BUDGET_MS } from "../limits";
import { lintGlobs, lintTimeout } from "../lint";
import { findMutants } from "../mutants/find";
import { EarlierResults } from "../mutants/reuse";
import { tryMutants } from "../mutants/trial";

/** Makes the changed lines wrong, in a scratch copy, and records whether the tests notice. The policy judges that. */
export const mutate: CheckKind = {
  name: "mutate",
  keys: { "mutate.budget": lintTimeout, link: lintGlobs },
  load: ({ mutate: { check: id, budget } = { check: "" }, link = [] }) => ({
    mutates: id,
    async run(check, context) {
      const tests = context.checks.find((other) => other.id === id);
      const ran = context.finished?.(id);
      if (!tests || !ran) throw new Error(`the check ${check.id} was run without being linted`);
      const change = await context.change();
      const { candidates, unparsed, generated, isMeasured } = await findMutants(change, tests, ran, context);
      const usual = Math.max(2 * (ran.record.duration_ms ?? 0), LEAST_MUTATION_BUDGET_MS);
      const budgetMs = Math.min(parseTimeout(String(budget))?.ms ?? usual, check.timeout.ms);

      const earlier = EarlierResults.open(candidates, change.files, tests, ran, context);
      const reused = earlier.results.size;
      const plan = { id: check.id, tests, ran, link: [link].flat(), budgetMs, isMeasured };
      const fault = await tryMutants(candidates, earlier.results, plan, context).finally(() => earlier.save());

      const root = rootOf(context.sourceOptions);
      const mutants = [
        ...candidates.flatMap((candidate): Mutant[] => {
          const { file, line, edit, empties } = candidate;
          const status = earlier.results.get(candidate) ?? "untried";
          return status === "not counted" ? [] : [{ path: file.path, line, edit, status, empties }];
        }),
        ...unparsed.map(
          (place): Mutant => ({ ...place, edit: "this code, which does not parse, is wrong", status: "untried" }),
        ),
      ].map((mutant) => ({ ...mutant, path: pathFrom(root, resolve(context.cwd, mutant.path)).normalize() }));
      for (const mutant of mutants.filter(({ status }) => status === "survived"))
        context.say(context.mask(`${check.id}: ${mutant.path}:${mutant.line}: ${sentenceOf(mutant)}`));

      const count = (status: Mutant["status"]) => mutants.filter((mutant) => mutant.status === status).length;
      const late = count("untried") - unparsed.length;
      const said = [
        mutants.length > 0 ? `${count("killed")} killed, ${count("survived")} survived` : "there is nothing to mutate",
        reused > 0 && `${plural(reused, "result")} reused`,
        late > 0 && `${late} not tried within the budget of ${Number((budgetMs / 1000).toFixed(1))} s`,
        unparsed.length > 0 &&
          `not tried, as it does not parse: ${firstFew(unparsed.map(({ path, line }) => `${path}:${line}`))}`,
        generated.length > 0 && `left out as generated: ${firstFew(generated)}`,
      ];
      const passed: Outcome = { outcome: "pass", reason: said.filter(Boolean).join("; ") };
      return { ...(fault ?? passed), mutants, base: context.base() };
    },
  }),
};
