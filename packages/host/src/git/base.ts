// The commit that a change starts from: for its lines, its baseline and its receipt alike.

import { UsageError, valueAt } from "@evidence/core/internal";
import { fullId } from "../commit-id";
import { ciCommits, ciOf, gitHubEvent, isTrialMerge } from "../forge/ci";
import { isShowable, type Repository } from "./repository";
import { trunkOf } from "./trunk";

/** `others` are more merge bases, where each branch has merged the other. */
export type Base = { commit: string; others: string[] } | NoBase;

interface NoBase {
  commit: null;
  why: string;
  /** The command that would bring the base, if there is one and this clone lacks it. */
  fetch?: string;
  /** The full id that the user or the CI gave, which serves where only a name is needed. */
  id?: string;
  /** Set if `--base` is wrong. A clone that is only too shallow is no error. */
  error?: UsageError;
}

/** Where `head` left `named`, or else the CI's base, or else origin's default branch. */
export function findBase(repository: Repository, named?: string, head = repository.head()): Base {
  const ci = ciCommits(repository.env);
  const id = fullId(named ?? ci.base) ?? undefined;
  const refusal = (message: string, hint: string) => (named === undefined ? undefined : new UsageError(message, hint));
  if (!head) {
    const why = repository.whyUnusable() ?? "the repository has no commit";
    const error = refusal(`--base needs a git repository (${why})`, "Run it in one, or give a patch with --diff.");
    return { commit: null, why, id, error };
  }

  // The base that GitHub's event names can be older than the one that it merged with.
  const merged = named === undefined || named === ci.base ? trialMerge(repository, head)?.base : undefined;
  const wanted = merged ?? named ?? ci.base ?? (ci.target && branchNamed(ci.target, repository));
  const tip = repository.commit(wanted ?? "refs/remotes/origin/HEAD");
  const [commit, ...others] = tip ? repository.mergeBases(head, tip) : [];
  if (commit === head && named === undefined) return { commit: null, why: "HEAD has not left its base branch" };
  if (commit) return { commit, others };
  if (wanted === undefined && !tip) return { commit: null, why: "neither the CI nor git names a base" };

  const name = wanted ?? "origin/HEAD";
  const shown = isShowable(name) ? `the base ${name}` : "the value of --base";
  const why = tip ? `HEAD and ${shown} have no commit in common` : `git does not know ${shown}`;
  const refspec = tip || !isShowable(name) ? "" : refspecOf(name);
  if (repository.isShallow()) {
    const fetch = `git fetch ${repository.parentsOf(head).includes(name) ? "--depth=1" : "--unshallow"} origin${refspec}`;
    return { commit: null, why: `${why} in this shallow clone`, fetch, id: merged ?? id };
  }
  if (tip) return { commit: null, why, error: refusal(why, "Name the branch that this one left.") };
  const fetch = `git fetch origin${refspec}`;
  return { commit: null, why, fetch, id: merged ?? id, error: refusal(why, `Check the name, or run \`${fetch}\`.`) };
}

/**
 * For a person's own checkout, if `findBase` found none: where HEAD left the main branch, which on that branch is HEAD.
 * In CI that would pass whatever was pushed there.
 */
export function orLocalBase(base: Base, repository: Repository): Base {
  const { env } = repository;
  if (base.commit !== null || base.error || base.fetch || env.CI || ciOf(env)) return base;
  const trunk = trunkOf(repository);
  // A clone of one feature branch looks the same, and all that was pushed to it would pass.
  if (!trunk || (trunk.isGuess && trunk.name === repository.text(["branch", "--show-current"]))) return base;
  const local = findBase(repository, trunk.ref);
  return local.commit === null ? base : local;
}

/** The base's id, even if this clone lacks the commit. Throws if `--base` is wrong. */
export function idOfBase(base: Base): string | null {
  if (base.commit !== null) return base.commit;
  if (base.error && !base.id) throw base.error;
  return base.id ?? null;
}

/** origin's, unless the clone has only a branch of its own by that name. */
function branchNamed(name: string, repository: Repository): string {
  const isOnlyLocal = !repository.commit(`origin/${name}`) && repository.commit(`refs/heads/${name}`);
  return isOnlyLocal ? `refs/heads/${name}` : `origin/${name}`;
}

/** Its parents, if the head is the forge's trial merge of a pull request. */
function trialMerge(repository: Repository, head: string): { base?: string; proposed: string } | undefined {
  const [base, proposed] = repository.parentsOf(head);
  return proposed && isTrialMerge(head, proposed, repository.env) ? { base, proposed } : undefined;
}

/** The pull request's own head, if its trial merge is checked out. */
export function proposedHead(repository: Repository): string | undefined {
  const head = repository.head();
  return head ? trialMerge(repository, head)?.proposed : undefined;
}

/** By default, `pull_request_target` checks out code that does not have the pull request in it. */
export function refuseBaseCheckout(repository: Repository): void {
  const { env } = repository;
  if (env.GITHUB_EVENT_NAME !== "pull_request_target") return;
  const request = (path: string) => valueAt(gitHubEvent(env), `pull_request.${path}`);
  const head = repository.head();
  if (!head || head === request("head.sha") || request("merged") === true) return;
  const bases = [env.GITHUB_SHA, request("base.sha"), repository.commit(`origin/${env.GITHUB_BASE_REF}`)];
  if (!bases.includes(head)) return;
  throw new UsageError(
    "`pull_request_target` has checked out the base branch, so this would not judge the pull request's code",
    "Start the workflow with `pull_request`, which checks that code out and gives a fork no secrets.",
  );
}

/** What to ask origin for, after a space, so that git then knows `name`. Empty if it names no branch or full id. */
function refspecOf(name: string): string {
  if (fullId(name)) return ` ${name}`;
  if (!/^\w[\w./-]*$/.test(name) || /^(HEAD|[0-9a-f]{7,})$/.test(name)) return "";
  const [, branch] = /^(?:refs\/remotes\/)?origin\/(.+)/.exec(name) ?? [];
  return branch ? ` ${branch}:refs/remotes/origin/${branch}` : ` ${name}:${name}`;
}
