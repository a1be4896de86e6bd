// What a row shows once it is opened.
import {
  type FailureNote,
  fieldsOf,
  isFailing,
  isTestDetails,
  parseYaml,
  type Step,
  SUITE_LOG_PREFIX,
  type TestAttachment,
  type TestDetails,
  type TestError,
  type TestFacts,
  textsOfFailure,
  tryJson,
} from "@evidence/core/internal";
import type { Facts } from "../output";
import { excerpt, oneLine, present, valuesOf } from "../wording/text";
import { passageOf, shortened } from "./content";
import { type RunFiles, textPaths } from "./files";
import type { Passage, Picture, Row, RowAttempt, RowFile, RowStep, Traces } from "./row";

const MAX_STEP_LENGTH = 1000;
const STEP_ERROR_LINES = 4;

export type Details = Traces & Pick<Row, "steps" | "attempts" | "cut"> & { skipReason?: string };

export const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

/** Where all that is known of the test is. */
export const whereToFind = ({ id, report }: TestFacts): string =>
  oneLine(typeof report === "string" ? `the report ${report}` : `the pack, under tests/${id}/`);

export const isSuiteLog = (path: string): boolean => below(path, 3).startsWith(SUITE_LOG_PREFIX);

export const logsAt = (paths: readonly string[], test: TestFacts, { texts }: RunFiles): Passage[] =>
  paths.flatMap((path) => {
    const [text, name] = [texts.get(path), below(path, 3).replace(/\.log$/, "")];
    const title = oneLine(isSuiteLog(path) ? name.slice(SUITE_LOG_PREFIX.length) : name);
    return text ? passageOf(text, whereToFind(test), title) : [];
  });

export function detailsOf(test: TestFacts, facts: Facts, files: RunFiles): Details {
  const paths = files.paths.get(test.id);
  const textAt = (path: string | undefined) => (path === undefined ? undefined : files.texts.get(path));
  const origin = whereToFind(test);
  const written = tryJson(textAt(paths?.details) ?? "null");
  const stored: Partial<TestDetails> = isTestDetails(written) ? written : {};

  const summaryOf = ({ ordinal }: Step) => fieldsOf(tryJson(textAt(paths?.steps.get(ordinal)) ?? "null")).summary;
  const labels = new Map(test.steps.map((step) => [step.ordinal, labelOf(step, summaryOf(step))]));
  const notes = (facts.failureNotes.get(test.id) ?? []).map((note) =>
    wholeNote(note, textAt(paths?.records.get(note.ordinal))),
  );
  const errors = errorsOfSteps(test, notes);
  const steps = stepsOf(test, stored, labels, errors);
  const shots = (facts.screenshots.get(test.id) ?? []).map(({ ordinal, step, path }) => ({
    name: `Step ${ordinal}: ${labels.get(ordinal) ?? step}`,
    path,
    step: steps.findIndex(({ number }) => number === `${ordinal}`) + 1,
  }));
  const inPack = (some: TestAttachment[] = []) =>
    some.map((attachment) => ({ ...attachment, path: attachment.path && `tests/${test.id}/${attachment.path}` }));
  const listed = new Set(
    [stored, ...(stored.attempts ?? [])].flatMap((owner) => inPack(owner.attachments)).map(({ path }) => path),
  );
  const unlisted = (paths?.attachments ?? [])
    .filter((path) => !listed.has(path))
    .map((path) => ({ name: below(path, 2), path }));
  const own = [...shots, ...inPack(stored.attachments), ...unlisted];

  const attempts = (test.attempts ?? []).map(({ status, duration_ms }, index): RowAttempt => {
    const { errors, stdout, stderr, attachments } = stored.attempts?.[index] ?? {};
    const output = Object.entries({ stdout, stderr }).flatMap(([title, text]) =>
      text ? passageOf(shortened(text), origin, title) : [],
    );
    const others = inPack(attachments).filter(
      ({ path }) => !path || !own.some((attachment) => attachment.path === path),
    );
    return {
      status,
      ms: duration_ms,
      errors: numbered(errors, origin),
      output: unlessEmpty(output),
      ...attached(others, files, 0, origin),
    };
  });
  const ofSteps = [...errors].map(([ordinal, text]) => {
    const label = labels.get(ordinal);
    return passageOf(text, origin, label && label !== "test" ? `Step ${ordinal}: ${label}` : undefined);
  });
  return {
    errors: numbered(stored.errors, origin) ?? unlessEmpty(ofSteps),
    output: unlessEmpty(logsAt(paths?.logs.filter((path) => !isSuiteLog(path)) ?? [], test, files)),
    ...attached(own, files, steps.length, origin),
    steps: unlessEmpty(steps),
    attempts: attempts.length > 1 ? attempts : undefined,
    skipReason: stored.skip_reason && oneLine(stored.skip_reason, Infinity),
    cut: textPaths(paths).every((path) => files.texts.has(path)) ? undefined : origin,
  };
}

