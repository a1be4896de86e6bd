// Whether an agent may stop. Most stops are of work that has been judged, so the pipeline is loaded only for the others.
import { clip, isUserFixable, messageOf, withHint, withoutKeys } from "@evidence/core/internal";
import type { Repository } from "@evidence/host";
import { briefOfError, oneLine } from "@evidence/report";
import { CHECKING_VARIABLE, thisMachine } from "../pipeline/machine";
import type { StopEvent } from "./event";
import type { Judging } from "./judge";
import { type Conversation, Memory, type WorkResult } from "./memory";
import { type Project, projectOf, topOf } from "./project";
import { startOf } from "./start";
import { Work } from "./work";

const MOST_REFUSALS = 3;
const MAX_ERROR_LENGTH = 2000;

const UNCHANGED =
  "No file has changed since this was judged, so the checks were not run again. If the cause was outside the files, run the command above, and your next stop is judged anew.";
const LAST_REFUSAL =
  "This is the last refusal. If you cannot put it right, tell the user that the gate does not pass, and why.";

export interface Stop extends Pick<Judging, "agent" | "options"> {
  event: StopEvent;
}

/** With neither, the agent stops in silence. */
export interface Answer {
  /** Sends the agent back to work. */
  refusal?: string;
  /** For its user, as it stops. */
  notice?: string;
}

/** It never throws: what went wrong is a refusal too. */
export async function answerTo(stop: Stop): Promise<Answer> {
  const { agent, event, options } = stop;
  if (event.isCutShort) return {};
  try {
    const machine = thisMachine();
    const project = projectOf(agent, event, machine, options.project);
    // An agent that a check starts, such as a reviewer, would wait for the run that waits for it.
    // Two projects of one repository would wait for each other.
    const checking = machine.env[CHECKING_VARIABLE];
    if (checking && topOf(checking) === project.top) return {};
    const repository = machine.repository.at(project.top);
    const memory = new Memory(repository, project.folder);
    const id = [agent.name, event.conversation];
    const before = memory.conversation(id);
    const conversation = { ...before };
    const judged = await judgeWork(stop, repository, project, memory, conversation).catch(resultOfError);
    const answer = decide(judged, conversation);
    if (JSON.stringify(conversation) !== JSON.stringify(before)) await memory.keepConversation(id, conversation);
    return answer;
  } catch (error) {
    // Refusals cannot be counted, so the agent's own word keeps them from going on for ever.
    const { brief, summary } = resultOfError(error);
    return event.followsRefusal ? { notice: `evidence: ${summary}` } : { refusal: `${brief}\n${LAST_REFUSAL}` };
  }
}

/** Undefined if there is no work. It notes the base in the conversation. */
async function judgeWork(
  { agent, event, options }: Stop,
  repository: Repository,
  project: Project,
  memory: Memory,
  conversation: Conversation,
): Promise<WorkResult | undefined> {
  if (event.mistake) throw event.mistake;
  const head = repository.head();
  let work: Work | undefined;
  if (head) {
    const { position, unjudged } = startOf(repository, head, event, conversation);
    conversation.last = position;
    conversation.unjudged = unjudged ?? conversation.unjudged;
    work = new Work(repository, project, { base: position.base, head }, options.policies);
    if (work.files.size === 0) return undefined;
    const known = work.judgedIn(memory);
    if (known) return { ...known, brief: `${known.brief}\n${UNCHANGED}\n` };
  }
  return (await import("./judge")).judge({ agent, options, project, memory, work });
}

/** It brings the conversation up to date. */
function decide(judged: WorkResult | undefined, conversation: Conversation): Answer {
  const { refusals = 0, unjudged } = conversation;
  const letStop = (isOpen: boolean, why?: string): Answer => {
    Object.assign(conversation, { refusals: 0, isOpen, unjudged: undefined });
    const notices = [why && `needs-operator: ${why}`, unjudged].flatMap((text) => (text ? `evidence: ${text}` : []));
    return notices.length > 0 ? { notice: notices.join("\n") } : {};
  };
  if (!judged || judged.result === "pass") return letStop(false);
  // An agent cannot approve. It is told once, so that it can undo what its task does not need.
  if (judged.review && judged.review === conversation.review)
    return letStop(false, `a person must review this work. ${judged.summary}`);
  if (refusals >= MOST_REFUSALS) return letStop(true, `the gate does not pass after three refusals. ${judged.summary}`);
  conversation.isOpen = true;
  conversation.refusals = refusals + 1;
  conversation.review = judged.review ?? conversation.review;
  return { refusal: conversation.refusals < MOST_REFUSALS ? judged.brief : `${judged.brief}\n${LAST_REFUSAL}` };
}

function resultOfError(error: unknown): WorkResult {
  const message = isUserFixable(error) ? withHint(error) : `internal error: ${messageOf(error)}`;
  const text = clip(thisMachine().mask(withoutKeys(message)), MAX_ERROR_LENGTH);
  return {
    result: "errored",
    brief: briefOfError(text),
    summary: `The work could not be judged: ${oneLine(text, MAX_ERROR_LENGTH)}`,
  };
}
