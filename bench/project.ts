// What every generated project needs: its files, its commits, and the command that is timed on it.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const BIN = join(import.meta.dirname, "../packages/cli/dist/bin.cjs");

/** Packing would go on in the background, and slow the race. */
const SETTINGS = ["user.name=bench", "user.email=bench@example.com", "gc.auto=0"].flatMap((one) => ["-c", one]);

export function write(cwd: string, path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), content);
}

export const git = (cwd: string, ...args: string[]): string =>
  execFileSync("git", [...SETTINGS, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();

/** Commits these paths, in a repository that it makes if there is none, and gives the commit. */
export function commit(cwd: string, ...paths: string[]): string {
  git(cwd, "init", "--quiet", "--initial-branch=main");
  git(cwd, "add", "--", ...paths);
  git(cwd, "commit", "--quiet", "--allow-empty", "--message=work");
  return git(cwd, "rev-parse", "HEAD");
}
