// What the runners' filters share. A test's name is the project's text, and must reach the runner as that.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { shellWords } from "@evidence/host";
import type { Call } from "./call";
import type { Project } from "./project";
import type { NamedTest } from "./toolchain";

/** As one word that no shell reads anything into. Throws a `UsageError` if cmd.exe has no way to write it. */
export function literal(text: string): string {
  if (process.platform !== "win32" && !/[\0\r\n]/.test(text)) return shellWords([text]);
  if (/["%!\0\r\n]|\\$/.test(text)) throw new UsageError("a test's name cannot be given to the shell");
  return `"${text}"`;
}

/** A pattern for this very text, in JavaScript, RE2 and PCRE. It has no quote or `$` for a launcher to misread. */
export const escaped = (text: string): string =>
  text.replace(/[^\w\u0080-\uffff]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, "0")}`);

/** A report trims names, joins them with ` > ` where the runner has a space, and in TAP spells out a line break. */
export const titlePattern = (title: string): string =>
  title
    .split(/(\s+(?:>\s+)*|\\[nrt])/)
    .map((part, at) => {
      if (at % 2 === 0) return escaped(part);
      return part.startsWith("\\") ? `(?:${escaped(part)}|\\s)` : part.includes(">") ? "[\\s\\x3e]+" : "\\s+";
    })
    .join("");

export const anyOf = (patterns: readonly string[]): string => `(?:${[...new Set(patterns)].join("|")})`;

/** For a runner that matches a test's name after those of its suites. In JUnit XML the name may have them already. */
export function fullTitles(tests: readonly NamedTest[]): string {
  const titles = tests.map(
    ({ suite, name }) => `${suite && `(?:${titlePattern(suite)}[\\s\\x3e]+)?`}${titlePattern(name)}`,
  );
  return `^\\s*${anyOf(titles)}\\s*$`;
}

/** As words, if every test's is known. */
export const filesOf = (tests: readonly NamedTest[]): string[] =>
  tests.every(({ file }) => file) ? [...new Set(tests.map(({ file = "" }) => literal(file)))] : [];

const TAKES_PATH = /^(-[cpoIrOP]|--[\w-]+)$/;

/** For a runner that runs all that it is given: these, in place of the files and folders that the call names. */
export function withTargets(call: Call, targets: readonly string[], project: Project): Call {
  const isPath = (arg: string) => existsSync(resolve(project.cwd, arg.replace(/^["']|["']$|::.*/g, "")));
  const rest = call.args.filter(
    (arg, at, all) => arg.startsWith("-") || TAKES_PATH.test(all[at - 1] ?? "") || !isPath(arg),
  );
  return { ...call, args: [...new Set(targets.map(literal)), ...rest] };
}

/** Each test's class, and its method if its name is one. Undefined if a class's is no name in the JVM or .NET. */
export function methodsOf(tests: readonly NamedTest[]): { type: string; method?: string }[] | undefined {
  if (!tests.every(({ suite }) => /^[\p{L}_][\p{L}\d_.$+]*$/u.test(suite))) return undefined;
  return tests.map(({ suite, name }) => ({ type: suite, method: /^[\p{L}_][\p{L}\d_]*(?=$|[([{])/u.exec(name)?.[0] }));
}
