// A policy's components: whose a file or a report is, and which of them a change affects.
import type { Component } from "./generated/policy";
import { GlobIndex, type PathTest, pathSelector } from "./glob";
import { canonicalHash } from "./hash";
import { getOrAdd, once, own } from "./values";

export type Definitions = Readonly<Record<string, Component | undefined>>;

/** With no `./` before it, and the root as everything. */
export const globsOf = (written: string | readonly string[] | undefined): string[] =>
  [written ?? []].flat().map((glob) => glob.replace(/^(!?)(?:\.(?:\/+|$))+/, "$1") || "**");

/** Gives the components whose globs match a path, that of the deepest folder first. */
function finder(definitions: Definitions, key: "paths" | "reports"): (path: string) => string[] {
  const index = new GlobIndex<{ name: string; selects: () => PathTest }>();
  for (const [name, component] of Object.entries(definitions)) {
    const globs = globsOf(component?.[key]);
    const entry = { name, selects: once(() => pathSelector(globs)) };
    for (const glob of globs) if (!glob.startsWith("!")) index.add(glob, entry);
  }
  const known = new Map<string, string[]>();
  return (path) =>
    getOrAdd(known, path, () =>
      [...new Set(index.near(path))].filter(({ selects }) => selects()(path)).map(({ name }) => name),
    );
}

export class ComponentMap {
  readonly names: string[];
  readonly #paths = once(() => finder(this.definitions, "paths"));
  readonly #reports = once(() => finder(this.definitions, "reports"));

  constructor(readonly definitions: Definitions) {
    this.names = Object.keys(definitions);
  }

  readonly digests = once(() =>
    Object.fromEntries(this.names.map((name) => [name, canonicalHash(this.definitions[name]).slice(0, 16)])),
  );

  /** Whether a run was made with these components, and perhaps with another policy's too. */
  areAmong(digests: Readonly<Record<string, string | undefined>>): boolean {
    return Object.entries(this.digests()).every(([name, digest]) => own(digests, name) === digest);
  }

  has(name: string): boolean {
    return Object.hasOwn(this.definitions, name);
  }

  expectsReports(name: string): boolean {
    return this.definitions[name]?.reports !== undefined;
  }

  /** A file counts in the first of them, and affects them all. */
  containing(path: string): string[] {
    return this.#paths()(path);
  }

  claiming(report: string): string[] {
    return this.#reports()(report);
  }

  /** Each component that a change to these files affects, with why. `isShared` says if a file affects them all. */
  affectedBy(files: readonly string[], isShared: (path: string, isInOne: boolean) => boolean): Map<string, string> {
    const affected = new Map<string, string>();
    for (const path of files)
      for (const name of this.containing(path)) getOrAdd(affected, name, () => `the change touches ${path}`);

    const dependents = new Map<string, string[]>();
    for (const name of this.names)
      for (const needed of [this.definitions[name]?.depends_on ?? []].flat())
        getOrAdd(dependents, needed, () => []).push(name);
    // A map's iterator also reaches what is added on the way.
    for (const [name] of affected)
      for (const dependent of dependents.get(name) ?? [])
        getOrAdd(affected, dependent, () => `it depends on \`${name}\`, which the change affects`);

    const shared = files.find((path) => isShared(path, this.containing(path).length > 0));
    for (const name of shared === undefined ? [] : this.names)
      getOrAdd(affected, name, () => `the change touches ${shared}, which all components share`);
    return affected;
  }
}
