import { isContained } from "../formats";
import { MAX_ENTRIES, MAX_PATH_DEPTH } from "../pack/limits";
import { ContainerError, WHOLE_PACK } from "./error";

/**
 * What a container holds. The root folder is `""`. Names are in Unicode form NFC, and are found in any form.
 * Lists are in no particular order, and are empty for a folder that does not exist.
 */
export interface FileIndex {
  /** Undefined unless `path` is a file. */
  sizeOf(path: string): number | undefined;
  hasFile(path: string): boolean;
  hasFolder(path: string): boolean;
  /** Names, not paths. */
  filesIn(folder: string): string[];
  foldersIn(folder: string): string[];
  /** The paths of all that is below `folder`, at any depth. */
  filesUnder(folder: string): string[];
  foldersUnder(folder: string): string[];
}

type Folder<File> = Map<string, Folder<File> | File>;

/** macOS spells `é` as two characters where other systems use one. */
export const normalName = (name: string): string => (/[^\0-\x7f]/.test(name) ? name.normalize("NFC") : name);

export const joinPath = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);

const segmentsOf = (path: string) =>
  normalName(path)
    .split("/")
    .filter((segment) => segment !== "" && segment !== ".");

/** The index of any container, which keeps a `File` of its own design for each file. Refuses unsafe names. */
export class FileTree<File extends { size: number }> implements FileIndex {
  #root: Folder<File> = new Map();
  #entries = 0;

  /** @param pack names the pack in errors. */
  constructor(private readonly pack: string) {}

  addFolder(path: string): void {
    this.#makeFolders(this.#checkedSegments(path), path);
  }

  /** For a disk, where a folder that seems to be listed twice is really two. */
  addNewFolder(path: string): void {
    if (this.hasFolder(path)) throw this.#duplicate(path);
    this.addFolder(path);
  }

  addFile(path: string, file: File): void {
    const segments = this.#checkedSegments(path);
    const name = segments.pop();
    const folder = this.#makeFolders(segments, path);
    if (name === undefined || folder.has(name)) throw this.#duplicate(path);
    this.#put(folder, name, file);
  }

  /** Makes `folder` the root, and forgets the rest. */
  descend(folder: string): void {
    this.#root = this.#folder(folder);
  }

  file(path: string): File | undefined {
    const found = this.#find(path);
    return found instanceof Map ? undefined : found;
  }

  sizeOf = (path: string): number | undefined => this.file(path)?.size;
  hasFile = (path: string): boolean => this.file(path) !== undefined;
  hasFolder = (path: string): boolean => this.#find(path) instanceof Map;
  filesIn = (folder: string): string[] => this.#names(folder, false);
  foldersIn = (folder: string): string[] => this.#names(folder, true);
  filesUnder = (folder: string): string[] => this.#paths(folder, false);
  foldersUnder = (folder: string): string[] => this.#paths(folder, true);

  #find(path: string): Folder<File> | File | undefined {
    let found: Folder<File> | File | undefined = this.#root;
    for (const segment of segmentsOf(path)) found = found instanceof Map ? found.get(segment) : undefined;
    return found;
  }

  #folder(path: string): Folder<File> {
    const found = this.#find(path);
    return found instanceof Map ? found : new Map();
  }

  #names(folder: string, wantsFolders: boolean): string[] {
    const names: string[] = [];
    for (const [name, child] of this.#folder(folder)) if (child instanceof Map === wantsFolders) names.push(name);
    return names;
  }

  #paths(start: string, wantsFolders: boolean): string[] {
    const paths: string[] = [];
    const visit = (folder: Folder<File>, path: string) => {
      for (const [name, child] of folder) {
        if (child instanceof Map === wantsFolders) paths.push(joinPath(path, name));
        if (child instanceof Map) visit(child, joinPath(path, name));
      }
    };
    visit(this.#folder(start), segmentsOf(start).join("/"));
    return paths;
  }

  #checkedSegments(path: string): string[] {
    if (!isContained(path) || path.includes("\0")) {
      const cause = path.includes("\\") ? "its name has a backslash" : "its name does not stay inside the pack";
      throw new ContainerError("container.path_escape", this.pack, path, cause);
    }
    const segments = segmentsOf(path);
    if (segments.length <= MAX_PATH_DEPTH) return segments;
    throw new ContainerError("container.too_large", this.pack, path, `it is more than ${MAX_PATH_DEPTH} folders deep`);
  }

  #makeFolders(segments: string[], path: string): Folder<File> {
    let folder = this.#root;
    for (const segment of segments) {
      const child = folder.get(segment) ?? this.#put(folder, segment, new Map());
      if (!(child instanceof Map)) throw this.#duplicate(path);
      folder = child;
    }
    return folder;
  }

  #put(folder: Folder<File>, name: string, child: Folder<File> | File): Folder<File> | File {
    if (++this.#entries > MAX_ENTRIES) throw tooManyEntries(this.pack);
    folder.set(name, child);
    return child;
  }

  #duplicate(path: string): ContainerError {
    const forms = /[^\0-\x7f]/.test(path) ? ", or names that differ only in Unicode form" : "";
    return new ContainerError("container.duplicate_entry", this.pack, path, `two entries have this name${forms}`);
  }
}

export const tooManyEntries = (pack: string): ContainerError =>
  new ContainerError("container.too_large", pack, WHOLE_PACK, `it has more than ${MAX_ENTRIES} files and folders`);
