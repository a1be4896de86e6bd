// The policies' components: whose each report is, and which of them a run holds.
import { join, resolve } from "node:path";
import {
  type CheckRecord,
  ComponentMap,
  canonicalHash,
  claimedTwice,
  emptyComponents,
  globsOf,
  normalizedGlob,
  once,
  type PackFacts,
  type Policy,
  type Problem,
  type StoredComponents,
  splitGlob,
  UsageError,
} from "@evidence/core/internal";
import { isInside, pathFrom } from "@evidence/host";
import type { ReportOwner } from "@evidence/import";

/** What a run's own results say of components. */
export interface Reported {
  /** The kinds of report that each component has. */
  reports: ReadonlyMap<string, Pick<ReadonlySet<string>, "has">>;
  checks: readonly CheckRecord[];
}

/** Gives what makes a run whole: its record of components, and the checks that are carried. @param facts its own. */
export type Complete = (
  own: Reported,
  facts: () => Promise<PackFacts>,
) => Promise<{ components: StoredComponents; checks: CheckRecord[] } | undefined>;

export interface Monorepo {
  components: Components;
  /** Those whose files the change has all deleted. */
  gone: string[];
}

const folderOf = (glob: string) => splitGlob(normalizedGlob(glob)).base;

export class Components extends ComponentMap {
  private readonly reportFolders = once(() =>
    this.names
      .flatMap((name) => globsOf(this.definitions[name]?.reports))
      .map((glob) => join(this.root, folderOf(glob))),
  );

  private constructor(
    definitions: ComponentMap["definitions"],
    private readonly cwd: string,
    readonly root: string,
    private readonly errorFor: (problem: Problem) => Error,
  ) {
    super(definitions);
  }

  /** Undefined if they have none. @param errorFor may place a problem in the policy's text. */
  static of(
    policies: readonly Policy[],
    cwd: string,
    root: string,
    errorFor = ({ message }: Problem): Error => new UsageError(message, "`evidence lint` shows where."),
  ): Components | undefined {
    const definitions = new Map(policies.flatMap(({ components = {} }) => Object.entries(components)));
    for (const { policy, components = {} } of policies)
      for (const [name, component] of Object.entries(components))
        if (canonicalHash(component) !== canonicalHash(definitions.get(name)))
          throw new UsageError(
            `the component \`${name}\` of \`${policy}\` is another in a later policy`,
            "Define it alike in both.",
          );
    return definitions.size > 0 ? new Components(Object.fromEntries(definitions), cwd, root, errorFor) : undefined;
  }

  /** Takes a path from the working directory. @param declared by the check that wrote the report. */
  readonly ownerOf = (report: string, declared?: string): ReportOwner | undefined => {
    const path = this.fromRoot(this.cwd, report);
    const [name, other] = new Set([...this.claiming(path), ...(declared === undefined ? [] : [declared])]);
    if (name === undefined) return undefined;
    if (other !== undefined) throw this.errorFor(claimedTwice(path, name, other));
    const [first = "!"] = globsOf(this.definitions[name]?.paths);
    return { name, folder: first.startsWith("!") ? undefined : folderOf(first) };
  };

  /** Whether an input is where some component's reports go, and so may be empty when they are carried. */
  holdsReports(input: string): boolean {
    const path = resolve(this.cwd, input);
    return this.ownerOf(input) !== undefined || this.reportFolders().some((folder) => isInside(folder, path));
  }

  /** A component with `reports` must give one, unless a check's failure says why it gave none. */
  ranIn({ reports, checks }: Reported): string[] {
    const namesIn = (records: readonly CheckRecord[]) => new Set(records.flatMap(({ components = [] }) => components));
    const checked = namesIn(checks);
    const stopped = namesIn(checks.filter(({ starved, outcome }) => starved || outcome === "inconclusive"));
    return this.names.filter((name) => reports.has(name) || (this.expectsReports(name) ? stopped : checked).has(name));
  }

  /** The record of a run, but for what is carried. @param missing by name, the rest of a sentence that says why. */
  recordOf(ran: string[], missing: ReadonlyMap<string, string>, tree: string | null, gone: string[]): StoredComponents {
    return {
      evidence_components: 1,
      definitions: this.digests(),
      tree,
      ran,
      missing: [...missing].map(([name, reason]) => ({ name, reason })),
      ...(gone.length > 0 && { gone }),
    };
  }

  /** For a run that is only read, or is of another commit. With no component's report, it says nothing of them. */
  withoutCarrying(tree: string | null, gone: string[] = []): Complete {
    return async (own) => {
      const ran = this.ranIn(own);
      const absent = this.names.filter(
        (name) => this.expectsReports(name) && !ran.includes(name) && !gone.includes(name),
      );
      const components = this.recordOf(ran, new Map(absent.map((name) => [name, "has no reports"])), tree, gone);
      return ran.length > 0 ? { components, checks: [] } : undefined;
    };
  }

  /** The components that hold none of these files, which are given from `top`. */
  withoutFiles(top: string, files: readonly string[]): string[] {
    const paths = top === this.root ? files : files.map((path) => this.fromRoot(top, path));
    // A submodule is listed as one file.
    const isInSubmodule = (glob: string) => paths.some((path) => glob.startsWith(`${path}/`));
    return emptyComponents(this, paths).filter((name) => !globsOf(this.definitions[name]?.paths).some(isInSubmodule));
  }

  fromRoot(folder: string, path: string): string {
    return pathFrom(this.root, resolve(folder, path));
  }
}
