// One call of a tool, in parts that can be added to. Every word is as it would be typed into a shell.
import { shellWords } from "@evidence/host";

export interface Call {
  /** A command that must succeed first, such as one that writes a file for it. */
  before?: string;
  /** Each as `NAME=value`. */
  env: string[];
  /** What starts the tool, as `npx`, `uv run` or `c8 --all` do. */
  launcher: string[];
  /** The words that name it, as in `go test`. */
  program: string[];
  args: string[];
  /** A redirection or a pipe, as in `> report.json`. */
  output?: string;
}

/** Double quotes where they will do, as cmd.exe knows no others. */
export const word = (text: string): string =>
  shellWords([text]) === text || /["$`\\!]/.test(text) ? shellWords([text]) : `"${text}"`;

export function lineOf({ before, env, launcher, program, args, output }: Call): string {
  const settings = process.platform === "win32" ? env.map((setting) => `set "${setting}" &&`) : env;
  return [before ? [before, "&&"] : [], ...settings, ...launcher, ...program, ...args, output ?? []].flat().join(" ");
}

/** For a command that runs in a folder of the project, as a workspace's package's does. */
export const inFolder = (folder: string, line: string): string =>
  folder === "." ? line : `cd ${word(folder.replace(/^-/, "./-"))} && ${line}`;

/** Flags go before a `--`, after which they would be taken for files. */
export function withArgs(call: Call, ...more: string[]): Call {
  const end = call.args.indexOf("--");
  return { ...call, args: call.args.toSpliced(end < 0 ? call.args.length : end, 0, ...more) };
}

/** For the program that the tool starts in its turn. */
export const withArgsAfterDashes = (call: Call, ...more: string[]): Call => ({
  ...call,
  args: [...call.args, ...(call.args.includes("--") ? [] : ["--"]), ...more],
});

const isFlag = (arg: string, flags: readonly string[]) => flags.includes(arg.replace(/^["']|=.*/gs, ""));

export const hasFlag = (words: readonly string[], ...flags: string[]): boolean =>
  words.some((arg) => isFlag(arg, flags));

/** Takes out flags that have no value, or have it after a `=`. */
export const withoutFlags = (call: Call, ...flags: string[]): Call => ({
  ...call,
  args: call.args.filter((arg) => !isFlag(arg, flags)),
});

/** Takes out flags and their values. */
export const withoutOptions = (call: Call, ...flags: string[]): Call => ({
  ...call,
  args: call.args.filter((arg, index, all) => !isFlag(arg, flags) && !flags.includes(all[index - 1] ?? "")),
});

const TAKES_VALUE = /^(-c|-r|--(config|projects?|root|rootDir|dir|reporters?|env|environment|mode|pool|maxWorkers))$/;

/** Whether some argument may choose the tests, as a folder's name does. */
export const mayChooseTests = (args: readonly string[]): boolean =>
  args.some((arg, at) => !/^["']?-/.test(arg) && !TAKES_VALUE.test(args[at - 1] ?? ""));

/** `node_modules/jest/bin/jest.js` is `jest`. */
export const programName = (path: string): string => path.replace(/^.*[/\\]/, "").replace(/\.([cm]?js|cmd|exe)$/, "");