/** A path without its first folders. */
const below = (path: string, folders: number) => path.split("/").slice(folders).join("/");

/** The step's name and summary as they were written, if it has any. Its id may be only a slug or a number. */
function labelOf({ id, kind, name, summary }: Step, summaryInFile: unknown): string {
  const written = [name, summary ?? summaryInFile].filter((text) => typeof text === "string" && text.trim() !== "");
  return oneLine([...new Set(written.length > 0 ? written : present([id, kind]))].join(" · "), MAX_STEP_LENGTH);
}

function stepsOf(
  { steps }: TestFacts,
  stored: Partial<TestDetails>,
  labels: Map<number, string>,
  errors: Map<number, string>,
): RowStep[] {
  const errorOf = (ordinal: number) => excerpt(errors.get(ordinal) ?? "", STEP_ERROR_LINES).join("\n") || undefined;
  if (stored.steps) {
    let counts: number[] = [];
    return stored.steps.map(({ name, status, duration_ms, depth }) => {
      counts = [...counts.slice(0, depth), (counts[depth] ?? 0) + 1];
      const error = depth === 0 ? errorOf(counts[0] ?? 0) : undefined;
      return { number: counts.join("."), label: oneLine(name, MAX_STEP_LENGTH), status, ms: duration_ms, error };
    });
  }
  // The importer gives a failure that has no step one of its own, which says nothing.
  if (steps.length === 1 && labels.get(1) === "test") return [];
  return steps.map(({ id, ordinal, status, duration_ms }) => ({
    number: `${ordinal}`,
    label: labels.get(ordinal) ?? id,
    status,
    ms: duration_ms,
    error: errorOf(ordinal),
  }));
}

/** A note is cut to a size that suits a verdict. Its record was valid YAML when the note was made from it. */
const wholeNote = (note: FailureNote, record: string | undefined): FailureNote =>
  record ? { ...note, ...textsOfFailure(parseYaml(record), Infinity) } : note;

/** By ordinal. */
function errorsOfSteps({ steps }: TestFacts, notes: readonly FailureNote[]): Map<number, string> {
  const errors = new Map<number, TestError>(
    steps.filter(isFailing).map(({ ordinal, expected, actual }) => [ordinal, { expected, actual }]),
  );
  for (const { ordinal, step: _, ...texts } of notes) errors.set(ordinal, { ...errors.get(ordinal), ...texts });
  const texts = [...errors].map(([ordinal, error]) => [ordinal, errorText(error)] as const);
  return new Map(texts.filter(([, text]) => text));
}

const numbered = (errors: readonly TestError[] | undefined, origin: string): Passage[] | undefined =>
  unlessEmpty(
    (errors ?? []).map((error, index, { length }) =>
      passageOf(errorText(error), origin, length > 1 ? `Error ${index + 1} of ${length}` : undefined),
    ),
  );

function errorText({ message = "", type, stack = "", expected, actual }: TestError): string {
  const isNamed = !type || message.includes(type) || stack.includes(type);
  const parts = [
    present([!isNamed && type, !stack.includes(message.replace(/…$/, "")) && message]).join(": "),
    ...valuesOf({ expected, actual }),
    stack,
  ];
  return shortened(present(parts).join("\n"));
}

/** Their paths are from the pack's root. */
function attached(
  attachments: readonly TestAttachment[],
  { contents }: RunFiles,
  stepCount: number,
  origin: string,
): Pick<Traces, "pictures" | "files"> {
  const notInPage = `it is too large for this page, or could not be read. See ${origin}`;
  const pictures: Picture[] = [];
  const files: RowFile[] = [];
  for (const { name: written, path = "", step = 0, left_out = notInPage } of attachments) {
    const name = oneLine(written);
    const content = contents.get(path);
    if (!content) files.push({ name, leftOut: oneLine(left_out) });
    else if (content.kind === "text")
      files.push({ name, ...passageOf(content.text, `the attachment itself. See ${origin}`) });
    else if (content.kind === "picture")
      pictures.push({
        caption: name,
        source: content.source,
        step: step > 0 && step <= stepCount ? step - 1 : undefined,
      });
    else files.push({ name, download: { fileName: oneLine(below(path, -1)), source: content.source } });
  }
  return { pictures: unlessEmpty(pictures), files: unlessEmpty(files) };
}
