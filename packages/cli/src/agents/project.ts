// Which project an agent is working on.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { realPath } from "@evidence/core/node/internal";
import { CHECKS_FILE, foldersToTop, isFolder, type Repository, spellingsOf } from "@evidence/host";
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

/** Of the work tree that a folder is in. Outside one, the folder itself. */
export const topOf = (folder: string) => foldersToTop(folder).at(-1) ?? folder;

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
