import { valueAt } from "@evidence/core/internal";
import type { KyInstance } from "ky";
import type { Env } from "../tree";
import { gitHubEvent, isPullRequest } from "./ci";
import { everyItem, textIn, unlessMissing } from "./client";
import { type Comment, type Forge, faultOfEdit, type Person, type Proposal, proposalOf, type Review } from "./forge";

/** A review that only comments, or is still a draft, leaves its author's last word as it was. */
const DECIDING = ["APPROVED", "CHANGES_REQUESTED", "DISMISSED"];

const FIELDS = { author: "user.login", head: "head.sha" };

export class GitHub implements Forge {
  constructor(
    private readonly http: KyInstance,
    private readonly project: string,
    private readonly env: Env,
  ) {}

  async requestFor(commit: string): Promise<Proposal | undefined> {
    if (!isPullRequest(this.env)) {
      const requests = await everyItem(this.http, `${this.project}/commits/${commit}/pulls`);
      const merged = requests.find((one) => valueAt(one, "merged_at") && valueAt(one, "merge_commit_sha") === commit);
      return merged ? proposalOf(valueAt(merged, "number"), true, FIELDS, async () => merged) : undefined;
    }
    const event = gitHubEvent(this.env);
    // A queue's branch is gh-readonly-queue/<target>/pr-<number>-<base>.
    const [, queued] = /\/pr-(\d+)-\w+$/.exec(textIn(event, "merge_group.head_ref")) ?? [];
    const number = queued ?? valueAt(event, "pull_request.number") ?? valueAt(event, "issue.number");
    if (number === undefined) return undefined;
    return proposalOf(number, queued !== undefined, FIELDS, async () =>
      valueAt(event, "pull_request.user")
        ? valueAt(event, "pull_request")
        : this.http.get(`${this.project}/pulls/${number}`).json(),
    );
  }

  async comments(number: number): Promise<Comment[]> {
    return (await everyItem(this.http, `${this.project}/issues/${number}/comments`)).map((comment) => ({
      ...statementOf(comment),
      body: textIn(comment, "body"),
      fault: valueAt(comment, "performed_via_github_app") ? "an app wrote it for them" : faultOfEdit(comment),
    }));
  }

  async reviews(number: number): Promise<Review[]> {
    // They come oldest first.
    const deciding = (await everyItem(this.http, `${this.project}/pulls/${number}/reviews`)).filter((review) =>
      DECIDING.includes(textIn(review, "state")),
    );
    const latest = new Map(deciding.map((review) => [textIn(review, "user.login"), review]));
    const approving = [...latest.values()].filter((review) => textIn(review, "state") === "APPROVED");
    if (approving.length === 0) return [];
    // After a force push, GitHub may give the new head as the commit of an earlier review.
    const events = await everyItem(this.http, `${this.project}/issues/${number}/events`).catch(unlessMissing);
    const pushes = events?.filter((event) => textIn(event, "event") === "head_ref_force_pushed") ?? [];
    return approving.map((review) => ({
      ...statementOf(review),
      commit: textIn(review, "commit_id"),
      reason: textIn(review, "body").trim() || null,
      fault: pushes.some((push) => textIn(push, "created_at") >= textIn(review, "submitted_at"))
        ? "the branch was force-pushed after it"
        : undefined,
    }));
  }

  /** `permission` gives the roles maintain and triage as write and read. */
  async mayWrite({ name }: Person): Promise<boolean> {
    const path = `${this.project}/collaborators/${encodeURIComponent(name)}/permission`;
    const answer = name && (await this.http.get(path).json().catch(unlessMissing));
    return ["admin", "write"].includes(textIn(answer, "permission"));
  }

  async isBot({ name, fields }: Person): Promise<boolean> {
    return textIn(fields, "type") === "Bot" || name.endsWith("[bot]");
  }
}

/** A deleted account's has no user. */
const statementOf = (item: unknown) => ({
  person: { name: textIn(item, "user.login"), fields: valueAt(item, "user") },
  url: textIn(item, "html_url"),
});
