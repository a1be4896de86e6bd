// The reports that `--report` asks for.
import { appendFileSync, lstatSync, statSync, writeFileSync } from "node:fs";
import { didYouMean, hasCode, messageOf, quotedList, UsageError } from "@evidence/core/internal";
import { fileIdentity, writeFileAtomic } from "@evidence/core/node/internal";
import { OUTPUT_FORMATS, type OutputFormat } from "@evidence/report";

export interface Output {
  format: OutputFormat;
  /** Without one, the report replaces the terminal output. */
  file?: string;
}

interface OutputOptions {
  report?: string[];
  json?: boolean;
}

/** It takes the value unchecked, as an earlier report is set aside even if the flag is wrong. */
export const fileOfOutput = (value: string): string | undefined => /^\w+=(.+)/s.exec(value)?.[1];

export const asksForPage = ({ report = [] }: OutputOptions): boolean =>
  report.some((value) => /^html(=|$)/.test(value));

export function parseOutputs({ report = [], json }: OutputOptions): Output[] {
  const taken = new Map<string | undefined, string>(json ? [[undefined, "--json"]] : []);
  return report.map((value) => {
    const output = parseOutput(value);
    const destination = output.file && fileIdentity(output.file);
    const rival = taken.get(destination);
    if (rival) {
      throw new UsageError(
        `${rival} and --report ${value} both write to ${output.file ?? "standard output"}`,
        `Give the report a file of its own: --report ${output.format}=<file>.`,
      );
    }
    taken.set(destination, `--report ${value}`);
    return output;
  });
}

const isFormat = (name: string): name is OutputFormat => OUTPUT_FORMATS.some((format) => format === name);

function parseOutput(value: string): Output {
  const [format = "", ...rest] = value.split("=");
  if (!isFormat(format)) {
    const choices = `Write --report <format> or --report <format>=<file>; the formats are ${quotedList(OUTPUT_FORMATS)}.`;
    throw new UsageError(`unknown report format \`${format}\``, didYouMean(format, OUTPUT_FORMATS) ?? choices);
  }
  if (rest.length === 0) return { format };
  const file = rest.join("=");
  if (file === "" || /[/\\]$/.test(file) || writing(file, () => isDirectory(file))) {
    throw new UsageError(`--report ${value} does not name a file`, "Put a file's path after `=`, or leave `=` out.");
  }
  return { format, file };
}

/** Throws for a path under a file, which `throwIfNoEntry: false` would hide on newer Nodes. */
function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    if (hasCode(error, "ENOENT")) return false;
    throw error;
  }
}

/** A file appears whole or not at all. A link, a pipe or a device such as /dev/stdout is written through. */
export async function saveOutput(file: string, text: string): Promise<void> {
  const isInPlace = writing(file, () => lstatSync(file, { throwIfNoEntry: false })?.isFile() === false);
  if (isInPlace) writing(file, () => writeFileSync(file, text));
  else await writeFileAtomic(file, text);
}

export const appendOutput = (file: string, text: string): void => writing(file, () => appendFileSync(file, text));

function writing<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const hint = "Name a file that can be written.";
    throw new UsageError(`cannot write the report ${file}: ${messageOf(cause)}`, hint, { cause });
  }
}
