// The packages of a project's workspaces, and which of them each one uses.

import { posix } from "node:path";
import { groupedBy, indexedBy } from "@evidence/core/internal";
import { matcher, selector } from "@evidence/host";
import { scriptsOf } from "../toolchains/npm";
import type { Project } from "../toolchains/project";
import type { Member, Toolchain, Workspace } from "../toolchains/toolchain";
import { freeName, slug } from "./names";

export interface Package extends Pick<Member, "name" | "folder"> {
  /** For ids. No other package has it. */
  label: string;
  toolchain: Toolchain;
  workspace: Workspace;
  /** Globs of its files, with those of any package inside it. */
  paths: string[];
  /** It gets no checks. */
  isIdle: boolean;
  /** As far as the names of its files can tell. */
  hasTests: boolean;
  uses: Set<Package>;
  /** Itself, and all that it uses, however indirectly. */
  reach: Set<Package>;
}

const SAMPLE = /(^|\/)(examples?|samples?|demos?|playgrounds?|templates?|docs?|website|bench\w*|_*fixtures_*)(\/|$)/;
const RELATIVE_PATH = /(?<![\w./])(?:\.\.\/)+[\w@][\w@./-]*/g;

/** Each comes after those that it uses, and in a circle after those that its build does. */
export async function packagesOf(project: Project, toolchains: readonly Toolchain[], notes: string[]) {
  const members = new Map<Package, Member>();
  for (const toolchain of toolchains) {
    const { workspace } = toolchain;
    if (!workspace) continue;
    const found = await workspace.members(project).catch((error: Error) => {
      notes.push(`Wrote no components, as the workspace cannot be read: ${error.message.split("\n", 1)}`);
      return [];
    });
    for (const member of found.some(({ folder }) => folder !== ".") ? found : []) {
      const { name, folder, isIdle = false } = member;
      const paths = folder === "." ? pathsOfTop(project, toolchain, workspace) : [`${asGlob(folder)}/**`];
      const blank = { label: "", hasTests: !workspace.testFile, uses: new Set<Package>(), reach: new Set<Package>() };
      members.set({ name, folder, toolchain, workspace, paths, isIdle, ...blank }, member);
    }
  }
  const packages = [...members.keys()];
  const namedBy = (one: Package, names: readonly string[] = []) => names.flatMap((name) => find(one, name));
  const find = finder(packages);
  for (const [one, { uses }] of members) one.uses = new Set(namedBy(one, uses));
  readFiles(project, packages, find);
  for (const one of packages) one.reach = reachOf(one, ({ uses }) => uses);
  label(packages);

  const isSample = ({ folder }: Package) => SAMPLE.test(folder);
  const used = new Set(packages.flatMap((one) => (isSample(one) ? [] : [...one.reach])));
  // Cargo, Go and Maven test these with the rest. A workspace of npm's leaves them to their own commands.
  for (const one of packages) one.isIdle ||= Boolean(one.workspace.reachesNested) && !used.has(one) && !one.hasTests;

  const built = new Map(
    packages.map((one) => [one, reachOf(one, (other) => namedBy(other, members.get(other)?.buildsWith)).size]),
  );
  return packages.sort((a, b) => a.reach.size - b.reach.size || (built.get(a) ?? 0) - (built.get(b) ?? 0));
}

/** A glob that matches only this path. */
export const asGlob = (path: string): string => path.replace(/[\\*?[\]{}|!]/g, "\\$&");

export const isUnder = (path: string, folder: string): boolean => folder === "." || path.startsWith(`${folder}/`);

export const isTestFile = (path: string, { testFile }: Workspace): boolean =>
  new RegExp(`(^|/)(${testFile})`).test(path);

/** Only its code, as the lock file, the manifest and the settings beside that are every package's. */
function pathsOfTop(project: Project, { extensions }: Toolchain, { manifest }: Workspace): string[] {
  const others = project.foldersWith(manifest, ["**"]).filter((folder) => folder !== ".");
  const code = project.files().filter((path) => extensions.includes(posix.extname(path).slice(1)));
  const globs = code.flatMap((path) => {
    if (others.some((folder) => isUnder(path, folder))) return [];
    const own = foldersAbove(path).findLast((above) => !others.some((folder) => isUnder(folder, above)));
    return own ? `${asGlob(own)}/**` : posix.join(asGlob(posix.dirname(path)), `*${posix.extname(path)}`);
  });
  return [...new Set(globs)];
}

