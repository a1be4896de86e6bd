import { UsageError } from "@evidence/core/errors";
import { defineCommand } from "../command";

export default defineCommand({
  args: "",
  summary: "Not built yet",
  flags: {},
  examples: [],
  run: () => Promise.reject(new UsageError("not built yet")),
});
