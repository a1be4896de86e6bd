// The rules and the protected files, before the checks and after them.
import { resolve } from "node:path";
import { type CheckRecord, firstFew, rulesRecord } from "@evidence/core/internal";
import { pathFrom } from "@evidence/host";
import { type CheckRun, forbiddenChanges, protectedFiles, withoutByProducts } from "@evidence/run";
import type { Plan } from "../plan";
import type { ResolvedChecks } from "./checks";

/** Call it before the checks, and its result after them. That gives the records to add to theirs. */
export async function watchProtected(plan: Plan, { protect, work }: ResolvedChecks) {
  const { rules, ledger, tree, repository, options } = plan;
  // Only a report that is named outright: a folder of reports may hold protected files too.
  const outputs = ledger.paths("declared").map((path) => resolve(tree.cwd, path));
  const guarded = { inputs: ledger.paths("rules"), protect, outputs };
  // Before any check can put a file back.
  const before = await protectedFiles(guarded, tree);
  const isOurs = (path: string) =>
    tree.isOurs(path) || outputs.includes(path) || (ledger.isOurs(path) && !repository.tracks(path));
  const differences = await rules.compared?.ofProtected(before.all.keys(), isOurs);

  return async (run?: CheckRun): Promise<CheckRecord[]> => {
    const after = await protectedFiles(guarded, tree);
    const reports = new Set(run?.checks.flatMap(({ written }) => written?.reports.map(({ absolute }) => absolute)));
    const touched = await forbiddenChanges(guarded, [before, after], tree.cwd, (path) => work.hasAdded(path));
    const changed = withoutByProducts(touched, guarded, repository).filter(
      (path) => !reports.has(path) && !isOurs(path),
    );
    const standing = work.standingObjection();
    if (changed.length > 0 && (options.fix || work.isUnreviewed))
      await work.addRewritten(changed, before.all, after.all);

    const paths = changed.map((path) => pathFrom(tree.cwd, path));
    const rewritten = paths.map((path) => [path, "a check changed it"] as const);
    const ofRules = rules.compared
      ? rulesRecord(rules.compared.summary(new Map([...rewritten, ...(differences ?? [])])))
      : rules.uncompared;
    return [ofRules, standing, paths.length > 0 ? rewrittenRecord(paths) : undefined].flatMap((record) => record ?? []);
  };
}

const rewrittenRecord = (paths: string[]): CheckRecord => ({
  id: "run.protected",
  required: true,
  outcome: "fail",
  reason: `a check changed what is protected: ${firstFew(paths)}. Make that change before the run, or leave the files out of \`protect\` with \`!\`.`,
});
