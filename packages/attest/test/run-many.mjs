// Runs the CLI at the given path once for each list of arguments on standard input, all in this one process.
import { EventEmitter, once } from "node:events";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [node, , bin] = process.argv;
EventEmitter.defaultMaxListeners = 0;
for (const [index, args] of (await json(process.stdin)).entries()) {
  process.argv = [node, bin, ...args];
  await import(`${pathToFileURL(bin)}?${index}`);
  await once(process, "beforeExit");
}
process.exitCode = 0;
