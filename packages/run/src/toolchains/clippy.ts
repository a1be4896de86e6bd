import { withArgs, withArgsAfterDashes, withoutFlags, withoutOptions } from "./call";
import { cargoLine, commandsText } from "./cargo-workspace";
import type { Tool } from "./toolchain";

const CONFIGS = ["clippy.toml", ".clippy.toml"];

export const clippy: Tool = {
  id: "clippy",
  kind: "findings",
  docs: {
    name: "Clippy",
    report: "JSON",
    notes:
      "If the project names it, with the flags of its first line in CI. Denied lints become warnings, so that every crate is linted; the policy judges them",
  },
  program: /cargo( \+\S+)? clippy/,
  // With its lints capped, it fails only if the code does not compile.
  failureCodes: [],

  usual(project) {
    const commands = commandsText(project);
    const sources = project.text("Cargo.toml", "rust-toolchain.toml", "src/lib.rs", "src/main.rs");
    if (!project.has(...CONFIGS) && !/\bclippy\b/.test(commands + sources)) return undefined;
    // The project's own line knows which targets and lints are meant.
    const own = /\bcargo(?: \+\S+)? (clippy(?: -[\w =:,-]*)?)\r?$/m.exec(commands)?.[1];
    return own ? `cargo ${own.trim()}` : cargoLine(project, "clippy");
  },

  ask(given, { folder }) {
    const report = `${folder}/clippy.jsonl`;
    const reading = withoutOptions(withoutFlags(given, "--fix", "--allow-dirty", "--allow-staged"), "--message-format");
    const call = withArgs(reading, "--message-format=json");
    // A denied lint would stop the build, and hide the findings of the crates that come after.
    return { call: { ...withArgsAfterDashes(call, "--cap-lints=warn"), output: `> ${report}` }, reports: [report] };
  },

  settings: () => [...CONFIGS, { files: "Cargo.toml", keys: ["lints", "workspace.lints"] }],
};
