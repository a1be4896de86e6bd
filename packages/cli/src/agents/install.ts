// What `init --agent` writes: the stop hook, and a few lines in AGENTS.md.
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { foldersToTop, POLICY_FILE, pathFrom, type Repository, shellWords, textOf } from "@evidence/host";
import { formatAsProject } from "@evidence/run";
import { thisMachine } from "../pipeline/machine";
import type { Agent } from "./agents";
import { topOf } from "./project";
import { installedCommand, withHook } from "./settings";

const GUIDE = "AGENTS.md";
const HEADING = "## The release gate";

const guideFor = (command: string) => `${HEADING}

- When you stop, a hook judges all the work on this branch. \`${command}\` shows the result sooner.
- Fix the causes. Do not delete, skip or weaken a test, or edit the policy, the checks or the hook, to get a pass.
- Only a person may use \`--approve\`. If your task needs a change that is up for review, keep it and say why.
`;

const NOT_STARTED = "evidence did not start, so this work is unchecked. Install it, or tell the user.";

export interface Installation {
  warnings: string[];
  /** What its user has yet to do. */
  todo: string[];
  /** Says what it wrote. */
  write(): string[];
}

/** It writes nothing yet, so that settings which cannot be edited stop `init` before it starts. */
export async function planHook(agent: Agent, policyFile: string): Promise<Installation> {
  const { cwd, env, repository } = thisMachine();
  const top = topOf(cwd);
  // Where the agent has been started before, it will be again.
  const home = foldersToTop(cwd).find((folder) => existsSync(join(folder, dirname(agent.settingsFile)))) ?? cwd;
  const installed = installedCommand(cwd);
  const policy = policyFile === POLICY_FILE ? [] : ["--policy", policyFile];
  const words = ["hook", agent.name, ...(top === cwd ? [] : ["--project", pathFrom(top, cwd)]), ...policy];
  const [from, start] = agent.home ? [home, agent.home] : [top, "$(git rev-parse --show-toplevel)"];
  const program = installed ? `"${start}"/${shellWords([pathFrom(from, installed)])}` : "evidence";

  const path = pathFrom(cwd, join(home, agent.settingsFile));
  const { text, warnings } = await withHook(path, agent, orRefusal(`${program} ${shellWords(words)}`, agent), cwd);
  const isOnPath = (env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "evidence")));
  const todo = [
    ...(installed || isOnPath ? [] : ["Put `evidence` on the PATH, where the hook looks for it."]),
    ...(home === top ? [] : [`Start ${agent.title} in ${pathFrom(top, home)}, where it reads these settings.`]),
    ...(agent.todo ? [agent.todo] : []),
  ];
  const run = shellWords([...(installed ? ["npx"] : []), "evidence", "run", ...policy]);
  return { warnings, todo, write: () => [writeSettings(path, text, repository), writeGuide(run)] };
}

/** A command that is not found would let the agent stop. It refuses only once, as nothing here can count. */
const orRefusal = (command: string, { firstStop, refuse }: Agent) =>
  `${command} || { grep -Eq '${firstStop}' && echo '${JSON.stringify(refuse(NOT_STARTED))}'; }`;

function writeSettings(path: string, text: string | undefined, repository: Repository): string {
  if (text === undefined) return `Kept ${path}, which has the hook`;
  const isNew = !existsSync(path);
  mkdirSync(dirname(path), { recursive: true });
  // In place, so that a link stays one.
  writeFileSync(path, text);
  if (isNew) formatAsProject(repository, [path]);
  return `Added a stop hook to ${path}`;
}

function writeGuide(command: string): string {
  const before = textOf(GUIDE);
  if (before.includes(HEADING)) return `Kept ${GUIDE}, which tells of the gate`;
  const gap = before === "" || /\n\r?\n$/.test(before) ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  appendFileSync(GUIDE, (gap + guideFor(command)).replaceAll("\n", before.includes("\r\n") ? "\r\n" : "\n"));
  return `Added a few lines to ${GUIDE}`;
}
