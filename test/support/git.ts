import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { PLAIN_ENV, scratch, writeFiles } from "./cli";

/** Without the developer's own settings, such as signing and hooks. */
export const GIT_ENV = { ...PLAIN_ENV, GIT_CONFIG_GLOBAL: "/dev/null" };

const AUTHOR = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];

/** Returns what git printed, trimmed. Throws if it fails. */
export const git = (cwd, ...args) =>
  execFileSync("git", [...AUTHOR, ...args], { cwd, env: GIT_ENV, encoding: "utf8", stdio: "pipe" }).trim();

// Two commits of one tree, on one parent and in one second, would otherwise be the same commit.
let commits = 0;

function commitAll(cwd) {
  git(cwd, "add", "-A");
  git(cwd, "commit", "--allow-empty", "-qm", `Change ${++commits}`);
  return cwd;
}

/** Writes `files`, commits the whole work tree, and returns the commit's id. */
export const commit = (cwd, files = {}) => git(commitAll(writeFiles(cwd, files)), "rev-parse", "HEAD");

// Otherwise each commit starts a second git, to see whether the repository needs packing.
const SETTINGS = `[user]
name = Tester
email = tester@example.com
[commit]
gpgsign = false
[maintenance]
auto = false
`;

/** Makes `cwd` a repository on the branch main, with no commit yet. Programs that a test starts can commit in it too. */
export function initialized(cwd) {
  git(cwd, "init", "-qb", "main", "--template=");
  appendFileSync(join(cwd, ".git/config"), SETTINGS);
  return writeFiles(cwd, { ".git/info/": "" });
}

/** Makes `cwd` a repository whose one commit holds all its files. */
export const committed = (cwd) => commitAll(initialized(cwd));

export const repository = (files) => committed(scratch(files));
