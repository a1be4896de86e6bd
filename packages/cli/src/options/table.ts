// Every option, once: its type, its flag, its help and where it applies. The flags, `--help`, the library's types and
// the file ledger all follow from this table.
import type { PolicyProblems } from "@evidence/core/internal";
import { POLICY_FILE } from "@evidence/host";
import type { PolicyInput } from "@evidence/policy/internal";
import { OUTPUT_FORMATS } from "@evidence/report";
import {
  age,
  count,
  list,
  metricValues,
  type OptionType,
  plain,
  printing,
  reason,
  retries,
  text,
  time,
  timeout,
  toggle,
  webAddress,
} from "./types";

/** The value of `--history` that names the repository's own. */
export const GIT_HISTORY = "git";
export const DEFAULT_TIMEOUT = { ms: 30 * 60_000, text: "30m" };
export const SOLVER_TIMEOUT = { ms: 30_000, text: "30s" };
export const DEFAULT_PASSES = 3;

// biome-ignore format: a list
export type CommandName =
  | "verdict" | "run" | "init" | "hook" | "history" | "comment" | "ci" | "metrics" | "lint" | "import" | "validate"
  | "finalize" | "merge" | "index" | "test" | "backtest" | "compare" | "verify" | "keygen";

/**
 * A command, or a part of one: `reading` turns reports into a run, `baseline` applies to a baseline's reports too,
 * `ladder` holds each tier to it, and `trial` is kept in the command that a fixer tries its work with.
 */
export type Use = CommandName | "reading" | "baseline" | "ladder" | "trial";

/** `AbortSignal`, written so that our declarations also compile without the types of Node or the DOM. */
type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Type } } ? Type : never;
/** An interface keeps `Signal` unresolved in them. */
interface SignalOption extends OptionType<Signal, Signal> {}
const signal: SignalOption = plain();

/**
 * @param help none for an option that only the library has.
 * @param flag if it is not the name in kebab case, or has a short form: `-p, --policy`.
 */
function option<const Name extends string, Type, const U extends Use>(
  name: Name,
  type: Type,
  uses: readonly U[],
  help?: string,
  flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
) {
  const [, short, long = ""] = /^(?:-(\w), )?--(.+)/.exec(flag) ?? [];
  return { name, type, uses, help, flag: long, short };
}

const JUDGING = ["verdict", "run"] as const;
const CHECKS = ["run", "trial"] as const;
const TRIAL = ["verdict", "run", "trial"] as const;
const READING = ["verdict", "metrics", "import", "verify", "reading"] as const;
const TIER = ["verify", "ladder"] as const;
const LIBRARY = ["verdict", "run", "metrics", "import", "verify", "ladder", "baseline"] as const;

