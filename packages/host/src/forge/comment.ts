import { valueAt } from "@evidence/core/internal";
import type { KyInstance } from "ky";
import type { Env } from "../tree";
import { everyItem, responseOf, textAt, tokenOwner, withClient } from "./client";
import { type PullRequest, pullRequestOf } from "./pull-request";

export interface KeptComment {
  /** The comment's first line, by which it is found again. */
  marker: string;
  text: string;
  /** Leaves a request that has no such comment as it is. */
  onlyEdit?: boolean;
  /** The pull request's number, if the job's event names none. */
  request?: number;
}

interface Comment {
  id: number;
  author: string;
  body: string;
}

/** Leaves one such comment on this job's pull or merge request. Throws a `UsageError` that says why it could not. */
export async function keepComment(comment: KeptComment, env: Env, timeout?: number): Promise<void> {
  const request = pullRequestOf(env, comment.request);
  await withClient(request, (http) => new Discussion(request, http, comment).update(), timeout);
}

class Discussion {
  private readonly json: { body: string };

  constructor(
    private readonly request: PullRequest,
    private readonly http: KyInstance,
    private readonly kept: KeptComment,
  ) {
    this.json = { body: `${kept.marker}\n\n${kept.text}` };
  }

  async update(): Promise<void> {
    const author = await tokenOwner(this.http, this.request);
    const marked = await this.marked();
    const [newest, ...older] = marked.filter((comment) => comment.author === author);
    if (newest && (await this.edit(newest))) return this.remove(older);
    // An app's token cannot ask for its own name, so any app's comment may be the one to replace.
    const mayBeOurs = author === this.request.bot && marked.some((comment) => comment.author.endsWith("[bot]"));
    if (this.kept.onlyEdit && !mayBeOurs) return;
    // Another job may have posted at the same moment. And only the answer names the author for an app's token.
    const [, ...duplicates] = await this.commentsBy(await this.post(author));
    await this.remove(duplicates);
  }

  /** Those that start with the marker, as a quotation does not. The newest comes first. */
  private async marked(): Promise<Comment[]> {
    const found = new Map<number, Comment>();
    for (const comment of (await everyItem(this.http, this.request.comments)).map((item) => this.parse(item)))
      if (comment.body.startsWith(this.kept.marker)) found.set(comment.id, comment);
    return [...found.values()].sort((a, b) => b.id - a.id);
  }

  private async commentsBy(author: string): Promise<Comment[]> {
    return (await this.marked()).filter((comment) => comment.author === author);
  }

  /** False if it was deleted in the meantime. */
  private async edit({ id }: Comment): Promise<boolean> {
    const { comment, editMethod } = this.request;
    const response = await this.http[editMethod](comment(id), { json: this.json, throwHttpErrors: unlessGone });
    await response.text();
    return response.ok;
  }

  /** Resolves to the comment's author. A request that failed may have taken effect, so it looks before it retries. */
  private async post(author: string): Promise<string> {
    const isPosted = async () => (await this.commentsBy(author)).length > 0;
    const refuseRepeat = async ({ error }: { error: Error }) => {
      // One that got no answer may take effect even later.
      if (!responseOf(error) || (await isPosted())) throw error;
    };
    try {
      const posted = this.http.post(this.request.comments, { json: this.json, hooks: { beforeRetry: [refuseRepeat] } });
      return textAt(await posted.json(), this.request.authorField);
    } catch (error) {
      if (await isPosted().catch(() => false)) return author;
      throw error;
    }
  }

  private async remove(comments: Comment[]): Promise<void> {
    for (const { id } of comments)
      await this.http.delete(this.request.comment(id), { throwHttpErrors: unlessGone }).text();
  }

  /** A deleted account's comment has no author. */
  private parse(item: unknown): Comment {
    const [id, author, body] = ["id", this.request.authorField, "body"].map((path) => valueAt(item, path) ?? "");
    return { id: Number(id), author: String(author), body: String(body) };
  }
}

const unlessGone = (status: number) => status !== 404;
