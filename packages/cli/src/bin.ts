#!/usr/bin/env node
import { EXIT_BUG } from "./commands/exit-codes";

// A reader that leaves early, such as `head`, must not change the exit code.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}
process.on("uncaughtException", async (error) => process.exit((await import("./main")).reportFailure(error, false)));

// Set first, so that work which never settles cannot end as a pass. `process.exit` would cut piped output.
process.exitCode = EXIT_BUG;
const argv = process.argv.slice(2);
(argv[0] === "hook" ? import("./hook-main") : import("./main")).then(async ({ main }) => {
  process.exitCode = await main(argv);
});
