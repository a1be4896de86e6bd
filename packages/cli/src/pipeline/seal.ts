// Step 5. What was acquired becomes one run, with its facts, and a sealed pack if one is wanted.
import { randomBytes } from "node:crypto";
import { join, resolve } from "node:path";
import {
  type Change,
  type CheckRecord,
  type Container,
  componentsOf,
  type Mask,
  type PackFacts,
  type Policy,
  readPack,
} from "@evidence/core/internal";
import { isUrl, openPack } from "@evidence/core/node/internal";
import { sha256OfFile } from "@evidence/host";
import type { ImportedRun } from "@evidence/import";
import type { Options } from "../options/options";
import { completingPacks } from "./components/complete-packs";
import type { Complete } from "./components/components";
import { whatWasRead } from "./outputs/what-was-read";

/** Reports, packs, or from checks both. */
export interface Acquired {
  /** As it may be printed. */
  name: string;
  reports?: ImportedRun;
  packs: string[];
  /** Of checks: a folder that lasts as long as their files do. */
  scratch?: string;
  /** The component that claims one of the packs. */
  componentOf?(pack: string): string | undefined;
  /** Says which components ran, and carries the others. */
  complete?: Complete;
}

export interface Run {
  name: string;
  facts: PackFacts;
  /** For a pack that is judged as it is. Any other run holds its change in its facts. */
  change?: Change;
  /** The absolute paths of the reports or packs that it was read from. */
  inputFiles: string[];
  /** The pack that holds it, even after the command has ended. */
  pack: string | undefined;
  /** Of a pack, until the command ends. */
  files?: Container;
  /** Lines that say what was read. */
  preamble: string[];
}

/** The parts of a plan that sealing needs, which a command that only reads a run can give too. */
export interface Sealing {
  options: Options<"reading" | "baseline">;
  /** They say which of the run's data files to load. */
  policies: { valid: readonly Policy[] };
  ledger?: { addRead(files: readonly string[]): void };
  mask: Mask;
  cleanUps: (() => void | Promise<void>)[];
}

type ChangeSource = { change(hasOwn?: boolean): Promise<Change | undefined> };

/** @param pack where to keep it. @param checks are added to its own. */
export async function seal(
  plan: Sealing,
  { change }: ChangeSource,
  { name, reports, packs, scratch, componentOf, complete }: Acquired,
  pack?: string,
  checks: readonly CheckRecord[] = [],
): Promise<Run> {
  const { runId, title, onProgress, onWarning = () => {} } = plan.options;
  const inputFiles = reports?.inputFiles ?? packs.map((path) => resolve(path));
  // They are no part of the change, so that is worked out after this.
  plan.ledger?.addRead(inputFiles);
  const open = async (files: Container) => {
    plan.cleanUps.push(() => files.close());
    const progress = (done: number, total: number) => onProgress?.("reading", done, total);
    return {
      name,
      inputFiles,
      pack,
      files,
      facts: await readPack(files, { policies: plan.policies.valid, onProgress: progress }),
    };
  };

  if (reports) {
    const { components, checks: carried = [] } = (await complete?.(reports.reported, reports.facts)) ?? {};
    const whole = reports.with({ change: await change(), checks: [...carried, ...checks], components });
    const read = reports.summary.read.length > 0 || !scratch ? whatWasRead(reports.summary) : [];
    if (pack !== undefined && scratch) {
      await writeChecks(whole, packs, scratch, pack, plan.mask);
      // The sealed file is what is judged, so that anyone who holds it gets the same verdict.
      return { ...(await open(await openPack(pack))), preamble: [...read, `Sealed as ${pack}`] };
    }
    if (pack !== undefined) await whole.writePack(pack);
    const sha256 = pack === undefined ? null : await sha256OfFile(pack);
    return { name, inputFiles, pack, facts: { ...(await whole.facts(plan.policies.valid)), sha256 }, preamble: read };
  }

  const [only = ""] = packs;
  const claimed = packs.flatMap((path) => componentOf?.(path) ?? []);
  if (packs.length === 1 && pack === undefined && claimed.length === 0) {
    await restorePack(only, onWarning);
    const run = await open(await openPack(only));
    const hasOwn = run.facts.change?.state !== "absent";
    if (!complete || !componentsOf(run.facts)?.missing.length)
      return { ...run, pack: only, change: await change(hasOwn), preamble: [`Read the pack ${name}`] };
  }

  const { mergeForVerdict, openMerged } = await import("@evidence/pack/internal");
  const how = {
    runId,
    title,
    change,
    onProgress,
    onWarning,
    componentOf,
    more: complete && completingPacks(claimed, complete),
  };
  if (pack !== undefined) await mergeForVerdict(packs, { ...how, out: pack, mask: plan.mask });
  const merged = await open(pack === undefined ? await openMerged(packs, how) : await openPack(pack));
  return { ...merged, preamble: [packs.length > 1 ? `Read ${packs.length} packs as one` : `Read the pack ${name}`] };
}

/** With the packs that the checks wrote. */
async function writeChecks(
  reports: ImportedRun,
  packs: string[],
  scratch: string,
  out: string,
  mask: Mask,
): Promise<void> {
  if (packs.length === 0) return reports.writePack(out);
  const own = join(scratch, `checks-${randomBytes(3).toString("hex")}.evidence`);
  await reports.writePack(own);
  const { mergeForVerdict } = await import("@evidence/pack/internal");
  await mergeForVerdict([own, ...packs], {
    out,
    mask,
    runId: reports.run.run_id,
    title: reports.run.title,
    onWarning() {},
  });
}

/** Puts back a pack whose sealing was cut short. */
export async function restorePack(path: string, warn: (text: string) => void): Promise<void> {
  if (isUrl(path)) return;
  const { restoreInterrupted } = await import("@evidence/pack/internal");
  if (await restoreInterrupted(path)) warn(`${path} was put back after an interrupted seal`);
}
