import { reply } from "../agents/reply";
import { defineCommand } from "./command";

export default defineCommand<"hook">({
  args: "<agent>",
  summary: "Keep a coding agent from stopping until its work passes",
  examples: ["evidence hook claude", "echo '{}' | evidence hook cursor --project web"],
  withdraws: true,

  run: ({ args: [agent], options, mistake }) =>
    agent === undefined ? Promise.reject(mistake) : reply(agent, options, mistake),
});
