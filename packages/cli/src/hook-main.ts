// `evidence hook` alone, which is bundled apart: an agent starts it at every stop, and the whole command is slow to load.
import { isAgent } from "./agents/agents";
import { reply } from "./agents/reply";

/** Resolves to the exit code. It takes the words that `init` writes, and leaves any others to the whole command. */
export async function main(argv: string[]): Promise<number> {
  const [, agent = "", ...flags] = argv;
  const take = (flag: string) => (flags[0] === flag && flags[1] ? flags.splice(0, 2)[1] : undefined);
  const [project, policy] = [take("--project"), take("--policy")];
  if (!isAgent(agent) || flags.length > 0) return (await import("./main")).main(argv);
  return reply(agent, { project, policies: policy ? [policy] : undefined });
}
