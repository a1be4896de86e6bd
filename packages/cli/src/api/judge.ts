// The pipeline, as the library offers it.
import { resolve } from "node:path";
import { type Judgement, refuseUnknownOptions, UsageError, type Verdict } from "@evidence/core/internal";
import { isUrl } from "@evidence/core/node/internal";
import type { OutputFormat } from "@evidence/report";
import { checkGiven, type Given } from "../options/options";
import { listOf, type OneOrMore } from "../options/types";
import { renderRun, type Shown } from "../pipeline/outputs/render";
import type { Outcome } from "../pipeline/passes";
import { pipeline } from "../pipeline/pipeline";
import { maskingErrors } from "./masked-errors";

type WithPolicy<T extends { policies?: unknown }> = T & { policy?: T["policies"] };

export type VerdictOptions = WithPolicy<Given<"verdict">>;
export type RunOptions = WithPolicy<Given<"run">>;

export interface RunResult {
  /** Of the last pass that was judged. None if the loop of `fix` stopped before one was. */
  judgements: Judgement[];
  /** The path of that pass's sealed pack. */
  pack: string | undefined;
  /** Why the loop of `fix` stopped without a pass, or why an earlier loop's work stands in the way. */
  needsOperator: string | undefined;
  /** What `evidence run` exits with. */
  exitCode: number;
}

export interface RenderOptions {
  /** Colours the `terminal` format. */
  color?: boolean;
  /** What the `correction` format says to run after a fix. */
  rerunCommand?: string;
  /** The most characters that the `markdown` format may have. By default it fits a comment on GitHub. */
  maxLength?: number;
}

const judge = (inputs: OneOrMore, options: VerdictOptions | undefined, keepOutput: boolean) =>
  maskingErrors(
    pipeline({ command: "verdict", inputs: listOf(inputs), ...checkGiven("verdict", options), keepOutput }),
  );

/** Judges reports or packs against each policy. It writes nothing unless an option asks. */
export async function verdict(inputs: OneOrMore, options?: VerdictOptions): Promise<Verdict[]> {
  return judgementsOf(await judge(inputs, options, false)).map((judgement) => judgement.verdict);
}

/** As `verdict`, and gives each verdict with what its gates examined and what offended. */
export async function explain(inputs: OneOrMore, options?: VerdictOptions): Promise<Judgement[]> {
  return judgementsOf(await judge(inputs, options, true));
}

/** Runs the checks, seals what happened in `out`, and judges it. */
export async function runChecks(options?: RunOptions): Promise<RunResult> {
  const outcome = await maskingErrors(pipeline({ command: "run", inputs: [], ...checkGiven("run", options) }));
  const { last, needsOperator, exitCode } = outcome;
  return { judgements: judgementsOf(outcome), pack: last?.pack, needsOperator, exitCode };
}

/** The page lists every test, so a judgement carries its run, under a key that JSON and copies leave out. */
const RUN = Symbol("run");

type Renderable = Judgement & { [RUN]?: Shown };

function judgementsOf({ last }: Outcome): Renderable[] {
  if (!last) return [];
  const { pack } = last;
  // The pack's files are closed by now, and the working directory may change.
  const value: Shown = { ...last, files: undefined, pack: pack && (isUrl(pack) ? pack : resolve(pack)) };
  return last.judgements.map((judgement) => Object.defineProperty(judgement, RUN, { value }));
}

/** The text of one output for what `explain` or `runChecks` gave. */
export async function render(
  judgements: readonly Judgement[],
  format: OutputFormat | "terminal",
  options: RenderOptions = {},
): Promise<string> {
  refuseUnknownOptions(options, ["color", "rerunCommand", "maxLength"]);
  const first: Renderable | undefined = judgements?.[0];
  if (!first?.verdict)
    throw new UsageError("there are no judgements to render", "Pass the list that `explain` gives, not `verdict`'s.");
  return renderRun({ ...first[RUN], judgements: [...judgements] }, format, options);
}
