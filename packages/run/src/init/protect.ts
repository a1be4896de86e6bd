// What the checks file that `evidence init` writes protects.
import { posix } from "node:path";
import type { Project } from "../toolchains/project";
import type { Protected } from "../toolchains/toolchain";
import type { Draft, Drafted } from "./draft";
import { asGlob } from "./packages";
import type { Value } from "./yaml";

/** From the repository's top: what starts the gate, and who may let a change in. */
const GUARDS: Protected[] = [
  "{.github/workflows,.gitlab}/evidence*.yml",
  { files: ".gitlab-ci.yml", keys: ["evidence"] },
  "{,.github/,.gitlab/,docs/}CODEOWNERS",
];

/** Where coding agents are given their hooks. */
export const HOOKS: Protected[] = [
  { files: ".claude/settings.json", keys: ["hooks", "disableAllHooks"] },
  ".cursor/hooks.json",
  ".codex/hooks.json",
];

/** @param top the way from the project to its repository's top. @param more what else to protect. */
export const protectionOf = (draft: Draft, project: Project, top: string, more: readonly Protected[]): Value[] =>
  merged([...protectedBy(draft, project, top), ...more]);

function protectedBy({ checks, toolchains }: Draft, project: Project, top: string): Protected[] {
  // A build that is broken shows in the tests, and a linter that is narrowed in its findings.
  const decisive = checks.filter(({ role, tool }) => role !== "build" && tool?.kind !== "findings");
  const scriptsOf = ({ scripts, role, run }: Drafted) =>
    role === "test"
      ? scripts.flatMap((name) => [name, `pre${name}`, `post${name}`])
      : run.includes(" run ")
        ? scripts.slice(-1)
        : [];
  const folders = new Set([".", ...checks.map(({ folder }) => folder)]);
  return [
    ...decisive.flatMap((check) =>
      inEach(check.folder, [{ files: "package.json", keys: scriptsOf(check).map((name) => `scripts.${name}`) }]),
    ),
    ...checks.flatMap(({ tool, folder }) => inEach(folder, tool?.protect?.(project.at(folder)))),
    ...toolchains.flatMap(({ protect }) =>
      [...folders].flatMap((folder) => inEach(folder, protect?.(project.at(folder)))),
    ),
    ...(decisive.some(({ run }) => run.startsWith("make ")) ? project.named("{GNUm,M,m}akefile") : []),
    ...HOOKS,
    ...[...GUARDS, ...HOOKS].map((entry) =>
      typeof entry === "string" ? posix.join(top, entry) : { ...entry, files: posix.join(top, entry.files) },
    ),
  ];
}

/** The files of a package, in each folder beside its own too, so that one entry serves them all. */
function inEach(folder: string, entries: readonly Protected[] = []): Protected[] {
  const start = folder.includes("/") ? `${asGlob(posix.dirname(folder))}/*` : asGlob(folder);
  const placed = (glob: string) => (glob.startsWith("**/") ? glob : posix.join(start, glob));
  return entries.map((entry) => (typeof entry === "string" ? placed(entry) : { ...entry, files: placed(entry.files) }));
}

/** Each file once, with all its keys. */
function merged(entries: readonly Protected[]): Value[] {
  const parts = entries.filter((entry) => typeof entry !== "string");
  const keysOf = (path: string) => [...new Set(parts.flatMap(({ files, keys }) => (files === path ? keys : [])))];
  return [
    ...[...new Set(parts.map(({ files }) => files))]
      .map((files) => ({ files, keys: keysOf(files) }))
      .filter(({ keys }) => keys.length > 0),
    ...new Set(entries.filter((entry) => typeof entry === "string")),
  ];
}
