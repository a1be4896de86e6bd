// All that the commands print goes through here, and takes the progress bar's place.
import {
  isUserFixable,
  type Mask,
  maskStrings,
  type PolicyProblems,
  printable,
  withHint,
} from "@evidence/core/internal";
import { Interrupt, shellWords } from "@evidence/host";
import { thisMachine } from "../pipeline/machine";
import type { Terminal } from "../pipeline/plan";
import { ProgressBar } from "./progress";
import { lintView } from "./views/lint";

const progress = new ProgressBar(process.stderr);

let mask: Mask = (text) => text;

/** For each command, before it prints anything. */
export function startConsole(): void {
  mask = thisMachine().mask;
}

function write(stream: NodeJS.WriteStream, text: string): void {
  progress.clear();
  stream.write(text === "" || text.endsWith("\n") ? text : `${text}\n`);
}

/** Whatever a command prints may quote what it read. */
const masked = <T>(value: T): T => maskStrings(value, mask);

export const print = (text: string): void => write(process.stdout, masked(text));

export const printJson = (value: unknown, stream: NodeJS.WriteStream = process.stdout): void =>
  write(stream, JSON.stringify(masked(value), null, stream === process.stdout ? 2 : undefined));

/** For people, beside the result: goes to stderr, with users' text made harmless. */
export const note = (text: string): void => write(process.stderr, `${printable(masked(text))}\n`);

export function printError(message: string, hint: string | undefined, asJson = false): void {
  if (asJson) printJson({ error: hint ? `${message}. ${hint}` : message }, process.stderr);
  else note(hint ? `error: ${message}\n  hint: ${hint}` : `error: ${message}`);
}

export const observer = {
  onWarning: (text: string) => note(`warning: ${text}`),
  onProgress: progress.update,
};

export const listeners = {
  ...observer,
  onPolicyWarning: (problems: PolicyProblems) =>
    write(process.stderr, masked(`${lintView(problems, usesColor(process.stderr))}\n`)),
};

/** For a step whose failure is no verdict: any gate that needed it is errored, and says so. */
export async function warnIfItFails(step: () => unknown): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (!isUserFixable(error)) throw error;
    observer.onWarning(withHint(error));
  }
}

/** Says that the user interrupted, and gives the exit code. Any other error is thrown again. */
export function reportInterrupt(error: unknown, consequence = ""): number {
  if (!(error instanceof Interrupt)) throw error;
  note(error.message + consequence);
  return error.exitCode;
}

export function usesColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(stream.isTTY) && TERM !== "dumb";
}

/** A command as it could be typed again. A URL may hold credentials, so it is left out. */
export const commandLine = (words: readonly string[]): string =>
  shellWords(["evidence", ...words.map((word) => word.replace(/https?:\/\/.*/is, "<url>"))]);

export const terminalFor = (words: readonly string[]): Terminal => ({
  // The pipeline has masked it, and knows what may not be.
  print: (text) => write(process.stdout, text),
  color: usesColor(process.stdout),
  commandLine: commandLine(words),
});
