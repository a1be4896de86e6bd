/** Coverage or a finding, whose path the importer may have had to search for. */
export interface InFile {
  path: string;
  /** What the reports called the file, if it was found elsewhere. */
  written_paths?: string[];
  /** The files that the path could equally be. */
  candidates?: string[];
  /** The one whose report it is from. */
  component?: string;
}

export const extensionOf = (path: string): string => /\.[^./]+$/.exec(path)?.[0] ?? "";

/** On any system. */
export const isAbsolute = (path: string): boolean => /^(\/|[A-Za-z]:\/)/.test(path);

export const isFromRoot = (path: string): boolean => !isAbsolute(path) && !path.startsWith("../");
