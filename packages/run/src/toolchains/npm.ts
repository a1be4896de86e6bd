// package.json, node_modules and the package managers.
import { delimiter, join, posix } from "node:path";
import { fieldsOf, tryJson, valueAt } from "@evidence/core/internal";
import { type Env, isFile, pathFrom, upwardsFrom } from "@evidence/host";
import type { Call } from "./call";
import type { Project } from "./project";

const MANAGERS = {
  pnpm: { lock: ["pnpm-lock.yaml"], exec: "pnpm exec", add: "pnpm add -D", install: "pnpm install" },
  yarn: { lock: ["yarn.lock"], exec: "yarn run", add: "yarn add -D", install: "yarn install" },
  bun: { lock: ["bun.lock", "bun.lockb"], exec: "bun run", add: "bun add -d", install: "bun install" },
  npm: { lock: ["package-lock.json"], exec: "npx --no-install", add: "npm install -D", install: "npm install" },
};

type ManagerName = keyof typeof MANAGERS;

export const manifestOf = (project: Project) => fieldsOf(tryJson(project.text("package.json")));

export function scriptsOf(project: Project): Map<string, string> {
  const entries = Object.entries(fieldsOf(manifestOf(project).scripts));
  return new Map(entries.flatMap(([name, text]) => (typeof text === "string" ? [[name, text]] : [])));
}

/** Each folder from the project's own upwards, as a path from it: a workspace keeps its dependencies at its top. */
const foldersOf = ({ cwd }: Project) => upwardsFrom(cwd).map((folder) => pathFrom(cwd, folder));

function ownManager(project: Project): ManagerName {
  const names = Object.keys(MANAGERS) as ManagerName[];
  const declared = names.find((name) => String(manifestOf(project).packageManager).startsWith(`${name}@`));
  const [locked] = foldersOf(project).flatMap((folder) =>
    names.filter((name) => project.has(...MANAGERS[name].lock.map((file) => join(folder, file)))),
  );
  return declared ?? locked ?? "npm";
}

/** The project's, unless it does not start on this machine. */
export function managerOf({ top: project }: Project) {
  const own = ownManager(project);
  // pnpm tells its own version even if it cannot get the one that the project asks for.
  const starts = () => project.output(`${own === "pnpm" ? "pnpm exec node" : own} --version`);
  const name = own !== "npm" && starts() ? own : "npm";
  return { name, ...MANAGERS[name] };
}

export const dependsOn = (project: Project, name: string): boolean =>
  ["dependencies", "devDependencies"].some((key) => name in fieldsOf(manifestOf(project)[key]));

/** Yarn's Plug'n'Play has no node_modules, so there the manifest is believed. */
export const isPlugAndPlay = ({ top }: Project) => top.has(".pnp.cjs");

/** Undefined if it is not installed. */
export function versionOf(project: Project, name: string): string | undefined {
  const manifest = foldersOf(project)
    .map((folder) => project.text(join(folder, "node_modules", name, "package.json")))
    .find(Boolean);
  if (manifest) return String(valueAt(tryJson(manifest), "version"));
  const { dependencies, devDependencies } = manifestOf(project);
  const range = { ...fieldsOf(dependencies), ...fieldsOf(devDependencies) }[name];
  return isPlugAndPlay(project) && range ? String(range).replace(/^\D+/, "") : undefined;
}

/** The words that let a shell find a program of node_modules/.bin, as a script would. None for any other. */
export function execWords(project: Project, program: string): string[] {
  const isInstalled = (folder: string) => isFile(join(project.cwd, folder, "node_modules/.bin", program));
  const isOfProject = foldersOf(project).some(isInstalled) || (isPlugAndPlay(project) && !project.isOnPath(program));
  return isOfProject && !program.includes("/") ? managerOf(project).exec.split(" ") : [];
}

/** The line, with those words for its program in front. */
export const execLine = (project: Project, line: string): string =>
  [...execWords(project, line.replace(/ .*/, "")), line].join(" ");

/** For a call that has `envOfScript`, and so finds the project's programs by itself. */
export function withoutExec(call: Call, project: Project): Call {
  const [exec = ""] = /^(npx( --no\S*)*|pnpm exec|yarn run|bun run)(?= |$)/.exec(call.launcher.join(" ")) ?? [];
  const launcher = call.launcher.slice(exec ? exec.split(" ").length : 0);
  return execWords(project, launcher[0] ?? call.program[0] ?? "").length > 0 ? { ...call, launcher } : call;
}

/** What a package manager gives the script of this name. */
export function envOfScript(project: Project, script: string): Env {
  const { name, version } = manifestOf(project);
  const bins = upwardsFrom(project.cwd).map((folder) => join(folder, "node_modules/.bin"));
  const path = Object.keys(project.env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  return {
    ...project.env,
    [path]: [...bins, project.env[path] ?? []].flat().join(delimiter),
    INIT_CWD: project.cwd,
    npm_lifecycle_event: script,
    npm_package_json: join(project.cwd, "package.json"),
    npm_package_name: name?.toString(),
    npm_package_version: version?.toString(),
  };
}

export function missingPackage({ top }: Project, name: string, range = "") {
  const manager = ownManager(top);
  // These two add nothing to a workspace's top unless they are told to.
  const isFirstYarn = manager === "yarn" && manifestOf(top).workspaces && !top.has(".yarnrc.yml");
  const flag = manager === "pnpm" && top.has("pnpm-workspace.yaml") ? " -w" : isFirstYarn ? " -W" : "";
  return { name, install: `${MANAGERS[manager].add}${flag} ${name}${range && `@${range}`}` };
}

/** A glob of the source of the project, or of one of its packages, if it keeps that in a folder of the usual name. */
export function sourceGlob(project: Project, only = "."): string | undefined {
  const globs = ["src", "source", "lib"].map((name) => posix.join(only, name, "**/*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}"));
  return globs.find((glob) => project.matches(glob));
}
