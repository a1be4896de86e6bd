import { EXIT_BUG } from "./commands/command";
import { main, reportFailure } from "./main";

// A reader that leaves early, such as `head`, must not change the exit code.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}
process.on("uncaughtException", (error) => process.exit(reportFailure(error, false)));

// Set first, so that work which never settles cannot end as a pass. `process.exit` would cut piped output.
process.exitCode = EXIT_BUG;
main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
