// The hook's side of the protocol: an event on stdin, and nothing but the reply on stdout.
import { printable, type UsageError } from "@evidence/core/internal";
import type { Options } from "../options/options";
import { agentNamed } from "./agents";
import { parseEvent } from "./event";
import { answerTo } from "./hook";

/** What it is given has been masked. */
const note = (text: string) => void process.stderr.write(`${printable(text)}\n`);

/** Resolves to the exit code, which is 0: with any other, an agent ignores the reply. */
export async function reply(name: string, options: Options<"hook">, mistake?: UsageError): Promise<number> {
  const agent = agentNamed(name);
  const event = parseEvent(Buffer.concat(process.stdin.isTTY ? [] : await process.stdin.toArray()));
  const { refusal, notice } = await answerTo({
    agent,
    event: { ...event, mistake: mistake ?? event.mistake },
    options: { ...options, onWarning: (text) => note(`warning: ${text}`) },
  });
  if (notice) note(notice);
  process.stdout.write(`${JSON.stringify(refusal ? agent.refuse(refusal) : notice ? agent.tell(notice) : {})}\n`);
  return 0;
}
