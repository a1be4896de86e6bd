#!/usr/bin/env node
import { EXIT_BUG, main } from "./main";

// A reader that leaves early, such as `head`, must not change the exit code.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// Set first, so that work which never settles cannot end as a pass.
process.exitCode = EXIT_BUG;
process.exitCode = await main(process.argv.slice(2));
