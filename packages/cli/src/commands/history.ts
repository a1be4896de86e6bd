import { didYouMean, own, plural, quotedList, UsageError } from "@evidence/core/internal";
import * as history from "@evidence/history";
import { Repository, targetRemote } from "@evidence/host";
import { oneLine } from "@evidence/report";
import { storeNamed } from "../pipeline/baseline/history-store";
import { thisMachine } from "../pipeline/machine";
import { defineCommand } from "./command";
import { print, printJson } from "./console";
import { jobView } from "./views/trends";

interface Edit {
  /** Its argument, if it must have one. */
  needs?: string;
  /** What it did to each run that it counts. */
  done: string;
  run(repository: Repository, argument?: string): number | Promise<number>;
}

const EDITS: Record<string, Edit> = {
  pull: { done: "Pulled", run: (git, remote = targetRemote(git.env)) => history.pullRuns(git, remote) },
  push: { done: "Pushed", run: (git, remote = "origin") => history.pushRuns(git, remote) },
  import: {
    needs: "<dir>",
    done: "Imported",
    run: (git, dir = "") => history.importRuns(git, history.folderStore(dir)),
  },
  export: {
    needs: "<dir>",
    done: "Exported",
    run: (git, dir = "") => history.exportRuns(git, history.folderStore(dir)),
  },
  drop: { needs: "<glob>", done: "Dropped", run: (git, glob = "") => history.dropFiles(git, glob) },
};

export default defineCommand<"history">({
  args: "[git|dir|pull|push|import|export|drop] [remote|dir|glob]",
  summary: "List the flakiest and slowing tests, or share the repository's history",
  details:
    "With `git` or a folder, it lists that history. `pull` and `push` take a remote, `import` and `export` a folder, and `drop` a glob of the history's files.",
  examples: ["evidence history", "evidence history history/", "evidence history import history/"],

  async run({ args: [word, argument], options: { job, json } }) {
    // With the forge's token, which git may need: nothing of the project's is started.
    const { cwd, ownEnv } = thisMachine();
    const repository = new Repository(cwd, ownEnv);
    const edit = own(EDITS, word ?? "");
    if (!edit) {
      if (argument !== undefined) throw new UsageError(`unexpected argument \`${argument}\``, hintFor(word));
      showTrends(storeNamed(word, repository), job, json);
      return 0;
    }
    if (edit.needs && argument === undefined)
      throw new UsageError(`\`evidence history ${word}\` needs ${edit.needs}`, "See `evidence history --help`.");
    if (job && word !== "pull") throw new UsageError(`--job does not apply to \`${word}\``, "Leave it out.");

    const changed = await edit.run(repository, argument);
    const store = history.gitStore(repository);
    const runs = (job ? history.runsOfJob(store, job) : store.files(() => true)).length;
    if (json) printJson({ changed, runs });
    else print(`${edit.done} ${plural(changed, "run")}. ${store.name} holds ${runs}${job ? " of that job" : ""}.`);
    return 0;
  },
});

const hintFor = (word = "") => didYouMean(word, Object.keys(EDITS)) ?? "See `evidence history --help`.";

function showTrends(store: history.Store, job: string | undefined, json: boolean | undefined): void {
  const report = history.trendsOf(runsIn(store, job));
  if (json) printJson(report);
  else if (report.jobs.length > 0) print(report.jobs.map(jobView).join("\n\n"));
  else
    print(
      `Too few runs to tell: ${oneLine(store.name)} has none. --record adds one, and \`evidence history pull\` brings origin's.`,
    );
}

function runsIn(store: history.Store, job: string | undefined): history.StoredRun[] {
  const all = history.allRuns(store);
  const runs = job ? all.filter((run) => run.job === job) : all;
  if (!job || runs.length > 0 || all.length === 0) return runs;
  const jobs = [...new Set(all.map((run) => run.job))].filter(Boolean);
  const choices = jobs.length > 0 ? `Its jobs are ${quotedList(jobs)}.` : "Its runs have no job: leave out --job.";
  throw new UsageError(`the history ${store.name} has no run of the job \`${job}\``, didYouMean(job, jobs) ?? choices);
}
