// A command that runs in a folder of the project, as a workspace's package's does.
import { word } from "./call";

export const inFolder = (folder: string, line: string): string =>
  folder === "." ? line : `cd ${word(folder.replace(/^-/, "./-"))} && ${line}`;
