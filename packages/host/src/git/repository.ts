// The one place that starts git.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { hasCode, mayBeKey, once, UsageError } from "@evidence/core/internal";
import { fullId } from "../commit-id";
import { pathOf } from "../files/names";
import type { Env } from "../tree";

/** A list is for a command that is given `-z`. */
export type Input = string | Uint8Array | string[];

/** If git failed or could not start, `error` is the first line of why, in git's own words where it gave any. */
type GitResult = { ok: true; stdout: Buffer } | { ok: false; error: string; stdout?: Buffer };

// `git replace` would let a local object stand in for a commit's own, and a file monitor could hide an edit.
const SAFE_FLAGS = ["--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor="];

/** In PEM form, or that in base64: the forms that a signing key may have. */
const isPrivateKey = (value = "") =>
  [value, Buffer.from(value, "base64").toString()].some((text) => text.includes("PRIVATE KEY-----"));

/** The repository that `cwd` is in, if it is in one. Paths are from `cwd`. */
export class Repository {
  readonly env: Env;

  constructor(
    readonly cwd: string,
    env: Env,
    private readonly flags: readonly string[] = SAFE_FLAGS,
  ) {
    // git starts programs that the repository's settings name, such as filters.
    this.env = Object.fromEntries(Object.entries(env).filter(([, value]) => !isPrivateKey(value)));
  }

  /** @param settings each as `key=value`. */
  at(cwd: string, moreEnv?: Env, settings: readonly string[] = []): Repository {
    if (cwd === this.cwd && !moreEnv && settings.length === 0) return this;
    return new Repository(cwd, { ...this.env, ...moreEnv }, [...this.flags, ...settings.flatMap((one) => ["-c", one])]);
  }

  /** At the top of its work tree, if it has one. */
  readonly atTop = once((): Repository => this.at(this.top() ?? this.cwd));

  run(args: readonly string[], given?: Input): GitResult {
    const { cwd, env } = this;
    const input = Array.isArray(given) ? given.map((item) => `${item}\0`).join("") : given;
    const options = { cwd, env, input, maxBuffer: Number.POSITIVE_INFINITY };
    const { status, stdout, stderr, error } = spawnSync("git", [...this.flags, ...args], options);
    if (status === 0) return { ok: true, stdout };
    if (hasCode(error, "ENOENT"))
      return { ok: false, error: existsSync(cwd) ? "git is not installed" : `there is no folder ${cwd}` };
    return { ok: false, error: stderr?.toString().trim().split("\n")[0] || error?.message || "git failed", stdout };
  }

  /** What git prints, without the last line break; null if it fails. */
  text(args: readonly string[], input?: Input): string | null {
    const result = this.run(args, input);
    return result.ok ? result.stdout.toString().replace(/\n$/, "") : null;
  }

  /** What git prints. Throws a `UsageError` if it fails. */
  ask(args: readonly string[], input?: Input): Buffer {
    const result = this.run(args, input);
    if (result.ok) return result.stdout;
    throw new UsageError(`git failed: ${result.error}`, "See what `git status` says here.");
  }

  /** The same, as its lines. */
  lines(args: readonly string[], input?: Input): string[] {
    return this.ask(args, input).toString().split("\n").slice(0, -1);
  }

  /** The same, for a command that is given `-z`. */
  list(args: readonly string[], input?: Input): string[] {
    return this.ask(args, input).toString("latin1").split("\0").filter(Boolean).map(pathOf);
  }

  private readonly places = once(() => this.text(["rev-parse", "--git-path", "objects", "--show-cdup"])?.split("\n"));

  /** The top of the work tree, found by going up, as git's own name for it has symbolic links resolved. */
  top(): string | undefined {
    const places = this.places();
    return places && resolve(this.cwd, places[1] ?? "");
  }

  /** The absolute path of the folder of git's objects. */
  objects(): string {
    return resolve(this.cwd, this.places()?.[0] ?? "");
  }

