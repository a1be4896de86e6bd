// What a workflow is written for, and what both systems' files have in common.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { POLICY_FILE, pathFrom, type Repository, slashed, textOf, trunkOf } from "@evidence/host";
import { type Origin, originOf } from "./origin";
import { type SetUp, setUpsOf } from "./set-up";

export interface WorkflowOptions {
  /** Undefined if no command of the project's is known. */
  checksFile?: string;
  /** Undefined for the default one. */
  policyFile?: string;
  /** The default branch. */
  trunk: { name: string; isGuess: boolean };
}

export interface Project extends WorkflowOptions {
  /** The way up to the top, which is the only place where a CI reads its files, and the way down again. */
  top: string;
  subfolder: string;
  origin: Origin;
  setUps: SetUp[];
}

export interface Workflow {
  files: { path: string; text: string }[];
  /** What is left for the user to do. */
  todo: string[];
}

export const INSTALL_TODO = "Install what the tests need, where the workflow's comment says.";

export function projectAt(repository: Repository, options: WorkflowOptions): Project {
  const { cwd, env } = repository;
  const absolute = repository.atTop().cwd;
  const place = { top: pathFrom(cwd, absolute), subfolder: pathFrom(absolute, cwd) };
  const setUps = setUpsOf(repository, place.subfolder, options.checksFile);
  return { ...options, ...place, origin: originOf(cwd, env), setUps };
}

export function defaultBranch(repository: Repository): WorkflowOptions["trunk"] {
  return trunkOf(repository) ?? { name: repository.text(["branch", "--show-current"]) || "main", isGuess: true };
}

export const withSuffix = (name: string, subfolder: string) =>
  subfolder ? `${name}-${subfolder.replace(/[^\p{L}\p{N}]+/gu, "-")}` : name;

/** The usual name, unless another folder's project has it. @param mark what only this one's file says. */
export function pathFor(folder: string, subfolder: string, mark = ""): string {
  const usual = join(folder, "evidence.yml");
  const isTaken = existsSync(usual) && !textOf(usual).includes(mark);
  return slashed(isTaken ? join(folder, `${withSuffix("evidence", subfolder)}.yml`) : usual);
}

export function ownersTodo(file: string, workflows: string[], { checksFile, policyFile, subfolder }: Project): string {
  const rules = [policyFile ?? POLICY_FILE, checksFile ?? []].flat().map((name) => posix.join(subfolder, name));
  return [
    `A change can edit what judges it. Only a required code owner's review stops that, so require one, with these lines in ${file}:`,
    ...[...workflows, ...rules, file].map((path) => `    /${path.replaceAll(" ", "\\ ")} @YOUR-TEAM`),
  ].join("\n");
}

export const indented = (width: number, lines: string[]) =>
  lines.map((line) => `${" ".repeat(width)}${line}\n`).join("");

/** As YAML, in quotes unless it is plainly a text. */
export const scalar = (text: string): string => (/^[a-z][^#:]*[ /-][^#:]*$/.test(text) ? text : JSON.stringify(text));
