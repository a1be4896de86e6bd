// The files under the root, indexed so that a search takes no longer when thousands of them share a name.
import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { endingsOf, getOrAdd, once, sum } from "@evidence/core/internal";
import { parseGlob } from "./glob";
import { pathFrom } from "./paths";
import { textOf } from "./read";
import { walk } from "./walk";

/** Past this, a search by endings would take longer than anyone waits. */
const MOST_FOLDERS = 50_000;

/** In these languages a file's folders need not be its package. */
const DECLARES_PACKAGE = /\.(kt|scala|groovy|java)$/;

/** A Go profile starts each path with the module's name, which go.mod declares to be its own folder. */
export const goModuleIn = (folder: string): string | undefined =>
  /^module\s+"?([^\s"]+)/m.exec(textOf(join(folder, "go.mod")))?.[1];

function indexed(files: readonly string[], keysOf: (file: string) => string[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const file of files) for (const key of new Set(keysOf(file))) getOrAdd(index, key, () => []).push(file);
  return index;
}

/** Its paths are from the root. */
export class SourceIndex {
  private readonly files: Set<string>;
  private readonly byName: Map<string, string[]>;
  private readonly endingsByName = new Map<string, Map<string, string[]>>();
  private readonly matches = new Map<string, Matches>();
  private readonly goModules = once(() =>
    indexed(this.byName.get("go.mod") ?? [], (file) => [goModuleIn(join(this.root, posix.dirname(file))) ?? ""]),
  );

  constructor(
    private readonly root: string,
    onWarning: (text: string) => void,
  ) {
    const files = listFiles(root, onWarning);
    this.files = new Set(files);
    this.byName = indexed(files, (file) => [posix.basename(file)]);
  }

  /** The files that a relative path may stand for: by their Go module, their ending or the package that they declare. */
  namedBy(path: string): Matches {
    return getOrAdd(this.matches, path, () => {
      const inModule = path.endsWith(".go") ? this.inGoModule(path) : [];
      const name = posix.basename(path);
      const endings = getOrAdd(this.endingsByName, name, () =>
        indexed(this.byName.get(name) ?? [], (file) => [...endingsOf(file), ...this.pathByPackage(file)]),
      );
      return new Matches(inModule.length > 0 ? inModule : (endings.get(path) ?? []));
    });
  }

  /** The longest that another machine's path ends in. A bare name, such as index.js, is too little to go by. */
  endingOf(path: string): string | undefined {
    return endingsOf(path).find((ending) => ending.includes("/") && this.files.has(ending));
  }

  private inGoModule(path: string): string[] {
    return endingsOf(path)
      .slice(1)
      .flatMap((rest) =>
        (this.goModules().get(path.slice(0, -rest.length - 1)) ?? []).map((mod) => posix.join(mod, "..", rest)),
      )
      .filter((file) => this.files.has(file));
  }

  private pathByPackage(file: string): string[] {
    if (!DECLARES_PACKAGE.test(file)) return [];
    const clauses = [...textOf(join(this.root, file)).matchAll(/^\ufeff?package +(?!object )([\p{L}\d_.`]+)/gmu)];
    const folders = clauses.flatMap(([, name = ""]) => name.replaceAll("`", "").split("."));
    return [posix.join(...folders, posix.basename(file))];
  }
}

const foldersOf = (file: string): string[] => file.split("/").slice(0, -1);

/** The files that one path may stand for. */
export class Matches {
  private readonly byFolder = once(() => indexed(this.files, foldersOf));
  private readonly closest = new Map<string, string[]>();

  constructor(readonly files: string[]) {}

  /** Those whose folders share the most names with the report's path. Parts of a name, as in `coverage-api`, count less. */
  closestTo(report: string): string[] {
    if (this.files.length < 2) return this.files;
    const [names, parts] = [report.split("/"), report.split(/[/._-]/)];
    const shared = [...new Set([...names, ...parts])]
      .map((name) => ({
        name,
        weight: (names.includes(name) ? 1000 : 0) + (parts.includes(name) ? 1 : 0),
        files: this.byFolder().get(name) ?? [],
      }))
      .filter(({ files }) => files.length > 0)
      .sort((a, b) => a.files.length - b.files.length);
    if (shared.length === 0) return this.files;

    return getOrAdd(this.closest, shared.map(({ name, weight }) => `${weight} ${name}`).join("/"), () => {
      const weightOf = (some: typeof shared) => sum(some.map(({ weight }) => weight));
      const scores = new Map<string, number>();
      let best = 0;
      // From the rarest name on, until a file with only the commoner ones could not catch up.
      for (const [index, { files }] of shared.entries()) {
        if (best > weightOf(shared.slice(index))) break;
        for (const file of files) {
          const score = weightOf(shared.filter(({ name }) => foldersOf(file).includes(name)));
          scores.set(file, score);
          best = Math.max(best, score);
        }
      }
      return [...scores.keys()].filter((file) => scores.get(file) === best).sort();
    });
  }
}

function listFiles(root: string, onWarning: (text: string) => void): string[] {
  let folders = 0;
  // A link would show each file behind it a second time.
  const enters = (folder: string) =>
    folder === root || (++folders <= MOST_FOLDERS && !lstatSync(folder).isSymbolicLink());
  const found = walk(parseGlob(".", root), enters);
  if (folders <= MOST_FOLDERS)
    return found
      .flatMap(({ absolute, kind }) => (kind === "file" ? pathFrom(root, absolute).normalize("NFC") : []))
      .sort();
  onWarning(
    `source paths were not searched for, as ${root} has over ${MOST_FOLDERS} folders; name the project's with --root`,
  );
  return [];
}
