// Calls each exported function that a change touches, and says what came of it.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type ChangedFile, type CheckRecord, clip, type Edit, isUserFixable, messageOf } from "@evidence/core/internal";
import { onDisk } from "@evidence/host";
import { MAX_PROBE_LOAD_MS } from "../../limits";
import { type ExportedFunction, exportedFunctions, type Signature } from "./functions";
import type { Report } from "./plan";
import { type Probing, runChild, type Session } from "./process";
import { membersOf } from "./shape";
import { Sources } from "./sources";
import { argumentLists, canBuild } from "./values";

export type ProbedFunction = NonNullable<CheckRecord["functions"]>[number];

export interface Probed {
  functions: ProbedFunction[];
  /** Why the probe cannot tell, for each file where it cannot. */
  faults: Map<string, string>;
}

type ProbedCall = ProbedFunction["calls"][number];

export async function probeChange(files: readonly ChangedFile[], maxFunctions: number, probing: Probing) {
  const sources = new Sources();
  const probed: Probed = { functions: [], faults: new Map() };
  const deadline = performance.now() + probing.timeout.ms;
  let called = 0;

  async function probe(target: ExportedFunction, file: string, path: string) {
    const signatures = target.signatures();
    const calls = signatures.flatMap((signature) =>
      argumentLists(signature.parameters).map((list) => ({ ...signature, arguments: list })),
    );
    if (calls.length === 0) return { not_checked: whyNoCalls(signatures) };
    if (probed.faults.has(file)) return { not_checked: probed.faults.get(file) };
    if (called++ >= maxFunctions) return { not_checked: `it is past \`max_functions\`, which is ${maxFunctions}` };

    const timeout = { ...probing.timeout, ms: Math.max(1, deadline - performance.now()) };
    const plan = { ...sources.programOf(path), path, exported: target.exported, calls };
    const session = await runChild(plan, { ...probing, timeout });
    const isLate = performance.now() >= deadline;
    const fault = isLate ? `the check timed out after ${timeout.text}` : whyNotLoaded(session);
    if (!fault) return resultsOf(target, calls, session, probing);
    probed.faults.set(file, fault);
    return { not_checked: fault };
  }

  for (const { path: file, edits } of files) {
    try {
      const path = realpathSync(onDisk(resolve(probing.cwd, file)));
      for (const target of exportedFunctions(sources.fileAt(path), sources)) {
        if (!edits.some((edit) => touches(edit, target))) continue;
        const { name, line } = target;
        probed.functions.push({ file, line, name, calls: [], ...(await probe(target, file, path)) });
      }
    } catch (error) {
      if (!isUserFixable(error)) throw error;
      probed.faults.set(file, `it does not load: ${messageOf(error)}`);
    }
  }
  return probed;
}

/** Lines that were only removed lay before `new_line`. */
const touches = ({ new_line, added }: Edit, { lines }: ExportedFunction): boolean =>
  new_line <= lines.last && new_line + added > lines.first;

function whyNoCalls([signature]: Signature[]): string {
  const parameter = signature?.parameters.find((slot) => !canBuild(slot));
  return parameter ? `no value can be built for \`${parameter.name}\`` : "it has no JSDoc types";
}

function whyNotLoaded({ reports: [first], ending }: Session): string | undefined {
  if (first?.event === "loaded") return undefined;
  const how = ending ? `its process ${ending.description}` : `it took more than ${MAX_PROBE_LOAD_MS / 1000} s`;
  return `it does not load: ${first?.detail ?? how}`;
}

const OUT_OF_MEMORY = /^RangeError: Array buffer allocation failed/;

type PlannedCall = Signature & { arguments: string };

function resultsOf(target: ExportedFunction, planned: PlannedCall[], session: Session, probing: Probing) {
  const reports = session.reports.slice(1);
  const calls = planned.slice(0, reports.length + 1).map((call, index): ProbedCall => {
    const report = reports[index];
    const isOverLimit = report ? OUT_OF_MEMORY.test(report.detail ?? "") : !session.ending?.isOwn;
    const written = `${target.name}(${call.arguments})`;
    // Which of the two limits comes first depends on the machine, and the record must not.
    const detail = `does not return within ${probing.callTimeout.text} and its share of memory`;
    if (isOverLimit) return { call: written, result: "finding", detail };
    return { call: written, ...(report ? resultOf(report, call, target) : exitOf(call, target)) };
  });
  const hasFinding = calls.some(({ result }) => result === "finding");
  return { calls, not_checked: hasFinding ? undefined : calls.find(({ result }) => result === "not checked")?.detail };
}

type Result = Omit<ProbedCall, "call">;

function resultOf({ event, detail = "" }: Report, { annotation }: Signature, { throws }: ExportedFunction): Result {
  if (event === "denied") return { result: "not checked", detail };
  if (event === "wrong value")
    return { result: "finding", detail: `returns ${detail}, which is not \`${clip(annotation, 100)}\`` };
  if (event !== "crashed") return { result: event === "returned" ? "returned" : "threw" };
  const isDocumented = throws.some((name) => name === "Error" || detail.startsWith(`${name}:`));
  return isDocumented ? { result: "threw" } : { result: "finding", detail: `crashes with ${detail}` };
}

/** For a call that ends the process, which a command may well do on purpose. */
function exitOf({ returns }: Signature, { throws }: ExportedFunction): Result {
  const awaited = membersOf(returns).flatMap((shape) => (shape.kind === "promise" ? membersOf(shape.item) : shape));
  const promisesValue = awaited.length > 0 && !awaited.some(({ kind }) => kind === "void" || kind === "opaque");
  if (promisesValue && throws.length === 0)
    return { result: "finding", detail: "does not return: it ends the process" };
  return { result: "not checked", detail: "it ends the process" };
}
