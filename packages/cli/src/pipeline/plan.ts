// Step 1. All that a command knows before it does anything. It writes nothing, and what is wrong is kept for later.
import { once, UsageError } from "@evidence/core/internal";
import {
  type Base,
  DEFAULT_OUT,
  defaultOutDir,
  findBase,
  orLocalBase,
  resultFiles,
  rootOf,
  type Tree,
} from "@evidence/host";
import type { OutputFolder } from "@evidence/run";
import type { Checked } from "../options/options";
import { GIT_HISTORY } from "../options/table";
import { Ledger } from "./ledger";
import { type Machine, thisMachine } from "./machine";
import { fileOfOutput } from "./outputs/outputs";
import { Approvers } from "./rules/approvers";
import { NO_POLICIES, type Policies } from "./rules/policies";
import { type ChosenRules, checksFilesOf, chooseRules } from "./rules/rules";

export interface Request extends Checked<"verdict" | "run"> {
  command: "verdict" | "run" | "metrics";
  /** Reports or packs. `run` has none. */
  inputs: readonly string[];
  /** Keeps the printed output of tests, for a caller that may render the page. */
  keepOutput?: boolean;
  /** The work is a coding agent's: the base's rules judge it, and no approval counts. */
  isAgentWork?: boolean;
  /** The library has none, and prints nothing. */
  terminal?: Terminal;
}

export interface Terminal {
  print(text: string): void;
  color: boolean;
  /** The command, as it could be typed again. */
  commandLine: string;
}

export interface Plan extends Request, Machine {
  /** The user's own. */
  tree: Tree;
  /** Where the change starts from. It is looked for once. */
  base(): Base;
  /** The same or, in a person's own checkout, the main branch. */
  localBase(): Base;
  policies: Policies;
  rules: Omit<ChosenRules, "policies">;
  approvers: Approvers;
  ledger: Ledger;
  /** Where the verdicts go, if they are written. */
  directory: string | undefined;
  /** The same, as `run` keeps it. */
  folder: OutputFolder | undefined;
  /** As of the call, unless a time was given: checks may run for hours first. */
  now(): string;
  warn(text: string): void;
  /** What is to be undone when the command ends, in the order in which it was done. */
  cleanUps: (() => void | Promise<void>)[];
}

export async function planFor(request: Request): Promise<Plan> {
  const { command, inputs, options, isAgentWork } = request;
  const machine = thisMachine(options.sign);
  const { cwd, env } = machine;
  const warn = (text: string) => options.onWarning?.(machine.mask(text));
  const project = once(() => machine.repository.at(rootOf({ ...options, cwd })));
  const base = once(() => findBase(project(), options.base));
  const localBase = once(() => orLocalBase(base(), project()));
  const approvers = new Approvers({ ...machine, options, isAgentWork, base, warn });
  const { policies, ...rules } =
    command === "metrics"
      ? { policies: NO_POLICIES }
      : await chooseRules({ ...machine, command, options, isAgentWork, base, localBase, approvers, warn });
  const run = command === "run" ? await import("@evidence/run") : undefined;
  const folder = run && new run.OutputFolder(options.out ?? DEFAULT_OUT, env);
  const directories = folder ? [folder.path] : directoriesOf(request);

  const ledger = new Ledger(machine.repository);
  ledger.add("evidence", inputs);
  ledger.add("rules", policies.files);
  if (run) ledger.add("rules", checksFilesOf(options.checks));
  ledger.add("output", options.report?.flatMap((value) => fileOfOutput(value) ?? []) ?? []);
  for (const directory of directories) ledger.add("result", resultFiles(directory, policies.ids));
  ledger.addOptions(command, { ...options, history: options.history === GIT_HISTORY ? undefined : options.history });

  return {
    ...request,
    ...machine,
    options: { ...options, root: options.root ?? policies.root },
    mistake: request.mistake ?? policies.unreadable ?? conflictIn(request),
    tree: { cwd, env, isOurs: (path) => folder?.holds(path, cwd) ?? false },
    base,
    localBase,
    policies,
    rules,
    approvers,
    ledger,
    directory: directories[0],
    folder,
    now: () => options.evaluatedAt ?? new Date().toISOString(),
    warn,
    cleanUps: [],
  };
}

/** Where `verdict` writes, and then any other folder that it may have been meant to. */
function directoriesOf({ inputs, options: { out, trace, sign }, terminal, mistake }: Request): string[] {
  if (out !== undefined) return [out];
  if (!terminal && !trace && sign === undefined) return [];
  // The value of an unknown flag looks like one more input, so any of them may be the only one.
  return [inputs, ...(mistake ? inputs.map((input) => [input]) : [])].map(defaultOutDir);
}

function conflictIn({ command, inputs, options: o }: Request): UsageError | undefined {
  const hasWords = Array.isArray(o.command) && Boolean(o.command[0]);
  // biome-ignore format: a table
  const conflicts: [holds: unknown, message: string, hint: string][] = [
    [command === "verdict" && inputs.length === 0, "there is nothing to judge", "Name reports or a pack, such as reports/."],
    [o.command && !hasWords, "`command` must be a list of words", 'For example: ["npm", "test"].'],
    [o.command && o.checks, "--checks and a command cannot both be given", "Make the command one of the checks."],
    [o.reports && !o.command, "--reports needs a command after `--`", "In a checks file, use `reports:`."],
    [!o.fix && (o.maxPasses ?? o.fixTimeout), `${o.maxPasses ? "--max-passes" : "--fix-timeout"} applies only to --fix`, "Add --fix <command>, or leave it out."],
    [o.sign === undefined && (o.head || o.subject?.length), `${o.head ? "--head" : "--subject"} is recorded only in a receipt`, "Add --sign <key>."],
    [o.fix && (o.approve ?? o.override?.length), "--fix takes no approval, as nobody has seen what the fixer will change", "Run --fix first, look at its work, and then run again with --approve."],
    [o.override?.length && o.approve === undefined, "--override needs a reason", 'Add --approve "<reason>".'],
    [o.freshBaseline && o.baseline, "--fresh-baseline and --baseline cannot both be given", "Leave out one of them."],
    [o.record && o.fix, "--record cannot go with --fix, whose changes are in no commit", "Leave out one of them."],
    [command === "run" && /^\d+$/.test(o.job ?? "") && !(o.history || o.record || o.comment), "--job takes a job's name", "Did you mean --jobs?"],
  ];
  const [, message, hint] = conflicts.find(([holds]) => holds) ?? [];
  return message === undefined ? undefined : new UsageError(message, hint);
}
