// What a Rust project says of itself.
import { join } from "node:path";
import { tryJson } from "@evidence/core/internal";
import { isFile } from "@evidence/host";
import { hasFlag, word } from "./call";
import type { Project } from "./project";
import type { Named } from "./toolchain";

/** What we use of `cargo metadata`. */
interface Metadata {
  packages?: { id: string; name: string; targets: { doctest: boolean; crate_types: string[] }[] }[];
  workspace_default_members?: string[];
}

/** For one member, or else for all, unless the workspace says which are meant. */
export function cargoLine(project: Project, command: string, only?: Named): string {
  if (only) return `cargo ${command} --package=${word(only.name)}`;
  const manifest = project.text("Cargo.toml");
  const isAll = /^\[workspace\b/m.test(manifest) && !/^\s*default-members\b/m.test(manifest);
  return `cargo ${command}${isAll ? " --workspace" : ""}`;
}

/** Where a project's own commands are written. */
export const commandsText = (project: Project): string =>
  project.text(
    ...project.named("{Makefile,Makefile.toml,justfile,Justfile,.gitlab-ci.yml,.pre-commit-config.yaml}"),
    ...project.files().filter((path) => path.startsWith(".github/workflows/")),
  );

/** Whether these arguments choose a library. `cargo test --doc` is an error without one. */
export function hasDocTests(project: Project, args: readonly string[]): boolean {
  const printed = project.output("cargo metadata --no-deps --format-version 1")?.split("\n", 1)[0];
  const { packages = [], workspace_default_members: usual } = (tryJson(printed ?? "") ?? {}) as Metadata;
  const chosen = packages.filter(({ id, name }) => {
    if (hasFlag(args, "-p", "--package")) return args.some((arg) => arg.replace(/^.*=/, "") === name);
    return hasFlag(args, "--workspace", "--all") || (usual?.includes(id) ?? true);
  });
  return chosen.some(({ targets }) =>
    targets.some(
      ({ doctest, crate_types }) => doctest && crate_types.some((type) => /^(r?lib|proc-macro)$/.test(type)),
    ),
  );
}

/** Undefined if coverage can be measured. Without LLVM's tools, cargo-llvm-cov would stop to ask for them. */
export function missingForCoverage(project: Project) {
  const libraries = project.output("rustc --print target-libdir")?.split("\n", 1)[0] ?? "";
  const hasTools = project.env.LLVM_COV || ["", ".exe"].some((end) => isFile(join(libraries, `../bin/llvm-cov${end}`)));
  const steps = [
    ...(project.output("cargo llvm-cov --version") ? [] : ["cargo install cargo-llvm-cov --locked"]),
    ...(hasTools ? [] : ["rustup component add llvm-tools"]),
  ];
  return steps.length > 0 ? { name: "cargo-llvm-cov", install: steps.join(" && ") } : undefined;
}
