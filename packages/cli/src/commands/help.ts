// What `--help` prints. The reference page of commands is made of the same rows.
import { groupedBy } from "@evidence/core/internal";
import { flagsFor, type Option } from "../options/options";
import type { CommandName } from "../options/table";
import type { Command } from "./command";
import { EXIT_USAGE } from "./exit-codes";

export type About = Omit<Command, "run">;

type Row = [term: string, meaning: string];

/** A list of up to this many flags is easier to read whole. */
const FEW_FLAGS = 8;

const HELP_ROW: Row = ["-h, --help", "Display this message"];

export function helpOfAll(commands: ReadonlyMap<string, About>): string {
  return [
    "evidence: the release gate that you can prove",
    "Usage:\n  $ evidence <command> [options]",
    section(
      "Commands",
      [...commands].map(([name, { args, summary }]) => [`${name} ${args}`, summary]),
    ),
    section("Options", [["-v, --version", "Print the version; -V does too"], HELP_ROW]),
    "Examples:\n  evidence verdict reports/ --exit-code 0\n  evidence verdict --help",
  ].join("\n\n");
}

export function helpOf(name: CommandName, command: About): string {
  const { args, summary, details, examples } = command;
  const groups = flagGroupsOf(name);
  const width = Math.max(...[...groups.values()].flat().map(([spelling]) => spelling.length));
  const aligned = (rows: Row[]) => rows.map(([spelling, help]): Row => [spelling.padEnd(width), help]);
  const flags =
    groups.size > 1
      ? [...[...groups].map(([heading, rows]) => section(heading, aligned(rows))), section("Other options", [HELP_ROW])]
      : [section("Options", [...[...groups.values()].flat(), HELP_ROW])];
  return [
    details ? `${summary}\n${details}` : summary,
    `Usage:\n  $ evidence ${name} ${args}`.trimEnd(),
    ...flags,
    section("Exit codes", exitsOf(command)),
    ["Examples:", ...examples].join("\n  "),
  ].join("\n\n");
}

/** A command's flags, by heading. */
export function flagGroupsOf(name: CommandName): Map<string, Row[]> {
  const flags = flagsFor(name);
  const headingOf = ({ heading }: Option) => (flags.length < FEW_FLAGS ? "Options" : heading);
  const rowOf = (flag: Option): Row => [spellingOf(flag), `${flag.help}${flag.type.multiple ? " (repeatable)" : ""}`];
  return new Map([...groupedBy(flags, headingOf)].map((some) => [headingOf(some[0]), some.map(rowOf)]));
}

export const exitsOf = ({ exits }: About): Row[] =>
  Object.entries({ 0: "Success", [EXIT_USAGE]: "A flag, an argument or a file cannot be used", ...exits });

const spellingOf = ({ flag, short, type: { placeholder } }: Option) =>
  `${short ? `-${short}, ` : ""}--${flag}${placeholder ? ` <${placeholder}>` : ""}`;

function section(title: string, rows: Row[]): string {
  const width = Math.max(...rows.map(([first]) => first.length));
  return [`${title}:`, ...rows.map(([first, second]) => `${first.padEnd(width)}  ${second}`)].join("\n  ");
}
