// What approvals need to know of a service.
import { textAt, textIn } from "./client";

export interface Person {
  name: string;
  /** As the service gave it. */
  fields: unknown;
}

export interface Proposal {
  number: number;
  about(): Promise<{ author: string; head: string }>;
  /** The job has a commit that the service made of it: in a merge queue, or on the branch that it was merged into. */
  isMerged: boolean;
}

interface Statement {
  person: Person;
  url?: string;
  /** Why it cannot count, whoever wrote it. */
  fault?: string;
}

export interface Comment extends Statement {
  body: string;
}

export interface Review extends Statement {
  commit: string;
  reason: string | null;
}

export interface Forge {
  /** The request that the job is for, or else the one that was merged as this commit. */
  requestFor(commit: string): Promise<Proposal | undefined>;
  comments(number: number): Promise<Comment[]>;
  /** Those that approve, and still stand. */
  reviews(number: number): Promise<Review[]>;
  mayWrite(person: Person): Promise<boolean>;
  isBot(person: Person): Promise<boolean>;
}

/** @param fields where the service's answer has the request's author and head. */
export const proposalOf = (
  number: unknown,
  isMerged: boolean,
  fields: { author: string; head: string },
  read: () => Promise<unknown>,
): Proposal => ({
  number: Number(number),
  isMerged,
  about: () =>
    read().then((request) => ({ author: textAt(request, fields.author), head: textAt(request, fields.head) })),
});

/** Anyone who may write to the repository can edit another's comment. GitHub's times are in whole seconds. */
export function faultOfEdit(comment: unknown): string | undefined {
  const age = Date.parse(textIn(comment, "updated_at")) - Date.parse(textIn(comment, "created_at"));
  return Math.abs(age) < 1000 ? undefined : "it was edited, so write a new one";
}
