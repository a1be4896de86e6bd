// An agent's settings file: our hook in it, and adding that while every other byte stays.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isRecord, tryJson, UsageError, valueAt } from "@evidence/core/internal";
import { foldersToTop, textOf } from "@evidence/host";
import type { JSONPath, ParseError } from "jsonc-parser";
import type { Agent } from "./agents";
import { topOf } from "./project";

/** In seconds. It is what Claude Code and Codex allow a hook that sets none. */
const TIMEOUT = 600;
const MAX_TIMEOUT = 86_400;

const BOM = "\ufeff";

/** Its absolute path, if evidence is one of the project's packages. */
export const installedCommand = (project: string): string | undefined =>
  foldersToTop(project)
    .map((folder) => join(folder, "node_modules/.bin/evidence"))
    .find(existsSync);

/** The commands of our hooks among the settings, however they have been edited, with their timeouts. */
function hooksIn(settings: unknown, { name, event }: Agent): { command: string; timeout: number }[] {
  return [valueAt(settings, `hooks.${event}`)]
    .flat()
    .flatMap((entry) => [entry, valueAt(entry, "hooks")].flat())
    .map((hook) => ({ command: String(valueAt(hook, "command")), timeout: Number(valueAt(hook, "timeout")) }))
    .filter(({ command }) => new RegExp(`\\bhook ${name}\\b`).test(command));
}

const PROJECT_FLAG = /\s--project[= ]+((?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;|&])+)/;

/** Whether it judges this project. One that names none judges the folder of its settings, `home`. */
function isFor(command: string, project: string, home: string): boolean {
  const named = PROJECT_FLAG.exec(command)?.[1]?.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3");
  return project === (named === undefined ? home : resolve(topOf(project), named));
}

/** The seconds that the agent gives this project's hook, as the nearest settings that have it say. */
export async function timeoutOf(agent: Agent, project: string): Promise<number> {
  const { parse } = await import("jsonc-parser");
  const hooks = foldersToTop(project).flatMap((home) =>
    hooksIn(parse(textOf(join(home, agent.settingsFile))), agent).map((hook) => ({ ...hook, home })),
  );
  const { timeout = 0 } = hooks.find(({ command, home }) => isFor(command, project, home)) ?? hooks[0] ?? {};
  return timeout > 0 ? Math.min(timeout, MAX_TIMEOUT) : TIMEOUT;
}

export interface Edited {
  /** Undefined if it has the project's hook already. */
  text?: string;
  warnings: string[];
}

/** Throws a `UsageError` if the file is there, and the hook cannot be added to it. */
export async function withHook(path: string, agent: Agent, command: string, project: string): Promise<Edited> {
  const { applyEdits, modify, parse, printParseErrorCode } = await import("jsonc-parser");
  const refusal = (why: string) =>
    new UsageError(`${path} ${why}`, "Mend it, and run this again. Nothing was written.");
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const whole = bytes.toString();
  if (!bytes.equals(Buffer.from(whole))) throw refusal("is not in UTF-8");
  const bom = whole.startsWith(BOM) ? BOM : "";
  let text = whole.trim() === "" ? "{}\n" : whole.slice(bom.length);

  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  for (const { error, offset } of errors)
    throw refusal(`is not JSON: ${printParseErrorCode(error)} on line ${text.slice(0, offset).split("\n").length}`);
  if (!isRecord(settings)) throw refusal("does not hold a JSON object");
  const warnings = [
    ...(tryJson(text) ? [] : [`${path} has comments or a trailing comma, which ${agent.title} may not accept`]),
    ...(settings.disableAllHooks === true ? [`${path} has disableAllHooks, so the hook will not run`] : []),
  ];
  const home = resolve(project, path, "../..");
  const hasHook = (value: unknown) => hooksIn(value, agent).some((hook) => isFor(hook.command, project, home));
  if (hasHook(settings)) return { warnings };
  if (!isRecord(settings.hooks ?? {})) throw refusal("has a `hooks` that is not an object");
  const others = valueAt(settings, `hooks.${agent.event}`) ?? [];
  if (!Array.isArray(others)) throw refusal(`has a \`hooks.${agent.event}\` that is not a list`);

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  const set = (place: JSONPath, value: unknown) => {
    text = applyEdits(text, modify(text, place, value, { formattingOptions }));
  };
  for (const [key, value] of Object.entries(agent.required ?? {})) if (!(key in settings)) set([key], value);
  const entry = agent.entry(command, TIMEOUT);
  if (!settings.hooks) set(["hooks"], { [agent.event]: [entry] });
  else if (others.length === 0) set(["hooks", agent.event], [entry]);
  else set(["hooks", agent.event, -1], entry);
  if (!hasHook(parse(text))) throw refusal(`has \`hooks\` or \`${agent.event}\` twice`);
  return { text: bom + text, warnings };
}
