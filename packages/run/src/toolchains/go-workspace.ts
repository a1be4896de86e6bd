// The modules of a go.work.
import { posix } from "node:path";
import type { Workspace } from "./toolchain";

/** The words of each `use` or `module`, alone or in a block. */
function directives(text: string, name: string): string[] {
  const found = text.replace(/\/\/.*/g, "").matchAll(new RegExp(`^\\s*${name}\\b\\s*(?:\\(([^)]*)\\)|(.+))`, "gm"));
  const lines = [...found].flatMap(([, block, line = ""]) => (block ?? line).split("\n"));
  return lines.map((line) => line.trim().replace(/^["`]|["`]$/g, "")).filter(Boolean);
}

export const goWorkspace: Workspace = {
  manifest: "go.mod",
  // In a workspace, a module may import another that it does not require.
  importsIn: (text) => [...text.matchAll(/^(?:import)?[ \t(]*[\w.]*[ \t]*"([^"\s]+)"/gm)].map(([, path = ""]) => path),

  async members(project) {
    const folders = directives(project.text("go.work"), "use").map((folder) => posix.join(folder, "."));
    return project.foldersWith("go.mod", folders).map((folder) => {
      const manifest = project.at(folder).text("go.mod");
      const [name = folder] = directives(manifest, "module");
      const named = ["require", "replace", "tool"].flatMap((directive) => directives(manifest, directive));
      return { name, folder, uses: named.flatMap((line) => line.split(/["\s]+/)) };
    });
  },
};
