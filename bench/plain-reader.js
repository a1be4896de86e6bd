// The yardstick for packs: unzip with fflate, parse with `yaml`, and nothing else.
import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { parse } from "yaml";

const files = Object.entries(unzipSync(readFileSync(String(process.argv[2]))));
const documents = files.filter(([path]) => path.endsWith(".yaml")).map(([, bytes]) => parse(strFromU8(bytes)));
console.log(`${documents.filter(({ status }) => status === "failed").length} failed`);