  /** Why git cannot be asked about this folder, if it cannot. */
  whyUnusable(): string | undefined {
    const result = this.run(["rev-parse", "--git-dir"]);
    return result.ok ? undefined : result.error;
  }

  isShallow(): boolean {
    return this.text(["rev-parse", "--is-shallow-repository"]) === "true";
  }

  /** As of now: a check or a fixer may commit. */
  head(): string | null {
    return this.commit("HEAD");
  }

  /** The full id, if git has the commit. */
  commit(revision: string): string | null {
    return fullId(this.text(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]));
  }

  /** The commit that the user named with `flag`, which git must have. */
  requireCommit(flag: string, revision: string): string {
    const commit = this.commit(revision);
    if (commit) return commit;
    throw new UsageError(
      `${shownRevision(flag, revision)} is not a commit that git has here`,
      "Check the name. A clone may lack it: `git fetch origin <commit>` brings it.",
    );
  }

  /** The same, but a full id is taken as it is. Anything shorter could be another commit elsewhere. */
  idOf(flag: string, revision: string | undefined): string | undefined {
    return revision === undefined ? undefined : (fullId(revision) ?? this.requireCommit(flag, revision));
  }

  treeOf(commit: string): string | null {
    return fullId(this.text(["rev-parse", "--verify", "--quiet", `${commit}^{tree}`]));
  }

  /** Read from the commit itself, which names its parents even in a clone of depth 1. */
  parentsOf(commit: string): string[] {
    const [header = ""] = (this.text(["cat-file", "commit", commit]) ?? "").split("\n\n", 1);
    return header.match(/(?<=^parent )\w+$/gm) ?? [];
  }

  /** There are several if each branch has merged the other. A shallow clone hides that a parent is one. */
  mergeBases(head: string, tip: string): string[] {
    const found = this.text(["merge-base", "--all", head, tip])?.split("\n");
    return found ?? this.parentsOf(head).filter((parent) => parent === tip);
  }

  mergeBase(head: string, tip: string): string | null {
    return this.mergeBases(head, tip)[0] ?? null;
  }

  /** Whether git tracks this file, or any in this folder. */
  tracks(path: string): boolean {
    return Boolean(this.text(["--literal-pathspecs", "ls-files", "--", path]));
  }

  /** The files of a commit, or else of the work tree, from the top. */
  names(commit?: string): string[] {
    const top = this.atTop();
    if (commit !== undefined) return top.list(["ls-tree", "-r", "-z", "--name-only", commit]);
    const deleted = new Set(top.list(["ls-files", "-z", "--deleted"]));
    return top.list(["ls-files", "-z", "-c", "-o", "--exclude-standard"]).filter((name) => !deleted.has(name));
  }

  /** Every file below `cwd` that is tracked or is not ignored, those of submodules too, by its absolute path. */
  files(): string[] {
    return this.list(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
      .map((name) => resolve(this.cwd, name))
      .flatMap((path) => (existsSync(join(path, ".git")) ? this.at(path, ANOTHER_REPOSITORY).files() : path));
  }
}

/** In a git hook these name the repository that the hook is for. */
export const ANOTHER_REPOSITORY: Env = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined, GIT_WORK_TREE: undefined };

/** For the commits that evidence makes. */
export const OUR_IDENTITY: Env = {
  GIT_AUTHOR_NAME: "evidence",
  GIT_AUTHOR_EMAIL: "evidence@localhost",
  GIT_COMMITTER_NAME: "evidence",
  GIT_COMMITTER_EMAIL: "evidence@localhost",
};

/** A key that was given in a commit's place is not repeated. */
export const isShowable = (revision: string): boolean => !mayBeKey(revision) || /^[0-9a-f]+$/i.test(revision);

const shownRevision = (flag: string, revision: string) =>
  isShowable(revision) ? `${flag} ${revision}` : `the value of ${flag}`;
