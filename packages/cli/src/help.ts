import { cac } from "cac";
import { COMMANDS } from "./commands";

/** Prints the help of one command, or the list of them all. */
export async function printHelp(only?: string): Promise<void> {
  const cli = cac("evidence");
  let heading = "evidence: the release gate that you can prove";
  cli.option("-v, --version", "Print the version");
  cli.example("  evidence verdict reports/\n  evidence verdict --help");
  for (const [name, load] of Object.entries(COMMANDS)) {
    if (only && only !== name) continue;
    const { args, summary, flags, examples } = (await load()).default;
    const command = cli.command(`${name} ${args}`.trim(), summary);
    for (const [flag, { help, short, value, multiple }] of Object.entries(flags)) {
      const spelling = `${short ? `-${short}, ` : ""}--${flag}${value ? ` <${value}>` : ""}`;
      command.option(spelling, multiple ? `${help} (repeatable)` : help);
    }
    for (const example of examples) command.example(`  ${example}`);
    if (only) heading = summary;
  }
  cli.help(([, ...sections]) => [{ body: heading }, ...sections.filter(({ title }) => !title?.startsWith("For more"))]);
  (cli.commands.find(({ name }) => name === only) ?? cli.globalCommand).outputHelp();
}
