import { buffer } from "node:stream/consumers";
import { agentNamed } from "../agents/agents";
import { parseEvent } from "../agents/event";
import { answerTo } from "../agents/hook";
import { defineCommand } from "./command";
import { note, observer } from "./console";

export default defineCommand<"hook">({
  args: "<agent>",
  summary: "Keep a coding agent from stopping until its work passes",
  examples: ["evidence hook claude", "echo '{}' | evidence hook cursor --project web"],
  withdraws: true,

  async run({ args: [name], options, mistake }) {
    if (name === undefined) throw mistake;
    const agent = agentNamed(name);
    const event = parseEvent(process.stdin.isTTY ? new Uint8Array() : await buffer(process.stdin));
    const { refusal, notice } = await answerTo({
      agent,
      event: { ...event, mistake: mistake ?? event.mistake },
      options: { ...options, onWarning: observer.onWarning },
    });
    if (notice) note(notice);
    // The texts are masked already. Any other exit code would make the agent ignore the reply.
    process.stdout.write(`${JSON.stringify(refusal ? agent.refuse(refusal) : notice ? agent.tell(notice) : {})}\n`);
    return 0;
  },
});
