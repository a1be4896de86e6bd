import { CONTRACT, type Result, type Step, sha256Hex, wentWrong } from "@evidence/core/internal";
import type { Entry } from "../entry";
import { yamlText } from "../yaml-text";
import type { LogDescription, StepDescription, TestDescription } from "./description";
import { detailEntries } from "./details";

export const stepFolder = (test: string, ordinal: number, step: string): string =>
  `tests/${test}/steps/${ordinal}-${step}`;

export const yamlEntry = (path: string, value: unknown): Entry => ({ path, content: yamlText(value) });

/** The files of one test: enough for L0, and for L1 once it has a log and a `steps/` folder. */
export function* testEntries(test: TestDescription): Iterable<Entry> {
  const { id, logs = [], definition, video, attachments = {} } = test;
  const folder = `tests/${id}`;
  if (definition) yield { path: `${folder}/${definition.path}`, content: definition.content };
  yield* explainingEntries(test);
  if (logs.length > 0) yield yamlEntry(`${folder}/logs/meta.yaml`, logsMetaOf(logs));
  if (video && "url" in video) yield yamlEntry(`${folder}/video.yaml`, { url: video.url });
  else if (video) yield { path: `${folder}/video.${video.extension}`, content: video.content };
  for (const [path, content] of Object.entries(attachments)) yield { path: `${folder}/${path}`, content };
  // Last, so that a live test that has a result has everything that the result names.
  yield yamlEntry(`${folder}/result.yaml`, resultOf(test));
}

/** Those of a test's files that say what happened in it: failure records, screenshots, logs and details. */
export function* explainingEntries(test: TestDescription): Iterable<Entry> {
  const { id, steps = [], logs = [] } = test;
  for (const [index, step] of steps.entries()) {
    const at = stepFolder(id, index + 1, step.id);
    const record = failureRecordOf(step);
    if (record) yield yamlEntry(`${at}/failure.yaml`, record);
    if (step.screenshot)
      yield { path: `${at}/screenshot.${step.screenshot.extension}`, content: step.screenshot.content };
  }
  for (const log of logs) yield { path: `tests/${id}/logs/${fileOf(log)}`, content: log.content };
  yield* detailEntries(test);
}

const fileOf = ({ name, file }: LogDescription): string => file ?? `${name}.log`;

const logsMetaOf = (logs: readonly LogDescription[]) => ({
  logs: logs.map((log) => ({ name: log.name, file: fileOf(log), format: log.format ?? "text" })),
});

const TEST_KEYS = [
  "name",
  "suite",
  "identity",
  "file",
  "line",
  "written_file",
  "report",
  "labels",
  "component",
  "duration_ms",
  "tags",
  "requirements",
  "attempts",
  "flaky",
  "params_hash",
  "external_id",
  "environment",
] as const;
const STEP_KEYS = ["kind", "duration_ms", "expected", "actual", "postcondition"] as const;

/** What result.yaml holds. No key is undefined, so it is the same as what a reader of that file gets. */
export function resultOf(test: TestDescription): Result {
  const { id, status, steps = [], attempts, definition, extra } = test;
  const result: Result = { evidence: CONTRACT, test: id, status, steps: steps.map(stepOf) };
  copyKeys(test, TEST_KEYS, result);
  if (attempts) result.attempts = attempts.map(({ details: _, ...attempt }) => attempt) as Result["attempts"];
  if (attempts?.some((attempt) => attempt.status !== attempts[0]?.status)) result.flaky ??= true;
  if (definition) result.definition = { path: definition.path, sha256: `sha256:${sha256Hex(definition.content)}` };
  return withExtra(result, extra);
}

function stepOf(description: StepDescription, index: number): Step {
  const step: Step = { id: description.id, ordinal: index + 1, status: description.status };
  copyKeys(description, STEP_KEYS, step);
  return withExtra(step, description.extra);
}

/** What a step's failure.yaml holds, if it has one. */
export function failureRecordOf({ id, status, expected, actual, failure }: StepDescription) {
  if (!failure && !wentWrong(status)) return undefined;
  const { message, type, stack, title, extra } = failure ?? { message: "" };
  const needsNoMessage = !failure && expected !== undefined && actual !== undefined;
  const error = needsNoMessage ? undefined : { message: message || "No message was recorded.", type, stack };
  return withExtra({ step: id, status, title: title || undefined, error, expected, actual }, extra);
}

function copyKeys<T>(from: T, keys: readonly (keyof T & string)[], to: Record<string, unknown>): void {
  for (const key of keys) if (from[key] !== undefined) to[key] = from[key];
}

/** Extra keys come last, and never replace a described one. */
export function withExtra<T extends Record<string, unknown>>(known: T, extra: Record<string, unknown> | undefined): T {
  if (!extra) return known;
  const added = Object.entries(extra).filter(([key]) => !Object.hasOwn(known, key) || known[key] === undefined);
  return { ...known, ...Object.fromEntries(added) };
}
