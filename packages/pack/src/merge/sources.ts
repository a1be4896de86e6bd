import {
  CONTRACT,
  type Container,
  diagnosticText,
  isError,
  isRecord,
  type OnProgress,
  shown,
  sourceLabel,
  UsageError,
  validatePack,
} from "@evidence/core/internal";
import { listed, requireDocument } from "../documents";
import { type Fields, parseAsWritten } from "../edit/as-written";
import type { Observer } from "../observer";
import { millisOf } from "../time";
import { agreeOn, MergeStopped, type Rules, ruleText } from "./rules";

/** An eligible pack. Unless the rules required it valid, only what is typed here is known of it. */
export interface SourcePack {
  path: string;
  container: Container;
  runId: string;
  label: string;
  run: Fields;
  /** `run`, with its numbers as they are spelled. */
  written: Fields;
  started: string;
  /** `ended`, else `started`. */
  lastSeen: string;
  time: number;
  /** The component that claims it. */
  component?: string;
}

export interface Skipped {
  /** The pack's path, if its run id could not be read. */
  runId: string;
  rule: string;
  reason: string;
}

type Ineligible = Skipped & { action: "abort" | "skip"; hint?: string };

/** Sorts the packs, in order, into those that take part and those that do not. */
export async function selectSources(
  paths: readonly string[],
  open: (path: string) => Promise<Container>,
  rules: Rules,
  { onProgress }: Required<Observer>,
): Promise<{ sources: SourcePack[]; skipped: Skipped[] }> {
  const sources: SourcePack[] = [];
  const skipped: Skipped[] = [];
  for (const [position, path] of paths.entries()) {
    const onTest: OnProgress = (done, total) => onProgress("Checking", position + done / total, paths.length);
    const outcome = await checkSource(path, open, rules, sources, onTest);
    if ("container" in outcome) {
      sources.push(outcome);
      continue;
    }
    const { action, hint, ...skip } = outcome;
    if (action === "abort") throw new MergeStopped(`${skip.reason} (${skip.rule})`, hint);
    skipped.push(skip);
  }
  if (sources.length > 0) return { sources, skipped };
  const reasons = skipped.map(({ reason, rule }) => `${reason} (${rule})`);
  throw new MergeStopped(listed(["no pack is eligible", ...reasons]), "Name at least one pack that meets the rules.");
}

async function checkSource(
  path: string,
  open: (path: string) => Promise<Container>,
  rules: Rules,
  earlier: readonly SourcePack[],
  onProgress: OnProgress,
): Promise<SourcePack | Ineligible> {
  const action = rules.packs.on_ineligible;
  try {
    const source = await readSource(path, await open(path), earlier.length);
    const unmet = await unmetRequirement(source, rules, onProgress);
    if (unmet) return { ...unmet, runId: source.runId, action };
    return brokenRunRule(source, earlier, rules) ?? source;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { runId: path, rule: "packs.readable", reason: error.message, hint: error.hint, action };
  }
}

async function readSource(path: string, container: Container, position: number): Promise<SourcePack> {
  const { text, value } = await requireDocument(container, "run.yaml", path);
  const run = isRecord(value) ? value : {};
  const times = [run.started, run.ended].filter((time): time is string => !Number.isNaN(millisOf(time)));
  const [runId, started, lastSeen] = [run.run_id, times[0], times.at(-1)];
  if (typeof runId !== "string" || runId === "" || !started || !lastSeen) {
    throw new UsageError(
      `${path}: run.yaml needs a \`run_id\` and a \`started\` time`,
      `See \`evidence validate ${path}\`.`,
    );
  }
  const label = sourceLabel(position, runId);
  const written = parseAsWritten(text);
  return { path, container, runId, label, run, written, started, lastSeen, time: millisOf(lastSeen) };
}

async function unmetRequirement({ path, container, run }: SourcePack, { packs }: Rules, onProgress: OnProgress) {
  const { require_status: status, require_valid: profile } = packs;
  if (run.evidence !== CONTRACT) {
    const reason = `${path}: its contract is ${shown(run.evidence)}, not "${CONTRACT}"`;
    return { rule: "packs.contract", reason, hint: `run.yaml must say \`evidence: "${CONTRACT}"\`, in quotes.` };
  }
  if (status !== "any" && run.status !== status) {
    const reason = `${path}: its status is ${shown(run.status)}, not "${status}"`;
    const hint = run.status === "running" ? `Seal it first: \`evidence finalize ${path}\`.` : "Leave that pack out.";
    return { rule: `packs.require_status=${status}`, reason, hint };
  }
  if (profile === "off") return undefined;
  const error = (await validatePack(container, { profile, onProgress })).diagnostics.find(isError);
  if (!error) return undefined;
  const hint = `See \`evidence validate ${path} --profile ${profile}\`.`;
  return { rule: `packs.require_valid=${profile}`, reason: `${path}: ${diagnosticText(error)}`, hint };
}

function brokenRunRule(
  { path, run, runId }: SourcePack,
  earlier: readonly SourcePack[],
  { runRules }: Rules,
): Ineligible | undefined {
  for (const rule of runRules) {
    const mustAgree = rule.must === "same";
    const other = (mustAgree ? earlier.slice(0, 1) : earlier).find(
      (it) => agreeOn(rule.key, it.run, run) !== mustAgree,
    );
    if (!other) continue;
    const reason = `${path}: \`${rule.key}\` ${mustAgree ? "differs from" : "is the same as"} that of ${other.path}`;
    return {
      runId,
      rule: ruleText(rule),
      reason,
      action: rule.on_violation,
      hint: "Leave one of them out, or change that rule.",
    };
  }
  return undefined;
}
