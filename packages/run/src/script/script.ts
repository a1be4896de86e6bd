// Makes a check's script fail wherever one of its commands does. decisions/processes.md has the reasons.
import { existsSync, mkdtempSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { shellWords } from "@evidence/host";
import { guarded } from "./guard";
import { placeOfScript } from "./idioms";
import { prelude, THROUGH_PIPES } from "./prelude";

/** A line for the shell, or a program and its arguments. */
type Line = string | readonly string[];

export const CUT_SHORT = "so its later commands did not run";

const NAMES_OUTPUT = /\/dev\/(stdout|stderr|fd\/[12])\b/;

export interface Script {
  line: Line;
  /** Once it has failed: why failures in these reports cannot answer for that, if they cannot. */
  unexplained(reports: readonly string[]): string | undefined;
}

/** Throws a `UsageError` if the script does not parse. Its notes go in the folder `scratch`. */
export async function scriptOf(line: Line, scratch: string): Promise<Script> {
  const newTrace = () => join(mkdtempSync(join(scratch, "script-")), "trace");
  if (typeof line === "string")
    return process.platform === "win32" ? forCmd(line, newTrace()) : forSh(line, newTrace());

  const at = (process.platform === "win32" ? undefined : placeOfScript(line)) ?? -1;
  const text = line[at];
  if (text === undefined) return { line, unexplained: () => undefined };
  const script = await forSh(text, newTrace());
  return { ...script, line: line.with(at, script.line) };
}

async function forSh(text: string, trace: string): Promise<Script & { line: string }> {
  const { parse } = await import("unbash");
  function guard(source: string, opening = ""): string {
    const { commands, errors: [error] = [] } = parse(source);
    if (error) {
      const number = source.slice(0, error.pos).split("\n").length;
      throw new UsageError(`line ${number} of its script does not parse: ${error.message}`, "Correct it.");
    }
    const script = opening + guarded(source, commands, (inner) => shellWords([guard(inner)]));
    return script === source ? source : `${prelude(trace)} ${script}`;
  }
  return {
    line: guard(text.replaceAll("\r\n", "\n"), NAMES_OUTPUT.test(text) ? `${THROUGH_PIPES} ` : ""),
    unexplained(reports) {
      // In `npm test || true; npm run lint`, the exit code is the linter's.
      const ignoredAt = timeOf(`${trace}.ignored`);
      const isLater = ignoredAt > 0 && reports.length > 0 && reports.every((report) => timeOf(report) <= ignoredAt);
      if (isLater) return "in a command after the one that wrote its reports";
      return isUnfinished(trace) ? CUT_SHORT : undefined;
    },
  };
}

const timeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Getting past a command also ends all that began inside it, which `break` and `return` leave open. */
function isUnfinished(trace: string): boolean {
  const open: string[] = [];
  for (const note of existsSync(trace) ? readFileSync(trace, "utf8").split("\n") : []) {
    const [sign, command] = [note[0], note.slice(1)];
    if (sign === "!") return true;
    if (sign === "+") open.push(command);
    if (sign === "-" && open.includes(command)) open.length = open.lastIndexOf(command);
  }
  return open.length > 0;
}

/** cmd.exe runs only the first line, and a remark would swallow all that is joined to it. */
function forCmd(text: string, trace: string): Script {
  const lines = text.split(/\r?\n/).filter((line) => !/^\s*($|::|@?rem\b)/i.test(line));
  const script = lines.join(" && ");
  const lastAnd = [...script.matchAll(/"[^"]*"|\^.|&&/g)].findLast(([found]) => found === "&&")?.index;
  if (lastAnd === undefined) return { line: script, unexplained: () => undefined };
  const line = `${script.slice(0, lastAnd)}&& type nul > "${trace}" ${script.slice(lastAnd)}`;
  return { line, unexplained: () => (existsSync(trace) ? undefined : CUT_SHORT) };
}
