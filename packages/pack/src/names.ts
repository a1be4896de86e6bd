import { join, sep } from "node:path";
import { clip, isContained, normalName, UsageError } from "@evidence/core/internal";
import { MAX_NAME_BYTES } from "./limits";

/** Equal for two names that Windows or macOS would take for one. */
export const folded = (name: string): string => normalName(name).toLowerCase();

/** Whether `name` can be one file or folder of a pack. */
export const isFileName = (name: string): boolean =>
  !/^\.{0,2}$/.test(name) && !/[/\\\0\p{Surrogate}]/u.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES;

interface Claimed {
  name: string;
  /** What a directory holds, by folded name. A file has none. */
  children?: Map<string, Claimed>;
}

/** The paths in one pack. It refuses any that would not unpack, on every system, as the file that it was. */
export class Names {
  private readonly root: Claimed = { name: "", children: new Map() };

  /** @param pack is for messages. */
  constructor(private readonly pack: string) {}

  /** A directory may be claimed again; a file may not. */
  claim(path: string, kind: "file" | "directory"): void {
    const names = path.split("/");
    if (!isContained(path) || !names.every(isFileName)) {
      throw new UsageError(
        `${this.pack}: \`${clip(path, 300)}\` cannot be a path in a pack`,
        `Rename it. A path is relative, with no backslash, \`..\` or scheme, and each name has 1 to ${MAX_NAME_BYTES} bytes.`,
      );
    }
    let folder = this.root;
    names.forEach((name, depth) => {
      const isDirectory = kind === "directory" || depth < names.length - 1;
      const key = folded(name);
      const earlier = folder.children?.get(key);
      if (earlier?.children && isDirectory && earlier.name === name) {
        folder = earlier;
        return;
      }
      const claimed = { name, children: isDirectory ? new Map() : undefined };
      if (earlier) throw this.clash(names.slice(0, depth), earlier, claimed);
      folder.children?.set(key, claimed);
      folder = claimed;
    });
  }

  private clash(parents: string[], earlier: Claimed, later: Claimed): UsageError {
    const shown = ({ name, children }: Claimed) => `\`${[...parents, name].join("/")}${children ? "/" : ""}\``;
    const fault =
      earlier.name === later.name
        ? `${shown(later)} is there already`
        : `${shown(earlier)} and ${shown(later)} differ only by letter case or Unicode form, so one would replace the other on Windows or macOS`;
    return new UsageError(`${this.pack}: ${fault}`, "Rename one of them.");
  }
}

/** Shells complete a directory's name with a slash, which the names made from it must not have. */
export const withoutTrailingSlash = (path: string): string =>
  path.endsWith("/") || path.endsWith(sep) ? join(path, ".") : path;
