// The files `exit-code` and `<stem>.exit-code`, which say how the runner that wrote the reports beside them ended.
import { basename, dirname, join } from "node:path";
import { byCodeUnit, decodeLossy, getOrAdd, shown, UsageError } from "@evidence/core/internal";
import { isInside, readWritten, upwardsFrom } from "@evidence/host";
import type { ReportFile } from "../read-file";
import type { Files } from "./archives";
import { type Candidate, exclusionOf, inputFolderOf, type SearchOptions } from "./search";
import { EXIT_CODE, isExitCodeFile, shownPath } from "./walk";

export interface ExitCode {
  code: number;
  /** Its absolute path; none for the one that was given as an option. */
  file?: string;
  covers: ReportFile[];
}

/** Throws unless it is one integer. @param name is what the error calls it. */
export function parseExitCode(text: string, name: string): number {
  if (/^[-+]?\d{1,10}$/.test(text.trim())) return Number(text) + 0;
  throw new UsageError(
    `${name} must be one integer, and is ${shown(text.trim() || undefined)}`,
    "Keep the runner's exit code, as in `code=0; npm test || code=$?; echo $code > reports/exit-code`.",
  );
}

export class ExitCodes {
  private readonly byFile = new Map<string, ExitCode>();
  private readonly given: ExitCode | undefined;
  private readonly listings = new Map<string, Set<string>>();
  /** By input and folder, the file that covers it. */
  private readonly ofFolders = new Map<string, Map<string, string | undefined>>();
  private readonly isExcluded: ReturnType<typeof exclusionOf>;

  /** @param found the exit-code files that the inputs led to. @param given covers every report. */
  constructor(
    found: readonly Candidate[],
    reports: readonly ReportFile[],
    given: number | undefined,
    private readonly files: Files,
    private readonly options: SearchOptions,
  ) {
    this.isExcluded = exclusionOf(options);
    this.given = given === undefined ? undefined : { code: given, covers: [] };
    for (const { absolute } of found) this.read(absolute);
    for (const report of reports)
      for (const { covers } of this.over(report.absolute, inputFolderOf(report))) covers.push(report);
  }

  all(): ExitCode[] {
    const files = [...this.byFile.values()].sort((a, b) => byCodeUnit(a.file ?? "", b.file ?? ""));
    return this.given ? [this.given, ...files] : files;
  }

  /** Those that cover a file or a folder: the option, and the nearest file. */
  over(path: string, input: string, isFolder = false): ExitCode[] {
    const file = this.nearest(path, input, isFolder);
    return [this.given ?? [], file === undefined ? [] : this.read(file)].flat();
  }

  private nearest(path: string, input: string, isFolder: boolean): string | undefined {
    if (isFolder) return this.nearestFrom(path, input);
    const folder = dirname(path);
    const names = this.namesIn(folder);
    const parts = names.size > 0 ? basename(path).split(".") : [];
    const own = parts
      .map((_, dropped) => [...parts.slice(0, parts.length - dropped), EXIT_CODE].join("."))
      .filter((name) => names.has(name))
      .map((name) => join(folder, name));
    return own.find((place) => !this.isExcluded(place, input)) ?? this.nearestFrom(folder, input);
  }

  /** Naming `reports/unit` must not lose `reports/exit-code`, so the search goes up to the working directory. */
  private nearestFrom(start: string, input: string): string | undefined {
    const ofInput = getOrAdd(this.ofFolders, input, () => new Map());
    return getOrAdd(ofInput, start, () => {
      const top = isInside(input, this.options.cwd) ? this.options.cwd : input;
      const folders = upwardsFrom(start);
      return folders
        .slice(0, folders.indexOf(top) + 1 || undefined)
        .filter((folder) => this.namesIn(folder).has(EXIT_CODE))
        .map((folder) => join(folder, EXIT_CODE))
        .find((place) => !this.isExcluded(place, input));
    });
  }

  /** Of its exit-code files. */
  private namesIn(folder: string): Set<string> {
    return getOrAdd(this.listings, folder, () => new Set(this.files.list(folder).files.filter(isExitCodeFile)));
  }

  private read(file: string): ExitCode {
    return getOrAdd(this.byFile, file, () => ({ code: this.codeIn(file), file, covers: [] }));
  }

  private codeIn(file: string): number {
    const path = shownPath(file, this.options.cwd);
    const bytes = this.files.exitCodeAt(file) ?? readWritten(file, "the exit code");
    return parseExitCode(decodeLossy(bytes), `${path}:1: the exit code`);
  }
}
