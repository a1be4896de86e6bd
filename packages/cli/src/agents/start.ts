// Where an agent's work starts. Its own pushes and merges move the base branch, and must not take work out of sight.
import { statSync } from "node:fs";
import { UsageError } from "@evidence/core/internal";
import { findBase, isPullRequest, type Repository, trunkOf } from "@evidence/host";
import type { StopEvent } from "./event";
import type { Conversation, Position } from "./memory";

export interface Start {
  position: Position;
  /** For the user, if there may be work that this base leaves out. */
  unjudged?: string;
}

const NO_TRUNK =
  "git names no base branch, so earlier commits were not judged. `git remote set-head origin --auto` names one.";
const NO_BEGINNING =
  "it is not known where this conversation began, so the commits that the main branch has were not judged. `evidence run --base <commit>` judges them.";
const buriedAfter = (base: string) =>
  `commits that have not passed are now on the base branch, under other people's, and were not judged. \`evidence run --base ${base.slice(0, 12)}\` judges them all.`;

/** Where HEAD left its base branch, or before that, if the branch has taken in work that has not passed. */
export function startOf(repository: Repository, head: string, event: StopEvent, conversation: Conversation): Start {
  const trunk = isPullRequest(repository.env) ? undefined : trunkOf(repository);
  const found = findBase(repository, trunk?.ref, head);
  if (found.commit === null && found.fetch)
    throw new UsageError(`there is no base to compare with: ${found.why}`, `Run \`${found.fetch}\` first.`);

  const { last, isOpen } = conversation;
  const branch = trunk && `refs/heads/${trunk.name}`;
  const isOnTrunk = branch !== undefined && branch === repository.text(["symbolic-ref", "HEAD"]);
  const made = commitsMadeOn("HEAD", repository);
  const began = last ? undefined : creationOf(event.transcript);
  const earlier = last?.base ?? (began && repository.commit(`HEAD@{${began} +0000}`));
  const at = (base: string, unjudged?: string) => ({
    position: { base, head, isOnTrunk, made: made[0]?.id },
    unjudged,
  });
  const sinceEarlier = () => (earlier && earlier !== head && repository.mergeBase(head, earlier)) || head;

  if (found.commit === null) return at(sinceEarlier(), last ? undefined : NO_TRUNK);
  if (!earlier) return at(found.commit, isOnTrunk && made[0]?.id === found.commit ? NO_BEGINNING : undefined);
  if (earlier === found.commit) return at(earlier);
  // With no remote, nobody else's work arrives.
  const isAlone = isOnTrunk && trunk?.ref === branch && !repository.commit("@{upstream}");
  if (isAlone && last?.isOnTrunk !== false) return at(sinceEarlier());

  const seen = made.findIndex(({ id, time }) => (began ? time <= began : id === last?.made));
  const own = new Set(made.slice(0, seen < 0 ? undefined : seen).map(({ id }) => id));
  // What is committed to the main branch while the agent works on another is its user's.
  if (branch && !isOnTrunk && !(isOpen && last?.isOnTrunk))
    for (const { id } of commitsMadeOn(branch, repository)) own.delete(id);
  if (last && isOpen) for (const [id = ""] of commitsBetween(last.base, last.head, repository)) own.add(id);
  const { before = found.commit, isBuried } = lastWithout(own, commitsBetween(earlier, found.commit, repository));
  return isBuried ? at(found.commit, buriedAfter(before)) : at(before);
}

/** The latest commit that has none of `own` in its history, if any is among `commits`. */
function lastWithout(own: ReadonlySet<string>, commits: string[][]): { before?: string; isBuried: boolean } {
  const holding = new Set<string>();
  const clear: string[] = [];
  let isBuried = false;
  for (const [id = "", ...parents] of commits) {
    if (!own.has(id) && !parents.some((parent) => holding.has(parent))) continue;
    holding.add(id);
    clear.push(...parents.filter((parent) => !holding.has(parent)));
    // Then no commit parts the agent's work from theirs. A merge adds no work of its own.
    isBuried ||= !own.has(id) && parents.length === 1;
  }
  return { before: commits.findLast(([id = ""]) => clear.includes(id))?.[0] ?? clear.at(-1), isBuried };
}

/** Each with its parents, which come first. */
function commitsBetween(from: string, to: string, repository: Repository): string[][] {
  const lines = repository.text(["rev-list", "--topo-order", "--reverse", "--parents", `${from}..${to}`]);
  return lines ? lines.split("\n").map((line) => line.split(" ")) : [];
}

const MADE =
  /^(\w+) \S+@\{(\d+)\} (?:commit(?! \(initial)|cherry-pick|revert|am:|(?:rebase|pull)[^:]*\((?:pick|reword|edit|squash|fixup|continue)\)|(?:merge|pull).*: Merge made)/gm;

/** Those that were made in this checkout and not fetched, as git's log of the ref tells. The latest first. */
function commitsMadeOn(ref: string, repository: Repository): { id: string; time: number }[] {
  const log = repository.text(["log", "--walk-reflogs", "-1000", "--date=unix", "--format=%H %gd %gs", ref, "--"]);
  return [...(log ?? "").matchAll(MADE)].map(([, id = "", time]) => ({ id, time: Number(time) }));
}

/** In whole seconds, as git's logs count. */
function creationOf(file: string | undefined): number | undefined {
  const created = file === undefined ? 0 : statSync(file, { throwIfNoEntry: false })?.birthtimeMs;
  return created ? Math.floor(created / 1000) : undefined;
}
