import { cargoWorkspace } from "./cargo-members";
import { cargoTest, nextest } from "./cargo-test";
import { clippy } from "./clippy";
import type { Toolchain } from "./toolchain";

export const cargo: Toolchain = {
  isUsed: (project) => project.has("Cargo.toml"),
  workspace: cargoWorkspace,
  tools: [nextest, cargoTest, clippy],
  tests: ["**/tests/**", "**/tests.rs", "**/*.snap"],
  inlineTests: ["**/*.rs"],
  extensions: ["rs"],
  testDetection: ["\\bcfg!\\((not\\()?test\\b", "#\\[cfg\\(not\\(test\\)"],
  suppressions: [
    "#!?\\[(cfg_attr\\(.*,\\s*)?((allow|expect)\\(|coverage\\(off)",
    "#!?\\[cfg\\(not\\((clippy|coverage|tarpaulin)",
  ],
};
