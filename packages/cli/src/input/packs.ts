import { UsageError } from "@evidence/core/errors";
import { isUrl, printableLocation } from "@evidence/core/node/location";
import { openPack } from "@evidence/core/node/open";
import { readPack } from "@evidence/core/pack/read";
import { restoreInterrupted } from "@evidence/pack/recover";
import { warn } from "../console";
import { IMPORT_FLAGS } from "../import-flags";
import { withProgress } from "../progress";
import { isGlob } from "./kind";
import type { Input, InputRequest } from "./request";

const FLAGS_OF_A_MERGE = ["pack", "run-id", "title"];

export async function openPacks(inputs: readonly string[], request: InputRequest): Promise<Input> {
  const paths = (await Promise.all(inputs.map(expand))).flat();
  const [only] = paths.length === 1 ? paths : [];
  const misplaced = ["pack", ...Object.keys(IMPORT_FLAGS)].find(
    (flag) => Object.hasOwn(request.flags ?? {}, flag) && (only !== undefined || !FLAGS_OF_A_MERGE.includes(flag)),
  );
  if (misplaced)
    throw new UsageError(`--${misplaced} does not apply to a pack, which is judged as it is`, "Leave it out.");
  return only === undefined ? openMerge(paths, request) : openOne(only, request);
}

async function expand(input: string): Promise<string[]> {
  if (!isGlob(input)) return [input];
  const { glob } = await import("tinyglobby");
  const paths = await glob(input, { onlyFiles: false, expandDirectories: false });
  if (paths.length === 0)
    throw new UsageError(`${input} matches nothing`, "Check the pattern, and that every shard left its pack.");
  return paths.sort();
}

async function openOne(path: string, { policies }: InputRequest): Promise<Input> {
  const name = printableLocation(path);
  if (!isUrl(path) && (await restoreInterrupted(path))) warn(`${name} was put back after an interrupted seal`);
  const container = await openPack(path);
  try {
    const facts = await withProgress((progress) =>
      readPack(container, { policies, onProgress: (done, total) => progress("reading", done, total) }),
    );
    return {
      facts,
      name,
      preamble: [`Read the pack ${name}`],
      readScreenshot: (picture) => container.read(picture),
      close: () => container.close(),
    };
  } catch (error) {
    await container.close();
    throw error;
  }
}

async function openMerge(paths: string[], request: InputRequest): Promise<Input> {
  throw new UsageError(`merging ${paths} for ${request} lands next`);
}
