// What `evidence init` makes of a project's commands.
import type { Repository } from "@evidence/host";
import type { FoundReport } from "@evidence/import";
import { word } from "../toolchains/call";
import { execWords, versionOf } from "../toolchains/npm";
import { Project } from "../toolchains/project";
import { checksText } from "./checks-text";
import { componentsOf, uncheckedFiles } from "./components";
import { type Draft, draft, writing } from "./draft";
import { type Trial, tried } from "./trial";
import type { Value } from "./yaml";

export interface Starter {
  /** Of the checks file. */
  text: string;
  /** What its checks write. After a trial these are there. */
  reports: string[];
  /** What those hold. */
  kinds: FoundReport["kind"][];
  /** The names of the files that say what its linters report. */
  lintSettings: string[];
  /** Those that its checks name, with a `where` for the files that would bring tests which none of them runs. */
  components?: { written: Record<string, Value>; unchecked: string };
  /** The project has tests, and none of their runners ran. */
  leftOutTests: boolean;
  /** What was left out and why, and what to do about it. */
  notes: string[];
}

interface StarterOptions {
  /** The reports that the project has already. */
  found: readonly FoundReport[];
  /** A policy for pull requests has a gate on the linters' settings. Under any other they are protected. */
  forPullRequests: boolean;
  /** A check can name a component only if the policy is written with it. */
  withComponents: boolean;
  /** Without it, no check is run. */
  trial?: Omit<Trial, "repository">;
}

/** Undefined if the project has no command that is known. */
export async function starterChecks(
  repository: Repository,
  { found, forPullRequests, withComponents, trial }: StarterOptions,
): Promise<Starter | undefined> {
  const project = new Project(repository.cwd, repository.env);
  const drafted = await draft(project);
  if (drafted.checks.length === 0) return undefined;
  const kept = trial ? await tried(drafted, project, { ...trial, repository }) : withReports(drafted, found);
  const { checks } = kept;
  const components = withComponents ? componentsOf(kept) : [];
  const written = Object.fromEntries(
    components.map(({ name, paths, dependsOn }) => [name, { paths, depends_on: dependsOn }]),
  );
  const settings = checks.flatMap(({ tool, folder }) => tool?.settings?.(project.at(folder)) ?? []);
  const anywhere = settings.map((entry) => (typeof entry === "string" ? `**/${entry}` : entry));
  return {
    text: checksText(kept, components, project, repository, forPullRequests ? [] : anywhere, forPullRequests),
    reports: checks.flatMap(({ reports, coverage }) => [reports, coverage ?? []].flat()),
    kinds: checks.flatMap(({ tool, coverage, kinds = [] }) => [
      ...(tool ? [tool.kind] : kinds),
      ...(coverage ? (["coverage"] as const) : []),
    ]),
    lintSettings: [...new Set(settings.map((entry) => (typeof entry === "string" ? entry : entry.files)))],
    components: components.length > 0 ? { written, unchecked: uncheckedFiles(kept, project) } : undefined,
    leftOutTests: runsTests(drafted) && !runsTests(kept),
    notes: [...new Set([...kept.notes, ...adviceOn(kept, project)])],
  };
}

const runsTests = ({ checks }: Draft) => checks.some(({ role }) => role === "test");

/** A runner that we do not know is taken to have written the reports of tests and coverage that are there. */
function withReports(drafted: Draft, found: readonly FoundReport[]): Draft {
  const reports = found.filter(({ kind }) => kind !== "findings");
  const checks = drafted.checks.map((check) => (check.id === "test" && !check.tool ? writing(check, reports) : check));
  return { ...drafted, checks };
}

function adviceOn({ checks, toolchains }: Draft, project: Project): string[] {
  const again = "delete both files and run the same command again";
  const runners = checks.filter(({ role }) => role === "test");
  if (runners.length === 0) {
    const [install] = toolchains.flatMap(({ install }) => install?.(project) ?? []);
    const once = install ? `Once they run, which may take \`${install}\`` : "Once they run";
    return [`No check runs tests, so no gate is on them. ${once}, ${again}.`];
  }
  return runners.flatMap(({ run, tool, kinds, missing }) => {
    if (missing) return `Coverage needs ${missing.name}, so no gate is on it. Run \`${missing.install}\`, ${again}.`;
    if (tool || kinds?.includes("tests")) return [];
    return `The runner in \`${run}\` is not one that evidence knows, so only its exit code says how the tests went. Have it write a JUnit XML or TAP file, ${again}.`;
  });
}

/** The packages that would object to a YAML file's style, and how each mends it. */
const FORMATTERS = [
  ["prettier", "prettier --write"],
  ["oxfmt", "oxfmt"],
  ["dprint", "dprint fmt"],
  ["eslint-plugin-yml", "eslint --fix"],
  ["@antfu/eslint-config", "eslint --fix"],
] as const;

/** Has the project's own formatter give these new files its quotes and indentation. */
export function formatAsProject({ cwd, env }: Repository, paths: readonly string[]): void {
  const project = new Project(cwd, env);
  for (const [name, line] of paths.length > 0 ? FORMATTERS : []) {
    const exec = versionOf(project, name) ? execWords(project, line.replace(/ .*/, "")) : [];
    if (exec.length > 0) project.output([...exec, line, ...paths.map(word)].join(" "));
  }
}
