// Copies parts of a folder so that nothing in the copy leads back: no link, no installed script and no variable.

import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Env } from "../tree";
import { asListed } from "./names";
import { isFolder, isInside } from "./paths";

/** A clone costs nothing, where the file system has them. A hard link would share what is written. */
const AS_CLONE = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;

/** Where installers write the project's absolute path: launchers, and Python's editable installs. */
const MAY_NAME_PROJECT = /[\\/](\.?bin[\\/][^\\/]+|__editable__[^\\/]*\.py|[^\\/]+\.(pth|egg-link))$/;
const MAX_SCRIPT_BYTES = 2 ** 18;

/** Tools fill these again. They can be large, and hold results for the real files. */
const isCache = (folder: string) => /[\\/](node_modules[\\/]\.(cache|vite|vitest)|__pycache__)$/.test(folder);

const SAYS_WHERE_CODE_IS = /PATH$|^(VIRTUAL_ENV|INIT_CWD|npm_config_local_prefix|GITHUB_WORKSPACE|CI_PROJECT_DIR)$/i;

/** Takes absolute paths in the original. */
export class Mirror {
  /** The original's path, with links resolved and as it was given. */
  private readonly names: string[];
  /** Where each link of the original leads. They are made last, so that nothing is copied through one. */
  private readonly links = new Map<string, string>();

  constructor(
    private readonly original: string,
    private readonly copy: string,
  ) {
    this.names = [...new Set([realpathSync(original), original])];
  }

  placeOf(path: string): string {
    return join(this.copy, relative(this.original, path));
  }

  /** Its name keeps its bytes, even if they are not UTF-8. */
  copyFile(path: string): void {
    const from = Buffer.from(asListed(path));
    const to = Buffer.concat([
      Buffer.from(this.copy + sep),
      from.subarray(Buffer.byteLength(join(this.original, sep))),
    ]);
    mkdirSync(to.subarray(0, to.lastIndexOf(sep)), { recursive: true });
    copyFileSync(from, to, AS_CLONE);
  }

  /** A folder or a file. If it is itself a link, what that leads to is copied. */
  copyWhole(path: string): void {
    if (!isFolder(path)) {
      this.copyFile(path);
      return;
    }
    const real = realpathSync(path);
    const visit = (from: string, to: string) => {
      mkdirSync(to, { recursive: true });
      for (const entry of readdirSync(from, { withFileTypes: true })) {
        const [source, target] = [join(from, entry.name), join(to, entry.name)];
        if (entry.isDirectory() && !isCache(source)) visit(source, target);
        else if (entry.isFile()) this.copyInstalled(source, target);
        else if (entry.isSymbolicLink()) {
          const asInProject = (file: string) => (isInside(file, real) ? join(path, relative(real, file)) : file);
          this.addLink(asInProject(source), asInProject(resolve(from, readlinkSync(source))));
        }
      }
    };
    visit(real, this.placeOf(path));
  }

  addLink(path: string, target: string): void {
    this.links.set(path, resolve(dirname(path), target));
  }

  makeLinks(): void {
    for (const [path, target] of this.links) {
      const place = this.placeOf(path);
      const inCopy = this.counterpartOf(target);
      mkdirSync(dirname(place), { recursive: true });
      // A junction needs no privilege on Windows. Other systems have one kind of link.
      symlinkSync(
        inCopy ? relative(dirname(place), inCopy) || "." : target,
        place,
        isFolder(target) ? "junction" : "file",
      );
    }
  }

  /** Search paths lead into the copy, if it has them. */
  environment(env: Env): Env {
    const moved = (path: string) => {
      const inCopy = isAbsolute(path) ? this.inCopy(path) : undefined;
      return inCopy && existsSync(inCopy) ? inCopy : path;
    };
    const entries = Object.entries(env).filter(([name]) => SAYS_WHERE_CODE_IS.test(name));
    const rest = entries.map(([name, value]) => [name, value?.split(delimiter).map(moved).join(delimiter)]);
    return { ...env, ...Object.fromEntries(rest) };
  }

  private inCopy(path: string): string | undefined {
    const name = this.names.find((name) => isInside(path, name));
    return name && join(this.copy, relative(name, path));
  }

  /** Undefined for a target that has nothing to do with the original. */
  private counterpartOf(target: string): string | undefined {
    const inCopy = this.inCopy(target);
    if (inCopy) return inCopy;
    const real = existsSync(target) ? realpathSync(target) : join(resolvedFolder(dirname(target)), basename(target));
    // From a folder above the original, there is a way back down.
    return this.names.some((name) => isInside(name, real)) ? dirname(this.copy) : this.inCopy(real);
  }

  private copyInstalled(from: string, to: string): void {
    const stats = MAY_NAME_PROJECT.test(from) ? statSync(from) : undefined;
    const bytes = stats && stats.size <= MAX_SCRIPT_BYTES ? readFileSync(from) : undefined;
    const name = bytes && !bytes.includes(0) && this.names.find((name) => bytes.includes(name));
    if (!name) {
      copyFileSync(from, to, AS_CLONE);
      return;
    }
    // Only as a whole path's start: /app is also in /apple and in /usr/app.
    const pattern = new RegExp(`(?<![\\w./-])${name.replace(/[^\w/]/g, "\\$&")}(?![\\w.-])`, "g");
    writeFileSync(
      to,
      bytes.toString().replace(pattern, () => this.copy),
      { mode: stats?.mode },
    );
  }
}

const resolvedFolder = (path: string): string => (existsSync(path) ? realpathSync(path) : path);
