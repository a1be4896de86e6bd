// The coding agents, and how each speaks to the hook that it starts when it wants to stop.
import { didYouMean, own, quotedList, UsageError } from "@evidence/core/internal";

export interface Agent {
  /** As `init --agent` and `hook` take it. */
  name: string;
  title: string;
  /** From the folder in which the agent is started. */
  settingsFile: string;
  /** What that file must have besides its hooks. */
  required?: Record<string, unknown>;
  /** The key of its stop hooks, under `hooks`. */
  event: string;
  /** One item of that list. The timeout is in seconds. */
  entry(command: string, timeout: number): object;
  /** Holds the folder in which it was started, if the hook may be started in another. */
  homeVariable?: string;
  /** How its shell names the folder of its settings. Without one, that is reached from the repository's top. */
  home?: string;
  /** Matches the event of a stop that no hook has refused before, for `grep -E`. */
  firstStop: string;
  /** The reply that sends it back to work. */
  refuse(reason: string): object;
  /** The reply that lets it stop, with a message for its user. */
  tell(message: string): object;
  /** What its user must do before it runs the hook. */
  todo?: string;
}

const LIKE_CLAUDE = {
  event: "Stop",
  entry: (command, timeout) => ({ hooks: [{ type: "command", command, timeout }] }),
  firstStop: "stop_hook_active.: *false",
  refuse: (reason) => ({ decision: "block", reason }),
  tell: (systemMessage) => ({ systemMessage }),
} satisfies Partial<Agent>;

const AGENTS: Record<string, Omit<Agent, "name">> = {
  claude: {
    ...LIKE_CLAUDE,
    title: "Claude Code",
    settingsFile: ".claude/settings.json",
    homeVariable: "CLAUDE_PROJECT_DIR",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is for a shell
    home: "${CLAUDE_PROJECT_DIR:-.}",
  },
  codex: {
    ...LIKE_CLAUDE,
    title: "Codex",
    settingsFile: ".codex/hooks.json",
    todo: "Trust the hook with /hooks in Codex, which skips it until then.",
  },
  cursor: {
    title: "Cursor",
    settingsFile: ".cursor/hooks.json",
    required: { version: 1 },
    event: "stop",
    // We count refusals ourselves. Cursor's own limit would end them for the rest of the conversation.
    entry: (command, timeout) => ({ command, timeout, loop_limit: null }),
    home: ".",
    firstStop: "loop_count.: *0",
    refuse: (followup_message) => ({ followup_message }),
    // Its only message starts another turn. What the hook prints on stderr is in its Hooks output.
    tell: () => ({}),
  },
};

export const isAgent = (name: string): boolean => Object.hasOwn(AGENTS, name);

export function agentNamed(name: string): Agent {
  const agent = own(AGENTS, name);
  if (agent) return { name, ...agent };
  const names = Object.keys(AGENTS);
  throw new UsageError(`unknown agent \`${name}\``, didYouMean(name, names) ?? `The agents are ${quotedList(names)}.`);
}
