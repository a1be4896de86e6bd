// The crates of a Cargo workspace.
import { posix } from "node:path";
import { fieldsOf, valueAt } from "@evidence/core/internal";
import { matcher } from "@evidence/host";
import type { Member, Workspace } from "./toolchain";

type Fields = ReturnType<typeof fieldsOf>;

const KINDS = ["dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies"];

const textsOf = (value: unknown) => [value ?? []].flat().map((text) => posix.join(String(text), "."));

export const cargoWorkspace: Workspace = {
  manifest: "Cargo.toml",
  isRunFromTop: true,

  async members(project) {
    const { parse } = await import("smol-toml");
    const manifestAt = (folder: string): Fields => parse(project.at(folder).text("Cargo.toml"));
    const { workspace } = manifestAt(".");
    if (!workspace) return [];
    const { members, exclude, "default-members": usual, dependencies: inherited } = fieldsOf(workspace);
    const isExcluded = matcher(textsOf(exclude));
    const meant = usual && project.foldersWith("Cargo.toml", textsOf(usual));

    const found: Member[] = [];
    // A dependency by path is a member without being listed.
    const folders = new Set([".", ...project.foldersWith("Cargo.toml", textsOf(members))]);
    for (const folder of folders) {
      const manifest = manifestAt(folder);
      const uses = dependenciesIn(manifest).map(([key, own]) => {
        const { package: name = key, path } = own.workspace ? fieldsOf(fieldsOf(inherited)[key]) : own;
        const place = typeof path === "string" ? posix.join(own.workspace ? "." : folder, path, ".") : "..";
        if (!place.startsWith("..")) folders.add(place);
        return String(name);
      });
      const name = valueAt(manifest, "package.name");
      const isIdle = isExcluded(folder) || (Array.isArray(meant) && !meant.includes(folder));
      if (typeof name === "string") found.push({ name, folder, uses, isIdle });
    }
    return found.length > 1 ? found : [];
  },
};

/** For every platform. */
const dependenciesIn = (manifest: Fields): [string, Fields][] =>
  [manifest, ...Object.values(fieldsOf(manifest.target))]
    .flatMap((table) => KINDS.flatMap((kind) => Object.entries(fieldsOf(fieldsOf(table)[kind]))))
    .map(([key, value]) => [key, fieldsOf(value)]);
