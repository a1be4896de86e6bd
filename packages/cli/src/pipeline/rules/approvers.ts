// Whose approval the change has. The forge is asked at most once, and only when its answer could matter.
import { type Approval, once, UsageError, withHint } from "@evidence/core/internal";
import {
  type Base,
  CI_FILES,
  hasForgeToken,
  isDefaultBranchPush,
  isPullRequest,
  proposedHead,
  pullRequestHead,
  readApprovals,
} from "@evidence/host";
import type { Options } from "../../options/options";
import type { Machine } from "../machine";
import { policiesAt } from "./policies";
import { RulesCommit } from "./rules-commit";

interface Asking extends Machine {
  options: Options<"verdict" | "run">;
  isAgentWork?: boolean;
  base(): Base;
  warn(text: string): void;
}

const MOST_REFUSALS = 5;

export class Approvers {
  private ofForge: Approval[] = [];

  constructor(private readonly asking: Asking) {}

  /** Without asking the forge. */
  known(): Approval[] {
    return [...this.ofFlag(), ...this.ofForge];
  }

  /** The first answer stands, as it may have decided whose rules judge. */
  readonly ask = once(async (): Promise<Approval[]> => {
    const { options, ownEnv, isAgentWork } = this.asking;
    const mayKnow = isPullRequest(ownEnv) || isDefaultBranchPush(ownEnv);
    if (mayKnow && hasForgeToken(ownEnv) && !options.fix && !isAgentWork) this.ofForge = await this.fromForge();
    return this.known();
  });

  /** To be called if a gate is left waiting for a person. */
  explainSilence(): void {
    const { options, ownEnv, isAgentWork, warn } = this.asking;
    if (!isPullRequest(ownEnv) || hasForgeToken(ownEnv) || options.fix || isAgentWork) return;
    warn("approvals cannot be read without a token. Give this step GITHUB_TOKEN, or on GitLab GITLAB_TOKEN.");
  }

  private async fromForge(): Promise<Approval[]> {
    const { repository, ownEnv, mask, warn } = this.asking;
    const head = repository.head();
    const checkedOut = head ? [head, ...repository.parentsOf(head)] : [];
    try {
      const { approvals, refusals } = await readApprovals({ checkedOut, mayApproveOwn: this.mayApproveOwn }, ownEnv);
      for (const refusal of [...new Set(refusals)].slice(-MOST_REFUSALS)) warn(refusal);
      return approvals.map((approval) => ({ ...approval, reason: approval.reason && mask(approval.reason) }));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      warn(`approvals could not be read, so none counts: ${withHint(error)}`);
      return [];
    }
  }

  /** An approval holds for every policy, so each of the base's must allow it. */
  private readonly mayApproveOwn = async (): Promise<boolean> => {
    const { options, repository, base } = this.asking;
    const { rulesFrom, policies: given } = options;
    const id = rulesFrom === undefined ? base().commit : repository.commit(rulesFrom);
    const policies = id ? await policiesAt(new RulesCommit(id, repository), given, this.asking) : undefined;
    return Boolean(policies?.valid.length && policies.valid.every(({ self_approval }) => self_approval));
  };

  /** That of `--approve` and `--override`, masked as a verdict records it. `--fix` takes none. */
  private readonly ofFlag = once((): Approval[] => {
    const { options, env, repository, mask, warn } = this.asking;
    if (options.approve === undefined || options.fix) return [];
    const why = isPullRequest(env) && this.whyFlagDoesNotCount();
    if (why) {
      warn(`--approve does not count on this pull request, as ${why}. Approve it with a comment.`);
      return [];
    }
    const by =
      env.GITHUB_ACTOR ||
      env.GITLAB_USER_LOGIN ||
      repository.text(["config", "user.name"]) ||
      env.USER ||
      env.USERNAME ||
      null;
    const commit = pullRequestHead(env) ?? proposedHead(repository) ?? repository.head();
    return [{ by, reason: mask(options.approve), commit, source: "flag", overrides: [...new Set(options.override)] }];
  });

  /** A flag that the base's own workflow gives is the project's choice. One that the change brings is not. */
  private whyFlagDoesNotCount(): string | undefined {
    const { repository, base } = this.asking;
    const { commit } = base();
    if (commit === null) return "there is no base to show that the change did not write it";
    const differs = (...args: string[]) =>
      repository.text(["diff", "--name-only", "--no-relative", commit, ...args]) !== "";
    if (differs("--", ...CI_FILES.map((path) => `:/${path}`))) return "the change edits the CI's files";
    return differs("--text", "-G--approve|--override", "--") ? "the change writes that flag" : undefined;
  }
}
