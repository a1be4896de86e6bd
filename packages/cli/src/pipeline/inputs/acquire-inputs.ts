// What the user named as one run: reports, a pack, or several packs.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { groupedBy, UsageError } from "@evidence/core/internal";
import { fileIdentity, isUrl, printableLocation } from "@evidence/core/node/internal";
import { expandGlob, isFile, isFolder, isGlob, missingShard, readsAsPack, sha256OfFile } from "@evidence/host";
import { type Options, pick, valuesFor } from "../../options/options";
import { listOf } from "../../options/types";
import type { Components } from "../components/components";
import type { Machine } from "../machine";
import type { Acquired } from "../seal";

export interface ReadOptions extends Options<"reading" | "baseline"> {
  /** Where the run is to be kept. */
  pack?: string;
  /** If it is reports, the options for reading reports have a use even when the run is a pack. */
  baseline?: readonly string[];
  /** Keeps what the tests printed and attached. */
  keepOutput?: boolean;
  /** The run is only packed, to be judged with the other shards. */
  mayBeOneShard?: boolean;
  components?: Components;
}

export async function acquireInputs(
  given: readonly string[],
  options: ReadOptions,
  machine: Machine,
): Promise<Acquired> {
  const { components } = options;
  // A component that did not run leaves nothing behind, and is then carried or missed by name.
  const inputs = given.filter((input) => !(components?.holdsReports(input) && holdsNothing(input, machine.cwd)));
  const named = await packsAmong(inputs);
  const report = inputs.find((path) => !named.includes(path));
  if (named[0] === undefined)
    return { name: given.join(" "), reports: await readReports(inputs, options, machine), packs: [] };
  if (report !== undefined)
    throw new UsageError(
      `packs and reports cannot be judged together: ${printableLocation(named[0])} is a pack, and ${report} is not`,
      "Turn the reports into a pack with `evidence import`, and name both packs.",
    );
  const all = named.flatMap((input) => expand(input, machine.cwd));
  refuseMissingPack(all, !named.some(isGlob));
  const packs = await distinctPacks(all, options);
  await refuseUnusedOptions(options, all.length > 1 || components !== undefined);
  const componentOf = (path: string) => (isUrl(path) ? undefined : components?.ownerOf(path)?.name);
  return { name: packs.map(printableLocation).join(" "), packs, componentOf };
}

function holdsNothing(input: string, cwd: string): boolean {
  if (isGlob(input)) return expandGlob(input, cwd).length === 0;
  const path = resolve(cwd, input);
  if (!isFolder(path)) return !existsSync(path);
  return readdirSync(path).every((name) => holdsNothing(join(path, name), cwd));
}

export async function readReports(inputs: readonly string[], options: ReadOptions, { cwd, env, mask }: Machine) {
  // No reports would make a run of no tests, against which nothing seems to be missing.
  if (inputs.length === 0 && !options.components)
    throw new UsageError("the list of inputs is empty", "Name reports or a pack.");
  const { importReports } = await import("@evidence/import");
  const { keepOutput = false, mayBeOneShard, components } = options;
  const reading = {
    ...pick("reading", options),
    cwd,
    env,
    mask,
    keepOutput,
    mayBeOneShard,
    ownerOf: components?.ownerOf,
  };
  // With nothing to run, a runner that ends well has left no report, and is right.
  if (inputs.length === 0 && Number(reading.exitCode) === 0) reading.exitCode = undefined;
  const reports = await importReports(inputs, reading);
  for (const warning of reports.summary.warnings) options.onWarning?.(warning);
  return reports;
}

export async function packsAmong(inputs: readonly string[] = []): Promise<string[]> {
  const packs: string[] = [];
  for (const input of inputs) if (await readsAsPack(input)) packs.push(input);
  return packs;
}

function expand(input: string, cwd: string): string[] {
  const paths = isGlob(input) ? expandGlob(input, cwd) : [input];
  if (paths.length > 0) return paths;
  throw new UsageError(`${input} matches nothing`, "Check the pattern, and that every shard left its pack.");
}

function refuseMissingPack(paths: readonly string[], mayBeAlone: boolean): void {
  const gap = missingShard(
    paths.filter((path) => !isUrl(path)),
    existsSync,
    mayBeAlone,
  );
  if (gap)
    throw new UsageError(
      `${gap.missing} is missing beside ${gap.beside}: it looks like a shard that was lost`,
      "Run that shard again. If there is no such shard, rename the packs, or join them with `evidence merge` first.",
    );
}

/** A pack that is reached twice, or its copy, is read once, as a report is. */
async function distinctPacks(paths: string[], { onWarning }: ReadOptions): Promise<string[]> {
  const places = [...groupedBy(paths, (path) => (existsSync(path) ? fileIdentity(path) : path))].map(([path]) => path);
  if (places.length === 1) return places;
  const byContent = new Map<string, string>();
  for (const path of places) {
    const content = isFile(path) ? await sha256OfFile(path) : path;
    const first = byContent.get(content);
    if (first === undefined) byContent.set(content, path);
    else onWarning?.(`${path} is the same as ${first}, and counts once`);
  }
  return [...byContent.values()];
}

async function refuseUnusedOptions(options: ReadOptions, isMerge: boolean): Promise<void> {
  const { baseline = [], pack } = options;
  const baselineIsReports = (await packsAmong(baseline)).length < baseline.length;
  const given = valuesFor("reading", options).filter(
    ([{ uses }, value]) => listOf(value).length > 0 && !(baselineIsReports && uses.includes("baseline")),
  );
  const used = ["root", ...(isMerge ? ["pack", "run-id", "title"] : [])];
  const flags = [...(pack === undefined ? [] : ["pack"]), ...given.map(([{ flag }]) => flag)];
  const unused = flags.find((flag) => !used.includes(flag));
  if (unused) throw new UsageError(`--${unused} does not apply to a pack, which is judged as it is`, "Leave it out.");
}