/** By the heading that they have in a long help. */
// biome-ignore format: a table
export const OPTIONS = {
  "Running checks": [
    option("checks", text("file"), CHECKS, "The checks file; by default evidence.checks.yaml"),
    option("command", plain<readonly string[]>(), ["run"]),
    // What the pack and the reports call it, if its words may hold a secret.
    option("commandName", text(), ["run"]),
    option("reports", list("glob", "declared"), CHECKS, "A report that the command after -- writes"),
    option("jobs", count, CHECKS, "How many checks may run at a time; by default 1"),
    option("timeout", timeout, CHECKS, `The time limit of each check that sets none; by default ${DEFAULT_TIMEOUT.text}`),
    option("with", list("commit"), CHECKS, "Another change, for a cross_change check to compare with"),
    option("writer", text("name"), CHECKS, "Who wrote the change; a review by that model is refused"),
    option("signal", signal, ["run"]),
  ],
  "Fixing failures": [
    option("fix", text("command"), ["run"], "Until it passes, give this shell command the correction brief and run again"),
    option("maxPasses", count, ["run"], `With --fix, how often the checks may run; by default ${DEFAULT_PASSES}`),
    option("fixTimeout", timeout, ["run"], `The time limit of each turn of the fixer; by default ${DEFAULT_TIMEOUT.text}`),
    option("rerunCommand", text(), ["run"]),
  ],
  Policy: [
    option("policies", list<string | PolicyInput>("file"), TRIAL, `The policy; by default ${POLICY_FILE}, else the built-in one`, "-p, --policy"),
    option("rulesFrom", text("commit"), TRIAL, "Read the rules from this commit, and ask for review if the work tree's differ"),
    option("evaluatedAt", time, [...TRIAL, "backtest"], "Judge as at this RFC 3339 time, not now", "--at"),
    option("lint", printing(toggle), ["verdict"], "Only lint the policies, as `evidence lint` does"),
    option("policy", text("file"), ["backtest"], `The new policy; by default ${POLICY_FILE}`, "-p, --policy"),
    option("against", text("file"), ["backtest"], "The old policy"),
  ],
  Approval: [
    option("approve", reason, JUDGING, "Accept the gates that need review, and record why"),
    option("override", list("gate"), JUDGING, "With --approve, also accept this blocking gate, in an emergency"),
  ],
  "Who signed": [
    option("key", list("file"), ["verify"], "The signer's public key, or env:VARIABLE; a receipt needs it"),
    option("ladder", text("file"), TIER, "Check that each tier of this ladder has a pass among the receipts"),
  ],
  "What the receipt must say": [
    option("head", text("commit"), TIER, "The commit that the receipt must be for; in a git work tree, by default HEAD"),
    option("anyCommit", toggle, TIER, "Accept a receipt for any commit, not only HEAD"),
    option("sameTree", toggle, TIER, "Also accept another commit of exactly the tree that was judged"),
    option("base", text("commit"), TIER, "The base that its change must have been judged against"),
    option("checks", text("file"), ["verify"], "The checks file that must have been run"),
    option("rulesFrom", text("commit"), TIER, "The commit that the rules must have come from"),
    option("subject", list("file"), TIER, "A built file that the receipt must be for"),
    option("maxAge", age, TIER, "How old the verdict may be, such as 12h or 7d"),
    option("allowOverride", toggle, TIER, "Accept a pass in which a person overrode a blocking gate"),
    option("previous", text("receipt"), ["verify"], "The receipt that it must follow"),
  ],
  "Judging again": [
    option("pack", list("input"), ["verify"], "What was judged: a pack, or reports"),
    option("policy", plain<string | PolicyInput>("file"), ["verify"], "The policy that must have been applied; for a receipt, by default the project's of that name", "-p, --policy"),
    option("baseline", list("input"), ["verify"], "What the run was compared with: a pack, or reports"),
    option("history", text("git|dir"), ["verify"], "The history that the verdict took its baseline from, or whose runs to check it against; a baseline is looked for in git"),
    option("diff", text("file"), ["verify"], "The change that was judged, if the pack does not hold it"),
  ],
  Options: [
    option("pullRequest", toggle, ["init"], "Write gates on what a change does, not on the whole project"),
    option("ci", text("system"), ["init"], "As --pull-request, with a workflow that runs it: github or gitlab"),
    option("agent", text("name"), ["init"], "Add a stop hook for a coding agent: claude, codex or cursor"),
    option("project", text("dir"), ["hook"], "The project's folder, from the repository's top; by default the outermost with a checks file"),
    option("policies", list("file"), ["hook"], `The policy; by default ${POLICY_FILE}`, "-p, --policy"),
    option("noTry", toggle, ["init"], "Do not try the checks, so that none is left out and no test waived"),
    option("job", text("name"), ["history"], "Only this job; by default every one"),
    option("catalog", text("file"), ["lint"], "The catalog that `metrics.*` and `requires` are checked against"),
    option("profile", text("L0|L1"), ["validate"], "L0 is the run and its results; L1 adds logs, steps and failure records. By default the config's, else L0"),
    option("endedAt", text("time"), ["finalize"], "When the run ended, in RFC 3339; by default now"),
    option("config", text("file"), ["validate", "finalize"], "The JSON config; by default $EVIDENCE_CONFIG, else ~/.testmuai/evidence/config.json"),
    option("runId", text("id"), ["merge"], "The merged pack's run id (required)"),
    option("out", text("pack"), ["merge"], "Where to write it; must not exist (required)", "-o, --out"),
    option("rulesPath", text("file"), ["merge"], "Which packs take part, and what becomes of tests that share an id", "--rules"),
    option("title", text("text"), ["merge"], "Its title; by default that of the first pack"),
    option("finalize", toggle, ["merge"], "Seal it, with the latest time of the packs"),
    option("policy", text("file"), ["test"], "Try this policy on the same cases", "-p, --policy"),
    option("update", toggle, ["test"], "Rewrite the expectations to what happened, keeping comments"),
    option("requireCoverage", toggle, ["test"], "Fail on a gate that no case makes fail, or an answer that none expects of a judge"),
    option("live", toggle, ["test"], "Also run the judge's command on each case"),
    option("prompt", text("file"), ["test"], "Try this prompt on the same cases"),
    option("report", list("junit[=file]"), ["test"], "Also write JUnit XML, or with no file print it instead"),
    option("smt", toggle, ["compare"], "Print the problem in SMT-LIB, and do not solve it"),
    option("timeout", timeout, ["compare"], `The time limit of each run of z3; by default ${SOLVER_TIMEOUT.text}`),
    option("out", text("name"), ["keygen"], "Write <name>.key and <name>.pub", "-o, --out"),
  ],
  Output: [
    option("out", text("dir"), ["verdict"], "Where verdicts go; by default beside the pack, or here", "-o, --out"),
    option("out", text("dir"), ["run"], "Where the pack and the verdicts go; by default .evidence", "-o, --out"),
    option("out", text("file", "pack"), ["import"], "The pack to write", "-o, --out"),
    option("report", printing(list("format[=file]")), JUDGING, `Also write a report, or with no file print it instead: ${OUTPUT_FORMATS.join(", ")}`),
    option("comment", toggle, JUDGING, "Keep the Markdown report as one comment on the pull or merge request"),
    option("commentFile", text("file", "output"), JUDGING, "Write that comment to a file, for `evidence comment` to post from another job"),
    option("pageUrl", webAddress, JUDGING, "Where the HTML report will be, for the comment to link to; by default the CI's run"),
    option("json", printing(toggle), [...JUDGING, ...TIER, "history", "metrics", "lint", "import", "validate", "finalize", "merge", "index", "test", "backtest", "compare", "keygen"], "Print the result as JSON"),
    option("pack", text("file", "pack"), ["verdict"], "Also keep the reports, or the merge of the packs, as this sealed pack"),
    option("onOutput", plain<(text: string) => void>(), ["run"]),
    option("onWarning", plain<(text: string) => void>(), LIBRARY),
    option("onPolicyWarning", plain<(problems: PolicyProblems) => void>(), LIBRARY),
    option("onProgress", plain<(phase: string, done: number, total: number) => void>(), LIBRARY),
  ],
  "Comparing with earlier runs": [
    option("baseline", list("input", "evidence"), [...TRIAL, "metrics", "backtest"], "An earlier run to compare with: a pack, or reports"),
    option("history", text("git|dir", "context"), TRIAL, "Where earlier runs are kept, for flakiness and the baseline; by default git, in `run` and in CI"),
    option("freshBaseline", toggle, CHECKS, "Trust no recorded run: make the baseline on the base commit"),
    option("all", toggle, CHECKS, "Run the checks of every component, and carry none from the base's run"),
    option("record", toggle, JUDGING, "Add this run to the history, under its commit"),
    option("job", text("name"), TRIAL, "The job whose history it is; by default the CI's name for it"),
  ],
  "The change": [
    option("base", text("commit"), [...TRIAL, "metrics", "backtest"], "The commit that the change was made against; by default the CI's, else git's"),
    option("diff", text("file", "context"), [...JUDGING, "metrics", "backtest"], "The change as a unified diff, in place of git's; - is standard input"),
  ],
  "Reading reports": [
    option("exitCode", plain<number | string>("n"), READING, "The exit code of the runner that wrote the reports"),
    option("exclude", list("glob"), [...READING, ...CHECKS, "baseline"], "Leave out the files that match"),
    option("retries", retries, [...READING, ...CHECKS, "baseline"], "Treat tests of the same name as attempts of one test, for reruns that write new reports"),
    option("label", text("pattern"), [...READING, ...CHECKS, "baseline"], "Read labels from each test report's path below its input, as in '{os}/{shard}'"),
    option("root", text("dir"), [...READING, ...CHECKS, "baseline"], "The folder that source paths are relative to; by default the project's"),
    option("stripPrefix", list("text"), [...READING, ...CHECKS, "baseline"], "Take a container's or another machine's prefix off source paths"),
  ],
  "Adding to the run": [
    option("attach", list("file", "evidence"), [...READING, ...CHECKS], "Keep a file as attachments/<name>"),
    option("catalog", text("file", "evidence"), READING, "The catalog of your own metrics, kept with the run"),
    option("catalog", text("file", "rules"), CHECKS, "The catalog of your own metrics, kept with the run and guarded as a rule"),
    option("metrics", metricValues, [...READING, ...CHECKS], "Store a value of one of the catalog's metrics", "--metric"),
    option("runId", text("id"), READING, "The run's id; by default derived from the reports"),
    option("runId", text("id"), ["run"], "The run's id; by default its time and a random part"),
    option("title", text("text"), [...READING, "run"], "The run's title"),
  ],
  Proof: [
    option("trace", toggle, JUDGING, "Also write the judging as a chain of events, <policy id>.trace.jsonl"),
    option("sign", text("key", "context"), JUDGING, "Also write <policy id>.receipt.json, signed with this key file or env:VARIABLE"),
    option("head", text("commit"), JUDGING, "The commit that the receipt is for; by default the CI's, else git's"),
    option("subject", list("file", "artifact"), JUDGING, "A built file that the receipt is also for"),
  ],
};
