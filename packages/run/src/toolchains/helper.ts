// What a tool needs and takes no flag for.
import { mkdtempSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { word } from "./call";
import type { Project } from "./project";
import type { Request } from "./toolchain";

const isWindows = process.platform === "win32";

/** Keeps a file for one run, and gives its path. */
export const helperIn =
  (scratch: string) =>
  (name: string, text: string): string => {
    const path = join(mkdtempSync(join(scratch, "helper-")), name);
    writeFileSync(path, text);
    return path;
  };

/** A check writes the file each time it runs, with `before`, so that the project has nothing more to keep. */
export function helperFile(
  { folder, typed }: Request,
  name: string,
  lines: string[],
): { path: string; before?: string } {
  if (typed) return { path: typed.helper(name, `${lines.join("\n")}\n`) };
  const path = `${folder}/${name}`;
  const printing = isWindows
    ? `(${lines.map((line) => `echo ${line.replace(/[()&|<>^]/g, "^$&")}`).join("& ")})`
    : `printf '%s\\n' ${lines.map(word).join(" ")}`;
  return { path, before: `${printing} > ${path}` };
}

/** One word with the whole path, in whichever copy of the project the check runs. */
export const wholePath = (path: string, prefix = ""): string =>
  isAbsolute(path) ? word(prefix + path) : `"${prefix}${isWindows ? "%CD%" : "$PWD"}/${path}"`;

/** Keeps all that a command prints, and still shows it. A check's pipe keeps the exit code. */
export const keptIn = (path: string): string => (isWindows ? `> ${word(path)} 2>&1` : `2>&1 | tee ${word(path)}`);

/** A build tool's wrapper script, if the project has one. */
export const wrapperOr = (project: Project, wrapper: string, program: string): string =>
  project.has(wrapper) ? `${isWindows ? ".\\" : "./"}${wrapper}` : program;
