// The baseline that a history gives for a base commit.
import {
  type Context,
  firstFew,
  groupedBy,
  lacksReports,
  type PackFacts,
  passesElsewhere,
  shortId,
  whyUnfinished,
  withPasses,
} from "@evidence/core/internal";
import { isDocs, type Repository } from "@evidence/host";
import { factsOfRun, labelsOfRun, type StoredRun } from "./run-file";

const MOST_ANCESTORS = 10_000;

type Baseline = Required<Pick<Context, "baseline" | "baselineRecord">>;

/** From the runs of the commit `base`, else from those of an ancestor that differs from it only in docs. */
export function findBaseline(
  runs: readonly StoredRun[],
  facts: PackFacts,
  base: string,
  repository: Repository,
): Baseline | { why: string } {
  const recorded = new Set(runs.map(({ commit }) => commit));
  const ofBase = baselineAt(base, runs, facts);
  if (typeof ofBase === "object") return ofBase;

  const why = `no ${ofBase ? "finished " : ""}run is recorded for the base commit ${shortId(base)}${ofBase ? ` (${ofBase})` : ""}`;
  for (const ancestor of ancestorsOf(base, repository).filter((commit) => commit !== base && recorded.has(commit))) {
    const difference = differenceBeyondDocs(ancestor, base, repository);
    if (difference) return { why: `${why}, and its nearest recorded ancestor ${shortId(ancestor)} ${difference}` };
    const found = baselineAt(ancestor, runs, facts);
    if (typeof found === "object") return found;
  }
  const isCut = recorded.size > 0 && repository.isShallow();
  return {
    why: `${why}, nor for an ancestor${isCut ? " in this shallow clone (`git fetch --unshallow` brings the rest)" : ""}`,
  };
}

/** One run of the commit, with the passes of its others. If it has runs and none finished, why the last did not. */
function baselineAt(commit: string, runs: readonly StoredRun[], now: PackFacts): Baseline | string | undefined {
  const ofCommit = runs.filter((run) => run.commit === commit);
  const labels = labelsOfRun(now).join("\n");
  const hasLabels = (run: StoredRun) => Number(run.labels.join("\n") === labels);
  // The latest, unless that is of other legs, or ran only some tests again.
  const candidates = ofCommit
    .toReversed()
    .sort((a, b) => hasLabels(b) - hasLabels(a) || b.tests().keys.length - a.tests().keys.length);
  let why: string | undefined;
  for (const run of candidates) {
    const facts = run.facts();
    const fault = run.unfinished ?? (run.isOld ? whyOldUnfinished(facts, runs[runs.indexOf(run) - 1], now) : undefined);
    why ??= fault;
    if (fault) continue;
    const passes = passesElsewhere(facts, factsOfOthers(run, ofCommit));
    return {
      baseline: (passes && withPasses(facts, passes)) || facts,
      baselineRecord: { commit, id: run.id, sha256: run.sha256, ...(passes && { passes }) },
    };
  }
  return why;
}

function whyOldUnfinished(facts: PackFacts, before: StoredRun | undefined, now: PackFacts): string | undefined {
  const lacks = lacksReports(facts, before && factsOfRun(before), now);
  return lacks ? "it has fewer reports than the run before it" : whyUnfinished(facts);
}

/** Most reruns have the same results, and need not be read. */
function* factsOfOthers(run: StoredRun, all: readonly StoredRun[]): Generator<PackFacts> {
  const resultsOf = ({ tests }: StoredRun) =>
    [tests().keys, tests().results].map((column) => Buffer.copyBytesFrom(column).toString("latin1")).join();
  for (const [other] of groupedBy([run, ...all], resultsOf)) if (other !== run) yield factsOfRun(other);
}

/** None comes before a commit that descends from it. */
const ancestorsOf = (commit: string, repository: Repository): string[] =>
  repository.text(["rev-list", "--date-order", `--max-count=${MOST_ANCESTORS}`, commit, "--"])?.split("\n") ?? [];

function differenceBeyondDocs(ancestor: string, base: string, repository: Repository): string | undefined {
  const names = repository.text(["diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", ancestor, base]);
  if (names === null) return "cannot be compared with it by git";
  const code = names.split("\0").filter((path) => path !== "" && !isDocs(path));
  return code.length > 0 ? `differs from it in more than docs: ${firstFew(code)}` : undefined;
}
