// The packages of an npm, pnpm, Yarn or Bun workspace.
import { posix } from "node:path";
import { fieldsOf, valueAt } from "@evidence/core/internal";
import { manifestOf } from "./npm";
import type { Project } from "./project";
import type { Workspace } from "./toolchain";

const RUNTIME = ["dependencies", "peerDependencies", "optionalDependencies"];
const ALL = [...RUNTIME, "devDependencies"];

/** The package that `import`, `require` or a tsconfig's `extends` names, on a line that is no comment. */
const IMPORT = /^(?![ \t]*(?:\*|\/\/)).*?\b(?:from|import|require|extends)\W{0,4}["']((?:@[\w.-]+\/)?[\w.-]+)["'/]/gm;

export const npmWorkspace: Workspace = {
  manifest: "package.json",
  testFile: "((.*[._-])?(test|spec)|(tests?|__tests__)/.*)[.][cm]?[jt]sx?$",
  reachesNested: true,
  importsIn: (text) => [...text.matchAll(IMPORT)].map(([, name = ""]) => name),

  async members(project) {
    const { parse } = await import("yaml");
    const settings = fieldsOf(parse(project.text("pnpm-workspace.yaml"), { logLevel: "error" }));
    const { workspaces } = manifestOf(project);
    const globs = [settings.packages ?? valueAt(workspaces, "packages") ?? workspaces ?? []].flat().map(String);
    const namesIn = (one: Project, kinds: string[]) =>
      kinds
        .flatMap((kind) => Object.entries(fieldsOf(manifestOf(one)[kind])))
        .flatMap(([name, range]) => [name, ...aliasIn(String(range))]);
    return project.foldersWith("package.json", globs).flatMap((folder) => {
      const own = project.at(folder);
      // What the top depends on is within every package's reach, and the settings that they share may load it.
      const uses = [...namesIn(own, ALL), ...namesIn(project, ALL)];
      const name = String(manifestOf(own).name ?? posix.basename(folder));
      return folder === "." ? [] : { name, folder, uses, buildsWith: namesIn(own, RUNTIME) };
    });
  },
};

/** `npm:cart@1` and `workspace:cart@*` install `cart` under another name. */
const aliasIn = (range: string): string[] => /^(?:npm|workspace):(@?[^@]+)(?:@|$)/.exec(range)?.slice(1) ?? [];