/** The nearest first, without the top. */
function foldersAbove(path: string): string[] {
  const names = path.split("/");
  return names.slice(1).map((_, index) => names.slice(0, -1 - index).join("/"));
}

/** Gives the packages of one's own workspace that a name, or a path below a name, stands for. */
function finder(packages: readonly Package[]) {
  const byName = indexedBy(packages, ({ name }) => name);
  return ({ workspace }: Package, name: string): Package[] =>
    [name, ...foldersAbove(name)]
      .map((start) => byName.get(start)?.filter((other) => other.workspace === workspace) ?? [])
      .find((found) => found.length > 0) ?? [];
}

/** A package may use another that its manifest does not name: by an import, or by a path. */
function readFiles(project: Project, packages: readonly Package[], find: ReturnType<typeof finder>): void {
  const byFolder = indexedBy(packages, ({ folder }) => folder);
  const tops = (byFolder.get(".") ?? []).map((one) => ({ one, has: selector(one.paths) }));
  const ownersOf = (path: string) =>
    [path, ...foldersAbove(path)].map((folder) => folder !== "." && byFolder.get(folder)).find(Boolean) ||
    tops.flatMap(({ one, has }) => (has(path) ? one : []));

  for (const path of project.files())
    for (const one of ownersOf(path)) {
      const { importsIn, manifest } = one.workspace;
      one.hasTests ||= isTestFile(posix.relative(one.folder, path), one.workspace);
      const isRead = [...one.toolchain.extensions, "json", "toml"].includes(posix.extname(path).slice(1));
      const text = isRead || posix.basename(path) === manifest ? project.text(path) : "";
      // A path in code may be from its file, or from where the tests run.
      const places = [...new Set(text.match(RELATIVE_PATH))].flatMap((relative) =>
        [posix.dirname(path), one.folder].map((start) => posix.join(start, relative, ".")),
      );
      const imported = importsIn?.(text).flatMap((name) => find(one, name)) ?? [];
      for (const other of [...imported, ...places.flatMap(ownersOf)]) one.uses.add(other);
    }
  for (const other of filesRunByTop(project).flatMap(ownersOf)) for (const one of packages) one.uses.add(other);
  // A package among another's tests is a part of them.
  for (const inner of packages)
    for (const outer of inner.folder.includes("/") ? ownersOf(posix.dirname(inner.folder)) : [])
      if (matcher(outer.toolchain.tests)(posix.relative(outer.folder, inner.folder))) outer.uses.add(inner);
  // One folder may be a package of two languages.
  for (const same of byFolder.values()) for (const one of same) for (const other of same) one.uses.add(other);
}

/** What its scripts start may write any package's files, and any package's tools may load what its settings import. */
function filesRunByTop(project: Project): string[] {
  const settings = project.text(...project.named("*.{js,cjs,mjs,ts,cts,mts}"));
  const imported = [...settings.matchAll(/\b(?:from|import|require)\W{1,3}(\.\/[\w@./-]+)/g)].map(
    ([, path = ""]) => path,
  );
  const started = [...scriptsOf(project).values()].flatMap(
    (text) => text.match(/(?<=^|\s)[\w@./-]+\.([cm]?[jt]s|sh)\b/g) ?? [],
  );
  return [...imported, ...started].map(posix.normalize);
}

function reachOf(start: Package, next: (one: Package) => Iterable<Package>): Set<Package> {
  const reach = new Set([start]);
  for (const one of reach) for (const other of next(one)) reach.add(other);
  return reach;
}

/** By its folder's name, or its whole path if another's folder has that name too. */
function label(packages: readonly Package[]): void {
  const shortOf = ({ folder, name }: Package) =>
    slug(posix.basename(folder === "." ? name.replace(/\/v\d+$/, "") : folder));
  const taken = new Set<string>();
  for (const same of groupedBy(packages, shortOf))
    for (const one of same) {
      const wanted = (same.length > 1 && slug(one.folder)) || shortOf(one) || "package";
      one.label = freeName(wanted, (name) => taken.has(name));
      taken.add(one.label);
    }
}
