// One change removes a definition, and the other adds or removes a use of it.

import { posix } from "node:path";
import { unpaired } from "@evidence/core/internal";
import { withoutLayout } from "@evidence/source";
import { type Action, type Clash, type Edited, type Footprint, lineAround, placeIn } from "./footprint";
import { type Import, isSamePackage, leadsTo, type SourceText, usesIn } from "./source";

/** The folder of each npm package of the project, by its name. */
export type Packages = ReadonlyMap<string, string>;

interface Removal {
  name: string;
  at: number;
  file: Edited;
  /** Its own file no longer has the name. Otherwise it only stopped exporting it. */
  isGoneInside: boolean;
  isGoneOutside: boolean;
  /** Another file of the change defines it now, so that an index or a package may still offer it. */
  isMoved: boolean;
}

export function removedDefinitions(one: Footprint, other: Footprint, packages: Packages): Clash[] {
  const ofNames = removalsOf(one).flatMap((removal) => {
    const action = { by: one, does: `removes \`${removal.name}\``, ...placeIn(removal.file.old, removal.at) };
    return other.files.flatMap((file): Clash[] => {
      const use = changedUse(file, removal, packages);
      return use ? [[action, { by: other, ...use }]] : [];
    });
  });
  const isReported = ([removal, use]: Clash) =>
    ofNames.some(([a, b]) => a.path === removal.path && b.path === use.path);
  return [...ofNames, ...removedModules(one, other).filter((clash) => !isReported(clash))];
}

function removalsOf({ files }: Footprint): Removal[] {
  const defined = files.map((file) => ({ file, before: file.old.definitions, after: file.now.definitions }));
  return defined.flatMap(({ file, before, after }) => {
    const { now } = file;
    if (file.unread) return [];
    return before.flatMap(({ name, start: at }, index): Removal[] => {
      if (before.findIndex((definition) => definition.name === name) < index) return [];
      const has = (definitions: typeof before) => definitions.some((definition) => definition.name === name);
      const exports = (definitions: typeof before) => has(definitions.filter(({ isExported }) => isExported));
      const newHomes = defined.filter((other) => other.file !== file && exports(other.after) && !exports(other.before));
      if (newHomes.some((home) => isSamePackage(file.old, home.file.path))) return [];
      const isImported = now.imports.some(({ names }) => names.includes(name));
      const isPassedOn =
        now.family === "Python" ? isImported : newHomes.length > 0 && now.code.includes("export * from");
      const isGoneInside = !has(after) && !isImported;
      const isGoneOutside = exports(before) && !exports(after) && !isPassedOn;
      if (!isGoneInside && !isGoneOutside) return [];
      return [{ name, at, file, isGoneInside, isGoneOutside, isMoved: newHomes.length > 0 }];
    });
  });
}

function changedUse(file: Edited, removal: Removal, packages: Packages): Omit<Action, "by"> | undefined {
  const isHome = file.oldPath === removal.file.oldPath;
  const usesOf = (source: SourceText) => {
    if (!source.code.includes(removal.name)) return [];
    const places = isHome ? usesAtHome(source, removal) : usesElsewhere(source, removal, packages);
    const isInImport = (at: number) => source.imports.some((imported) => imported.start <= at && at < imported.end);
    return [...places.filter((at) => !isInImport(at)), ...places.filter(isInImport)].map((at) => ({
      ...placeIn(source, at),
      key: withoutLayout(lineAround(source.text, at)),
    }));
  };
  const [before, after] = [usesOf(file.old), usesOf(file.now)];
  if (before.length === after.length) return undefined;
  const isAdded = after.length > before.length;
  const [use] = isAdded ? unpaired(after, before, ({ key }) => key) : unpaired(before, after, ({ key }) => key);
  return use && { does: `${isAdded ? "adds" : "removes"} a use of it`, path: use.path, line: use.line };
}

function usesAtHome(source: SourceText, { name, isGoneInside }: Removal): number[] {
  const definitions = source.definitions.map(({ start }) => start);
  return isGoneInside ? usesIn(source, name, true, []).filter((at) => !definitions.includes(at)) : [];
}

function usesElsewhere(source: SourceText, removal: Removal, packages: Packages): number[] {
  const { name, file, isGoneOutside, isMoved } = removal;
  if (!isGoneOutside || source.family !== file.old.family) return [];
  const imports = source.imports.filter(
    (imported) =>
      leadsTo(imported, source, file.oldPath) || (!isMoved && leadsAbove(imported, source, file.oldPath, packages)),
  );
  const names = imports.flatMap((imported) => imported.names);
  const mayBeMeant = names.includes("*") || isSamePackage(source, file.oldPath);
  const isBare = names.includes(name) || (mayBeMeant && !source.definitions.some((own) => own.name === name));
  return usesIn(source, name, isBare, names);
}

/** Whether the import names an index, or a package of the project, that the file is under. */
function leadsAbove(imported: Import, source: SourceText, path: string, packages: Packages): boolean {
  if (source.family === "Go") return false;
  const [packageName = ""] = /^(@[^/]+\/)?[^/]+/.exec(imported.module) ?? [];
  const index = source.family === "JavaScript" ? "index.js" : "__init__.py";
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    if (packages.get(packageName) === folder || leadsTo(imported, source, posix.join(folder, index))) return true;
    if (folder === ".") return false;
  }
}

/** A file is deleted or renamed, and the other change starts to import it. */
function removedModules(one: Footprint, other: Footprint): Clash[] {
  const gone = one.files.filter(
    ({ old, after, path }) => old.family !== "Go" && (after === undefined || path !== old.path),
  );
  const written = one.files.filter(({ after }) => after !== undefined);
  return gone.flatMap(({ oldPath }) =>
    other.files.flatMap(({ old, now }): Clash[] => {
      const importIn = (source: SourceText) => source.imports.find((imported) => leadsTo(imported, source, oldPath));
      const added = importIn(old) ? undefined : importIn(now);
      // As when `a.js` becomes `a.ts` or `a/index.js`.
      if (!added || written.some(({ path }) => leadsTo(added, now, path))) return [];
      const removal = { by: one, does: "removes a module", path: oldPath, line: 1 };
      return [[removal, { by: other, does: "adds an import of it", ...placeIn(now, added.start) }]];
    }),
  );
}
