// The commands, from the rows that `--help` prints.
import { type About, exitsOf, flagGroupsOf } from "../../packages/cli/src/commands/help";
import { allCommands } from "../../packages/cli/src/main";
import type { CommandName } from "../../packages/cli/src/options/table";
import { code, paragraphs, prose, table } from "./markdown";

export async function commandParts(): Promise<Record<string, string>> {
  const commands = [...(await allCommands())];
  return {
    "list of commands": table(
      ["Command", "Does"],
      commands.map(([name, { summary }]) => [`[${code(name)}](#${name})`, prose(summary)]),
    ),
    commands: paragraphs(...commands.map(([name, command]) => sectionOf(name, command))),
  };
}

function sectionOf(name: CommandName, command: About): string {
  const { args, summary, details, examples } = command;
  const groups = flagGroupsOf(name);
  const flags = [...groups].flatMap(([heading, rows]) => [
    ...(groups.size > 1 ? [[`**${heading}**`, ""]] : []),
    ...rows.map(([spelling, help]) => [code(spelling), prose(help)]),
  ]);
  return paragraphs(
    `## ${name}`,
    code(`evidence ${name} ${args}`.trimEnd()),
    prose(`${summary}. ${details ?? ""}`.trimEnd()),
    ["```text", ...examples, "```"].join("\n"),
    flags.length > 0 && table(["Flag", "Meaning"], flags),
    table(
      ["Exit", "Meaning"],
      exitsOf(command).map(([exit, meaning]) => [exit, prose(meaning)]),
    ),
  );
}
