// Who owns a file, by the rules of a CODEOWNERS file.
import { compileGlob, GlobIndex, type PathTest } from "./glob";
import { joinedPath } from "./text";
import { getOrAdd, isRecord, once } from "./values";

export interface OwnerRule {
  /** From the top of the repository. */
  globs: string[];
  owners: string[];
  /** Of each section, the last rule that matches counts. */
  section: string;
}

export interface Owners {
  /** The folder that source paths are given from, with its slash. */
  prefix: string;
  rules: OwnerRule[];
}

const areTexts = (value: unknown) => Array.isArray(value) && value.every((item) => typeof item === "string");

export const areOwners = (value: unknown): value is Owners =>
  isRecord(value) &&
  typeof value.prefix === "string" &&
  Array.isArray(value.rules) &&
  value.rules.every((rule) => isRecord(rule) && areTexts(rule.globs) && areTexts(rule.owners));

export function ownerFinder({ prefix, rules }: Owners): (path: string) => string[] {
  const index = new GlobIndex<OwnerRule & { position: number; matches: () => PathTest }>();
  for (const [position, rule] of rules.entries())
    for (const glob of rule.globs) index.add(glob, { ...rule, position, matches: once(() => compileGlob(glob)) });

  function ownersOf(file: string): string[] {
    const path = joinedPath(prefix, file);
    const matching = index.near(path).filter(({ matches }) => matches()(path));
    const bySection = new Map(matching.sort((a, b) => a.position - b.position).map((rule) => [rule.section, rule]));
    return [...new Set([...bySection.values()].flatMap(({ owners }) => owners))];
  }
  const known = new Map<string, string[]>([["", []]]);
  return (file) => getOrAdd(known, file, () => ownersOf(file));
}
