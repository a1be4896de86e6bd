// Which project an agent is working on, and where its work started.
import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { realPath } from "@evidence/core/node/internal";
import {
  CHECKS_FILE,
  findBase,
  foldersToTop,
  isFolder,
  isPullRequest,
  type Repository,
  spellingsOf,
  trunkOf,
} from "@evidence/host";
import type { Machine } from "../pipeline/machine";
import type { Agent } from "./agents";
import type { StopEvent } from "./event";

/** Paths are absolute. */
export interface Project {
  /** Where its checks run. */
  folder: string;
  /** Of its work tree. Outside a repository, the same. */
  top: string;
}

const topOf = (folder: string) => foldersToTop(folder).at(-1) ?? folder;

export const hasChecks = (folder: string): boolean =>
  spellingsOf(CHECKS_FILE).some((name) => existsSync(join(folder, name)));

/** @param named from the repository's top. By default, the outermost folder that has checks. */
export function projectOf(agent: Agent, event: StopEvent, machine: Machine, named?: string): Project {
  const started = agent.homeVariable && machine.env[agent.homeVariable];
  const [home = machine.cwd, ...others] = [started, event.cwd, machine.cwd, ...event.roots].flatMap((path) =>
    path && isFolder(path) ? realPath(path) : [],
  );
  // An agent may move to another work tree. Another repository's checks are not ours to run.
  const moved = started ? others.slice(0, 1).filter((path) => isOtherWorkTree(path, home, machine.repository)) : [];
  const places = [...moved, home, ...(started ? [] : others)];
  const projects = places.flatMap((place) => {
    const top = topOf(place);
    const folders = named === undefined ? foldersToTop(place).reverse() : [resolve(top, named)];
    return folders.map((folder) => ({ folder, top }));
  });
  const [first = { folder: home, top: home }] = projects;
  const isInRepository = existsSync(join(first.top, ".git"));
  // The checks file may have been deleted, and the base's then judges.
  return projects.find(({ folder, top }) => hasChecks(folder) && (top === first.top || !isInRepository)) ?? first;
}

function isOtherWorkTree(folder: string, home: string, repository: Repository): boolean {
  if (topOf(folder) === topOf(home)) return false;
  const [one, other] = [folder, home].map((cwd) => {
    const shared = repository.at(cwd).text(["rev-parse", "--git-common-dir"]);
    return shared && realPath(resolve(cwd, shared));
  });
  return Boolean(one) && one === other;
}

/**
 * Where HEAD left its base branch. On a main branch with no remote the agent's own commits would move that, so there it
 * is where the conversation began.
 * @param earlier the base of the conversation's last stop.
 */
export function baseOf(repository: Repository, head: string, { transcript }: StopEvent, earlier?: string): string {
  const trunk = isPullRequest(repository.env) ? undefined : trunkOf(repository);
  const base = findBase(repository, trunk, head);
  if (base.commit === null && base.fetch)
    throw new UsageError(`there is no base to compare with: ${base.why}`, `Run \`${base.fetch}\` first.`);
  const isOnTrunk = base.commit === head && trunk?.startsWith("refs/heads/");
  if (base.commit !== null && !(isOnTrunk && trunk === repository.text(["symbolic-ref", "HEAD"]))) return base.commit;
  const start = earlier ?? headAtCreationOf(transcript, repository) ?? head;
  return start === head ? head : (repository.mergeBase(head, start) ?? head);
}

function headAtCreationOf(file: string | undefined, repository: Repository): string | null {
  const created = file === undefined ? 0 : statSync(file, { throwIfNoEntry: false })?.birthtimeMs;
  return created ? repository.commit(`HEAD@{${Math.floor(created / 1000)} +0000}`) : null;
}
