// A command that runs in a folder of the project, as a workspace's package's does.
import { word } from "./call";
import type { Project } from "./project";

export const inFolder = (folder: string, line: string): string =>
  folder === "." ? line : `cd ${word(folder.replace(/^-/, "./-"))} && ${line}`;

/** A line without the `cd` that it starts with, and the project as the rest of it sees it. */
export function placed(line: string, top: Project): { project: Project; folder: string; line: string } {
  const [start = "", , quoted, bare] = /^cd (?:(["'])([^"'$`\\]+)\1|([\w@.][\w@./+=,-]*)) && /.exec(line) ?? [];
  const folder = quoted ?? bare ?? ".";
  return { project: top.at(folder), folder, line: line.slice(start.length) };
}
