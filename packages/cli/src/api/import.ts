import type { Totals } from "@evidence/core/internal";
import type { ImportSummary } from "@evidence/import";
import { type Checked, checkGiven, type Given } from "../options/options";
import { listOf, type OneOrMore } from "../options/types";
import { readReports } from "../pipeline/inputs/acquire-inputs";
import { Ledger } from "../pipeline/ledger";
import { thisMachine } from "../pipeline/machine";
import { maskingErrors } from "./masked-errors";

export type ImportOptions = Given<"import">;

export interface ImportResult extends ImportSummary {
  sealedPath: string | undefined;
  runId: string;
  totals: Totals | undefined;
}

/** Reads test, coverage and SARIF reports as one run, and seals it as the pack `out`. Without that they are only read. */
export async function importReports(inputs: OneOrMore, options?: ImportOptions): Promise<ImportResult> {
  return maskingErrors(importAs(listOf(inputs), checkGiven("import", options)));
}

/** An earlier pack is withdrawn first, so that an import which fails leaves no pass in its place. */
export async function importAs(inputs: string[], { options, mistake }: Checked<"import">): Promise<ImportResult> {
  const { out } = options;
  const machine = thisMachine();
  const ledger = new Ledger(machine.repository);
  ledger.add("evidence", inputs);
  ledger.addOptions("import", options);
  await ledger.setAside();
  if (mistake) throw mistake;
  const reading = { ...options, keepOutput: out !== undefined, mayBeOneShard: true };
  const { run, summary, writePack } = await readReports(inputs, reading, machine);
  if (out !== undefined) await writePack(out).then(() => ledger.wrote(out));
  return { sealedPath: out, runId: run.run_id, totals: run.totals, ...summary };
}
