import { valueAt } from "@evidence/core/internal";
import type { KyInstance } from "ky";
import type { Env } from "../tree";
import { isPullRequest } from "./ci";
import { everyItem, textIn, unlessMissing } from "./client";
import { type Comment, type Forge, faultOfEdit, type Person, type Proposal, proposalOf, type Review } from "./forge";

/** The lowest role that may push. */
const DEVELOPER = 30;

const FIELDS = { author: "author.username", head: "sha" };

export class GitLab implements Forge {
  constructor(
    private readonly http: KyInstance,
    private readonly project: string,
    private readonly env: Env,
  ) {}

  async requestFor(commit: string): Promise<Proposal | undefined> {
    const number = this.env.CI_MERGE_REQUEST_IID;
    if (number)
      return proposalOf(number, false, FIELDS, () => this.http.get(`${this.project}/merge_requests/${number}`).json());
    if (isPullRequest(this.env)) return undefined;
    const requests = await everyItem(this.http, `${this.project}/repository/commits/${commit}/merge_requests`);
    // A fast-forward makes no merge commit.
    const landedAs = (one: unknown) =>
      textIn(one, "merge_commit_sha") || textIn(one, "squash_commit_sha") || textIn(one, "sha");
    const merged = requests.find((one) => textIn(one, "state") === "merged" && landedAs(one) === commit);
    return merged ? proposalOf(valueAt(merged, "iid"), true, FIELDS, async () => merged) : undefined;
  }

  async comments(number: number): Promise<Comment[]> {
    const { CI_MERGE_REQUEST_PROJECT_URL, CI_PROJECT_URL } = this.env;
    const page = CI_MERGE_REQUEST_PROJECT_URL || CI_PROJECT_URL;
    const notes = await everyItem(this.http, `${this.project}/merge_requests/${number}/notes`);
    return notes
      .filter((note) => !valueAt(note, "system"))
      .map((note) => ({
        person: { name: textIn(note, "author.username"), fields: valueAt(note, "author") },
        url: page && `${page}/-/merge_requests/${number}#note_${valueAt(note, "id")}`,
        body: textIn(note, "body"),
        fault: faultOfEdit(note),
      }));
  }

  /** GitLab's approvals name no commit. */
  async reviews(): Promise<Review[]> {
    return [];
  }

  /** `all` takes in the members of the groups above the project. */
  async mayWrite(person: Person): Promise<boolean> {
    const member = await this.about(`${this.project}/members/all`, person);
    return Number(valueAt(member, "access_level")) >= DEVELOPER && textIn(member, "state") === "active";
  }

  async isBot(person: Person): Promise<boolean> {
    return valueAt(await this.about("users", person), "bot") === true;
  }

  private about(path: string, { fields }: Person): Promise<unknown> {
    return this.http
      .get(`${path}/${Number(valueAt(fields, "id"))}`)
      .json()
      .catch(unlessMissing);
  }
}
