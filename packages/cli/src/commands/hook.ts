import { reply } from "../agents/reply";
import { defineCommand } from "./command";

export default defineCommand<"hook">({
  args: "<agent>",
  summary: "Keep a coding agent from stopping until its work passes",
  details: "The agent is claude, codex or cursor. It calls this with its event on standard input.",
  exits: { 0: "It replied. Whether the agent may stop is in the reply" },
  examples: ["evidence hook claude", "echo '{}' | evidence hook cursor --project web"],
  withdraws: true,

  run: ({ args: [agent], options, mistake }) =>
    agent === undefined ? Promise.reject(mistake) : reply(agent, options, mistake),
});
