// A program that judges a run through the library, and prints what `evidence verdict --json` would.
import { pathToFileURL } from "node:url";

const [library = "", input = ""] = process.argv.slice(2);
const { verdict } = await import(pathToFileURL(library).href);
console.log(JSON.stringify(await verdict(input, { exitCode: 1 })));
