// The runners and linters that `init` knows, from the toolchain table.
import { TOOLS } from "../../packages/run/src/toolchains";
import { table } from "./markdown";

export const toolParts = (): Record<string, string> => ({
  runners: table(
    ["Runner", "Its report", "Coverage", "Notes"],
    TOOLS.filter(({ kind }) => kind === "tests").map(({ docs }) => [
      docs.name,
      docs.report,
      docs.coverage ?? "None",
      docs.notes ?? "",
    ]),
  ),
  linters: table(
    ["Linter", "Its report", "Notes"],
    TOOLS.filter(({ kind }) => kind === "findings").map(({ docs }) => [docs.name, docs.report, docs.notes ?? ""]),
  ),
});
