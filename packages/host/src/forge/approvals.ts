// Who has approved a change on GitHub or GitLab, and whose word counts.
import { type Approval, shortId } from "@evidence/core/internal";
import type { KyInstance } from "ky";
import type { Env } from "../tree";
import { pullRequestHead } from "./ci";
import { tokenOwner, withClient } from "./client";
import type { Comment, Forge, Person } from "./forge";
import { GitHub } from "./github";
import { GitLab } from "./gitlab";
import { serviceOf } from "./pull-request";

export interface Asked {
  /** The commit that is checked out, and then its parents. */
  checkedOut: readonly string[];
  /** Whether the change's author may approve it. */
  mayApproveOwn(): Promise<boolean>;
}

export interface Answer {
  approvals: Approval[];
  /** Each says why something that was meant as an approval is none. */
  refusals: string[];
}

/** What someone said, before it is known whether it counts. */
interface Claim extends Pick<Approval, "source" | "url" | "reason" | "overrides"> {
  person: Person;
  commit: string;
  fault?: string;
}

/** Throws a `UsageError` if anything could not be looked up. */
export async function readApprovals(asked: Asked, env: Env, timeout?: number): Promise<Answer> {
  const service = serviceOf(env);
  const Api = service.service === "GitHub" ? GitHub : GitLab;
  const answer = (http: KyInstance) =>
    answerOf(new Api(http, service.project, env), asked, pullRequestHead(env), () => tokenOwner(http, service));
  return withClient(service, answer, timeout);
}

async function answerOf(forge: Forge, asked: Asked, named: string | undefined, ownerOf: () => Promise<string>) {
  const answer: Answer = { approvals: [], refusals: [] };
  const [checkedOut = ""] = asked.checkedOut;
  const request = await forge.requestFor(checkedOut);
  if (!request) return answer;
  const comments = await forge.comments(request.number);
  const reviews = await forge.reviews(request.number);
  const claims: Claim[] = [
    ...comments.flatMap(claimsIn),
    ...reviews.map((review) => ({ ...review, source: "review" as const, overrides: [] })),
  ];
  if (claims.length === 0) return answer;

  const { author, head: latest } = await request.about();
  // A later push must not be taken for the commit that this job has.
  const head = named ?? (request.isMerged || asked.checkedOut.includes(latest) ? latest : checkedOut);
  const [owner, mayApproveOwn] = [await ownerOf(), await asked.mayApproveOwn()];
  async function faultOf({ person, commit, fault }: Claim): Promise<string | undefined> {
    if (fault) return fault;
    // An author can make two commits whose ids start alike.
    if (commit !== head && head.startsWith(commit)) return `it must give the commit's whole id, ${head}`;
    if (commit !== head) return `it is for commit ${shortId(commit)}, and the head is ${shortId(head)}`;
    const isAuthor = person.name === author;
    if (isAuthor && !mayApproveOwn) return "they are the change's author, and the base has no `self_approval: true`";
    // The change's code may have had the token. A sole maintainer's is their own.
    if (!isAuthor && person.name === owner) return "they own the token of this job";
    if (!(await forge.mayWrite(person))) return "they have no write access";
    return (await forge.isBot(person)) ? "it is a bot's" : undefined;
  }
  for (const claim of claims) {
    const { person, reason, source, url, overrides } = claim;
    const fault = await faultOf(claim);
    if (fault) answer.refusals.push(`the ${source} by ${person.name} approves nothing: ${fault}`);
    else answer.approvals.push({ by: person.name, reason, commit: head, source, ...(url && { url }), overrides });
  }
  return answer;
}

const COMMAND = /^\/evidence\s+(?:approve\s+([0-9a-f]+)|override\s+([0-9a-f]+)\s+(\S+))\s+(\S.*)$/i;

/** Only the lines that a comment starts with count, so one that quotes the line, as our own does, says nothing. */
function claimsIn({ body, fault, ...comment }: Comment): Claim[] {
  const lines = body.trim().split(/\s*[\r\n]\s*/);
  const end = lines.findIndex((line) => !/^\/evidence\b/i.test(line));
  return lines.slice(0, end < 0 ? undefined : end).map((line) => {
    const [, approved, overridden = "", gate, reason = null] = COMMAND.exec(line) ?? [];
    return {
      ...comment,
      source: "comment",
      commit: (approved ?? overridden).toLowerCase(),
      reason,
      overrides: gate ? [gate] : [],
      fault: reason
        ? fault
        : "write `/evidence approve <commit> <reason>` or `/evidence override <commit> <gate> <reason>`",
    };
  });
}
