import { join, sep } from "node:path";
import { clip, isContained, normalName, UsageError } from "@evidence/core/internal";
import { MAX_NAME_BYTES } from "./limits";

/** Equal for two names that Windows or macOS would take for one. */
export const folded = (name: string): string => normalName(name).toLowerCase();

/** Whether `name` can be one file or folder of a pack. */
export const isFileName = (name: string): boolean =>
  !/^\.{0,2}$/.test(name) && !/[/\\\0\p{Surrogate}]/u.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES;

/** The paths in one pack. It refuses any that would not unpack, on every system, as the file that it was. */
export class Names {
  /** By folded path. A directory ends in `/`. */
  private readonly taken = new Map<string, string>();

  /** @param pack is for messages. */
  constructor(private readonly pack: string) {}

  /** A directory may be claimed again; a file may not. */
  claim(path: string, kind: "file" | "directory"): void {
    if (!isContained(path)) throw this.unfit(path);
    this.enter(path, folded(path), kind === "directory" ? `${path}/` : path);
  }

  private enter(path: string, key: string, spelled: string): void {
    const earlier = this.taken.get(key);
    if (earlier === spelled && spelled !== path) return;
    if (earlier !== undefined) throw this.clash(earlier, spelled);

    const slash = path.lastIndexOf("/");
    if (!isFileName(path.slice(slash + 1))) throw this.unfit(path);
    if (slash > 0) this.enter(path.slice(0, slash), key.slice(0, key.lastIndexOf("/")), path.slice(0, slash + 1));
    this.taken.set(key, spelled);
  }

  private unfit(path: string): UsageError {
    return new UsageError(
      `${this.pack}: \`${clip(path, 300)}\` cannot be a path in a pack`,
      `Rename it. A path is relative, with no backslash, \`..\` or scheme, and each name has 1 to ${MAX_NAME_BYTES} bytes.`,
    );
  }

  private clash(earlier: string, later: string): UsageError {
    const isSame = earlier.replace(/\/$/, "") === later.replace(/\/$/, "");
    const fault = isSame
      ? `\`${later}\` is there already`
      : `\`${earlier}\` and \`${later}\` differ only by letter case or Unicode form, so one would replace the other on Windows or macOS`;
    return new UsageError(`${this.pack}: ${fault}`, "Rename one of them.");
  }
}

/** Shells complete a directory's name with a slash, which the names made from it must not have. */
export const withoutTrailingSlash = (path: string): string =>
  path.endsWith("/") || path.endsWith(sep) ? join(path, ".") : path;
