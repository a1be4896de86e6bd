import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { decodeLossy, getOrAdd, once } from "@evidence/core/internal";
import { type Env, isFile, matcher, matchFiles, pathFrom, Repository, selector } from "@evidence/host";

const MAX_QUESTION_MS = 120_000;

/** The folder that a toolchain is asked about. Paths are from it. */
export class Project {
  private readonly answers = new Map<string, string | undefined>();
  private readonly packages = new Map<string, Project>();

  constructor(
    readonly cwd: string,
    readonly env: Env,
    private readonly outer?: Project,
  ) {}

  /** The whole project, if this is one of its packages. */
  get top(): Project {
    return this.outer?.top ?? this;
  }

  /** The package in this folder. */
  at(folder: string): Project {
    if (folder === ".") return this;
    return getOrAdd(this.packages, folder, () => new Project(join(this.cwd, folder), this.env, this));
  }

  /** Those that git has or would add, or without git all but the dependencies. */
  readonly files = once((): string[] => {
    const { cwd, env, outer } = this;
    const start = outer && `${pathFrom(outer.cwd, cwd)}/`;
    if (start && !start.startsWith("../"))
      return outer.files().flatMap((path) => (path.startsWith(start) ? path.slice(start.length) : []));
    const listing = new Repository(cwd, env).text(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    const isHidden = (path: string) => /[/\\]\.[^/\\]*$/.test(path.slice(cwd.length));
    const all = listing?.split("\0") ?? matchFiles(["**"], { cwd, isOurs: isHidden }).map(({ path }) => path);
    return all.filter((path) => path && !/(^|\/)(node_modules|\.?venv|vendor)\//.test(path));
  });

  has(...paths: string[]): boolean {
    return paths.some((path) => existsSync(join(this.cwd, path)));
  }

  /** Whether any of its files matches. */
  matches(...globs: string[]): boolean {
    return this.files().some(matcher(globs));
  }

  /** The folders that match and have a file of this name. A glob that starts with `!` leaves folders out. */
  foldersWith(name: string, globs: readonly string[]): string[] {
    const isNamed = selector(
      globs.map((glob) => glob.replace(/^(!?)(.*)/s, (_, not, rest) => not + posix.join(rest, name))),
    );
    const paths = this.files().filter((path) => posix.basename(path) === name && isNamed(path) && this.has(path));
    return [...new Set(paths.map(posix.dirname))].sort();
  }

  /** Those of these folders that git ignores and tracks nothing in, whether or not they are there. */
  ignored(folders: readonly string[]): string[] {
    const named = new Repository(this.cwd, this.env).text(["check-ignore", "--", ...folders])?.split("\n") ?? [];
    return named.filter((folder) => !this.files().some((path) => path.startsWith(folder)));
  }

  /** The names in the folder itself that match. */
  named(...globs: string[]): string[] {
    return readdirSync(this.cwd).filter(matcher(globs));
  }

  /** The texts of those of these files that there are, joined. */
  text(...paths: string[]): string {
    const files = paths.map((path) => join(this.cwd, path)).filter(isFile);
    return files.map((path) => decodeLossy(readFileSync(path))).join("\n");
  }

  isOnPath(program: string): boolean {
    const folders = (this.env.PATH ?? this.env.Path ?? "").split(delimiter);
    return folders.some((folder) => ["", ".exe", ".cmd"].some((end) => isFile(join(folder, program + end))));
  }

  /** What a quick shell line prints, such as a tool's version. Undefined if it fails. */
  output(line: string): string | undefined {
    return getOrAdd(this.answers, line, () => {
      const { cwd, env } = this;
      const { status, stdout, stderr } = spawnSync(line, { cwd, env, shell: true, timeout: MAX_QUESTION_MS });
      return status === 0 ? `${stdout}${stderr}` : undefined;
    });
  }
}

export const isAtLeast = (version: string | undefined, least: string): boolean =>
  version !== undefined && version.localeCompare(least, "en", { numeric: true }) >= 0;
