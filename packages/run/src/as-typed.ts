// Commands and patterns that YAML reads as something other than what was typed.

import { type Path, type Problem, shown, valueAt } from "@evidence/core/internal";
import type { Typed, WrittenDocument } from "@evidence/policy/internal";
import { textsIn } from "./lint";

type Complaint = Pick<Problem, "message" | "hint">;

/** A line break that YAML has turned into a space. */
interface Fold {
  /** The whole line, with its indentation. */
  before: string;
  after: string;
}

const COMMANDS = ["run", "review.command"];
const PATTERNS = ["contains.pattern", "absent.pattern", "allow"];

export function changedByYaml(check: unknown, at: Path, typedAt: WrittenDocument["typedAt"]): Problem[] {
  return [...COMMANDS, ...PATTERNS].flatMap((key) =>
    textsIn(valueAt(check, key), [...at, ...key.split(".")]).flatMap(({ text, path }): Problem[] => {
      const typed = typedAt(path);
      const isCommand = COMMANDS.includes(key);
      const lintFolds = isCommand ? joinedCommands : joinedPattern;
      const complaint = typed && (readEscape(typed) ?? cutAtHash(typed, isCommand) ?? lintFolds(foldsIn(typed), text));
      return complaint ? [{ code: "checks.not_as_typed", path, ...complaint }] : [];
    }),
  );
}

/** Those that mean something else to a shell or in a pattern. `\n`, `\t`, `\"` and `\\` are how JSON writes a text. */
function readEscape({ text }: Typed): Complaint | undefined {
  const escapes = text.startsWith('"') ? text.match(/\\./gs) : undefined;
  const found = escapes?.find((pair) => /[0abefvNLP_]$/.test(pair));
  if (!found) return undefined;
  return {
    message: `in double quotes, YAML reads \`${found}\` as one invisible character`,
    hint: `Use single quotes, or write \`\\${found}\`.`,
  };
}

/** Outside its own quotes, YAML starts a comment at any ` #`: within the shell's quotes too, and in `issue #\d+`. */
function cutAtHash({ text, rest }: Typed, isCommand: boolean): Complaint | undefined {
  if (/^["'|>]/.test(text) || !/^\s+#/.test(rest)) return undefined;
  const isCut = isCommand
    ? /["']/.test(text.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, ""))
    : /^ #[^\sA-Za-z#]/.test(rest);
  if (!isCut) return undefined;
  return {
    message: `YAML takes ${shown(rest.trim())} for a comment`,
    hint: isCommand
      ? "Write `|` after the key, and the command on the next line."
      : "Put the pattern in single quotes.",
  };
}

function foldsIn({ text, column }: Typed): Fold[] {
  if (text.startsWith("|")) return [];
  const isBlock = text.startsWith(">");
  const lines = (" ".repeat(column) + text).split(/\r?\n/).slice(isBlock ? 1 : 0);
  const indentOf = (line: string) => line.search(/\S/);
  const margin = indentOf(lines.find((line) => line.trim()) ?? "");
  return lines.slice(1).flatMap((after, index) => {
    const before = lines[index] ?? "";
    // A blank line stands for a line break, and a block keeps those around a line that is indented more.
    if (!before.trim() || !after.trim() || /^["']$/.test(before.trim())) return [];
    if (isBlock && [before, after].some((line) => indentOf(line) > margin)) return [];
    if (text.startsWith('"') && /(?<!\\)(\\\\)*\\$/.test(before)) return [];
    return { before: before.trimEnd(), after: after.trim() };
  });
}

/** YAML writers break a line at the space nearest to this column, on one side of it or the other. */
const WIDTH = 80;

const firstWord = (text: string) => text.trim().split(/\s/, 1).join();

const isForWidth = ({ before, after }: Fold): boolean =>
  before.length + firstWord(after).length >= WIDTH - 2 && before.search(/\S+$/) <= WIDTH + 2;

function joinedPattern(folds: readonly Fold[]): Complaint | undefined {
  if (folds.every(isForWidth)) return undefined;
  return { message: "YAML joins the lines of this pattern with a space", hint: "Write it on one line." };
}

/** Ends in an operator or a keyword, after which a line break means no more than a space. */
const GOES_ON = /([|&;({]|(^|;)\s*(then|else|do))$/;

/** A variable, a setting of one, or the path of a program. */
const MAY_START_COMMAND = /^("?\$|\w+=|\.\.?\/\w)|\b(bin|scripts?|tools)\/|\.sh$/;

/** An operator, a flag, a quoted text or a file. A plain word may always be a program. */
const isArgument = (word: string): boolean =>
  word.startsWith("-") || (/^([|&;<>)"'@]|\d[<>])|[/*=:]|\.[a-z]/.test(word) && !MAY_START_COMMAND.test(word));

function joinedCommands(folds: readonly Fold[], command: string): Complaint | undefined {
  const fold = folds.find(({ before, after }) => {
    const repeats = firstWord(after) === firstWord(command) && !GOES_ON.test(before);
    if (isForWidth({ before, after }) && !repeats) return false;
    // A comment would swallow the next line, and a backslash would escape the space.
    return (
      /(^|\s)#|\\$/.test(before) || after.startsWith("#") || !(GOES_ON.test(before) || isArgument(firstWord(after)))
    );
  });
  if (!fold) return undefined;
  return {
    message: `YAML joins ${shown(fold.after)} to the line before it`,
    hint: "Write `|` after the key, to keep the lines apart. If it is all one command, end each line but the last with `\\`.",
  };
}
