// Which component a test, a source file or a finding is in.
import { ComponentMap } from "../base/component-map";
import { placeOf } from "../base/tests";
import { getOrAdd } from "../base/values";
import type { InFile } from "./in-file";

type Test = Parameters<typeof placeOf>[0];

export class Components extends ComponentMap {
  /** Each list is sorted into components once, however many gates ask. */
  readonly #groups = new Map<readonly unknown[], Map<string, unknown[]>>();

  /** That of its report, else that of its file. */
  ofTest(test: Test): string {
    if (typeof test.component === "string") return test.component;
    const { file } = placeOf(test);
    return (file && this.containing(file)[0]) ?? "";
  }

  /** That of its path, else that of its report. */
  ofFile({ path: own, component = "" }: InFile, path = own): string {
    return this.containing(path)[0] ?? component;
  }

  tests<T extends Test>(name: string, all: readonly T[]): readonly T[] {
    return this.#group(name, all, (test) => [this.ofTest(test)]);
  }

  /** A path that could be several files is in the component of each, so that none passes over it. */
  files<T extends InFile>(name: string, all: readonly T[]): readonly T[] {
    return this.#group(
      name,
      all,
      (item) => new Set((item.candidates ?? [item.path]).map((it) => this.ofFile(item, it))),
    );
  }

  #group<T>(name: string, all: readonly T[], namesOf: (item: T) => Iterable<string>): readonly T[] {
    const groups = getOrAdd(this.#groups, all, () => {
      const made = new Map<string, unknown[]>();
      for (const item of all) for (const one of namesOf(item)) getOrAdd(made, one, () => []).push(item);
      return made;
    });
    return (groups.get(name) ?? []) as T[];
  }
}
