import { posix } from "node:path";
import {
  clip,
  dataMasker,
  digestOfName,
  type Mask,
  RUN_ERROR_TAG,
  wentWrong,
  withoutMiddle,
} from "@evidence/core/internal";
import { fromFolder, slashed } from "@evidence/host";
import type {
  AttemptDetails,
  DetailsDescription,
  LogDescription,
  StepDescription,
  TestDescription,
} from "@evidence/pack/internal";
import { KEPT_MESSAGE_CHARACTERS, KEPT_OUTPUT_CHARACTERS, KEPT_STACK_CHARACTERS } from "../limits";
import { wholeNumber } from "../syntax/quantities";
import { describeAttachment } from "./attachments";
import { HASH_DIGITS, SuiteIds, stepId } from "./id";
import {
  type Failure,
  type Outcome,
  type ReportedAttempt,
  type ReportedStep,
  type ReportedTest,
  withoutColor,
} from "./reported";
import type { Room } from "./room";

/** How reports are being read. */
export interface ReadOptions {
  cwd: string;
  /** Whether to keep what only a pack or a page holds: printed output, attachments and further errors. */
  keepsOutput: boolean;
  mergesRetries: boolean;
  room?: Room;
  mask?: Mask;
}

export interface ImportedTest extends TestDescription {
  start?: number;
  /** Tests of one id whose variants or frameworks differ are not retries of each other. */
  variant?: string;
  framework?: string;
}

/** A slice keeps alive the whole text that it was cut from, which here would be the whole report. This is a copy. */
const detached = (text: string): string => ` ${text}`.slice(1);

const tidy = (text: string | undefined, limit: number): string | undefined =>
  (text && detached(clip(withoutColor(text).trim(), limit))) || undefined;

/** Keeps the end too, where a stack has its causes. */
const tidyLong = (text: string | undefined, limit = KEPT_STACK_CHARACTERS): string | undefined =>
  (text && detached(withoutMiddle(withoutColor(text).trim(), limit))) || undefined;

/** To the microsecond, so that 0.007 s is 7 ms and not 7.000000000000001. */
const duration = (ms: number | undefined): number | undefined =>
  ms !== undefined && ms >= 0 && ms <= Number.MAX_SAFE_INTEGER ? Math.abs(Math.round(ms * 1000) / 1000) : undefined;

/** Tests come suite by suite, so the last suite's slug and hash are kept. */
let last = { written: "", ids: new SuiteIds("") };

/** So is the last file's path. */
let lastFile = { cwd: "", written: "", path: "" };

function fileOf(written: string, cwd: string): string {
  if (written !== lastFile.written || cwd !== lastFile.cwd)
    lastFile = { cwd, written, path: detached(fromFolder(cwd, written)) };
  return lastFile.path;
}

/** Attachments are masked as files, and the others are not kept as they are. */
const NOT_MASKED = /^(base64|scope|variant)$/;

/** It remembers the texts that one test shares with the next. */
let lastMasker: { mask: Mask; apply: ReturnType<typeof dataMasker> } | undefined;

/** Secrets are masked before any text is cut, which could leave a part of one. */
export function describeTest(test: ReportedTest, reading: ReadOptions): ImportedTest {
  const { mask, keepsOutput } = reading;
  const kept = keepsOutput || !(test.stdout || test.stderr) ? test : { ...test, stdout: undefined, stderr: undefined };
  if (mask && mask !== lastMasker?.mask) lastMasker = { mask, apply: dataMasker(mask, NOT_MASKED) };
  const masked = mask && lastMasker ? lastMasker.apply(kept) : kept;
  const described = describe(masked, reading);
  if (masked.name === test.name && masked.suite === test.suite) return described;
  // It stays the test that it was. Only its id's slug, which would spell the secret, is new.
  const original = describe({ name: test.name, suite: test.suite, scope: test.scope, status: "passed" }, reading);
  const id = described.id.slice(0, -HASH_DIGITS) + original.id.slice(-HASH_DIGITS);
  return { ...described, id, identity: digestOfName(original) };
}

function describe(test: ReportedTest, reading: ReadOptions): ImportedTest {
  const { cwd, keepsOutput } = reading;
  const written = test.suite ?? "";
  if (written !== last.written) last = { written, ids: new SuiteIds(detached(written.trim())) };
  const { ids } = last;
  const name = detached(withoutColor(test.name ?? "").trim());
  const attempts = test.attempts && test.attempts.length > 1 ? attemptsOf(test, reading) : undefined;
  return {
    id: ids.idOf(name, test.scope),
    status: test.status,
    name: clip(name, KEPT_MESSAGE_CHARACTERS) || undefined,
    suite: clip(ids.suite, KEPT_MESSAGE_CHARACTERS) || undefined,
    file: test.file ? fileOf(test.file, cwd) : undefined,
    line: wholeNumber(test.line ?? lineIn(test.failure?.stack, test.file)) || undefined,
    report: undefined,
    start: test.start,
    variant: test.variant,
    framework: test.framework,
    duration_ms: duration(test.duration_ms),
    tags: test.tags?.length || name.includes("@") ? tagsOf(test.tags ?? [], name) : undefined,
    attempts,
    flaky: test.flaky || (attempts && isFlaky(attempts)),
    steps: test.steps || wentWrong(test.status) ? stepsOf(test, reading) : undefined,
    logs: keepsOutput && (test.stdout || test.stderr) ? logsOf(test, reading) : undefined,
    details: keepsOutput ? detailsOf(test, reading) : undefined,
  };
}

/** One attempt passed and another did not. Attempts that fail in different ways are not flaky. */
export const isFlaky = (attempts: readonly Outcome[]): boolean =>
  attempts.some(({ status }) => status === "passed") && attempts.some(({ status }) => wentWrong(status));

type Attempt = NonNullable<TestDescription["attempts"]>[number];

const outcomeOf = ({ status, duration_ms }: Outcome): Outcome =>
  duration(duration_ms) === undefined ? { status } : { status, duration_ms: duration(duration_ms) };

/** The attempt that stands for the test has its details there. */
function attemptsOf(test: ReportedTest, reading: ReadOptions): Attempt[] {
  return (test.attempts ?? []).map((attempt) => {
    const isOwn = attempt.failure !== undefined && attempt.failure === test.failure;
    if (isOwn || !reading.keepsOutput) return outcomeOf(attempt);
    const details = unlessEmpty({
      errors: wentWrong(attempt.status) ? describeErrors(attempt.errors ?? [attempt.failure ?? {}]) : undefined,
      stdout: tidyLong(attempt.stdout),
      stderr: tidyLong(attempt.stderr),
      attachments: attachmentsOf(attempt, reading),
    });
    return { ...outcomeOf(attempt), ...(details && { details }) };
  });
}

/** A test that turns out to be one attempt at another. */
export function describeAttempt(test: ImportedTest): Attempt {
  const { details: { errors, attachments } = {}, steps = [], logs = [] } = test;
  const recorded = steps.flatMap(({ failure, expected, actual }) => (failure ? { ...failure, expected, actual } : []));
  const output = (stream: string) => tidyLong(logs.find(({ name }) => name === stream)?.content.toString());
  const details: AttemptDetails = {
    errors: errors ?? describeErrors(recorded),
    stdout: output("stdout"),
    stderr: output("stderr"),
    attachments,
  };
  return { ...outcomeOf(test), details: unlessEmpty(details) };
}

const isTooLongForRecord = ({ message, expected, actual }: Failure): boolean =>
  [message, expected, actual].some((text = "") => text.length > KEPT_MESSAGE_CHARACTERS);

function detailsOf(test: ReportedTest, reading: ReadOptions): DetailsDescription | undefined {
  const { status, skipReason, failure, steps } = test;
  const errors = test.errors ?? (failure && isTooLongForRecord(failure) ? [failure] : undefined);
  if (!skipReason && !errors && !steps && !test.attachments) return undefined;
  return unlessEmpty({
    skip_reason: status === "skipped" ? tidy(skipReason, KEPT_MESSAGE_CHARACTERS) : undefined,
    errors: errors && wentWrong(status) ? describeErrors(errors) : undefined,
    steps: steps?.some((step) => step.steps?.length) ? outlineOf(steps, 0) : undefined,
    attachments: attachmentsOf(test, reading),
  });
}

const unlessEmpty = <T extends object>(fields: T): T | undefined =>
  Object.values(fields).some((value) => value !== undefined) ? fields : undefined;

const attachmentsOf = ({ attachments }: ReportedAttempt, { cwd, room }: ReadOptions) =>
  attachments?.length
    ? attachments.map(({ step, ...attachment }) => ({
        ...describeAttachment(attachment, cwd, room),
        ...(step && { step }),
      }))
    : undefined;

function describeErrors(errors: readonly Failure[]): Failure[] | undefined {
  const described = errors.flatMap(
    ({ message, type, stack, expected, actual }) =>
      unlessEmpty({
        message: tidyLong(message),
        type: tidy(type, KEPT_MESSAGE_CHARACTERS),
        stack: tidyLong(stack),
        expected: tidyLong(expected),
        actual: tidyLong(actual),
      }) ?? [],
  );
  return described.length > 0 ? described : undefined;
}

/** Only the outermost steps are the pack's, so that a failure is counted once. */
const outlineOf = (steps: readonly ReportedStep[], depth: number): NonNullable<DetailsDescription["steps"]> =>
  steps.flatMap((step) => [
    { name: tidy(step.name, KEPT_MESSAGE_CHARACTERS) ?? "", ...outcomeOf(step), depth },
    ...outlineOf(step.steps ?? [], depth + 1),
  ]);

const WORD_IN_NAME = /(?<![^\s([,])@[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_:.-]*[\p{L}\p{M}\p{N}_])?/gu;

function tagsOf(given: readonly string[], name: string): string[] | undefined {
  const tags = new Set([...given, ...(name.match(WORD_IN_NAME) ?? [])].map((tag) => tag.trim().replace(/^@/, "")));
  tags.delete("");
  // Only the importer may say that a test is the run's own failure.
  tags.delete(RUN_ERROR_TAG);
  return tags.size > 0 ? [...tags].map(detached) : undefined;
}

/** A test that went wrong has a step that did. */
function stepsOf({ status, failure, steps = [] }: ReportedTest, reading: ReadOptions): StepDescription[] {
  const isExplained = !wentWrong(status) || steps.some((step) => wentWrong(step.status));
  const described = steps.map((step) => describeStep(step, reading, failure, { name: step.name }));
  return isExplained ? described : [...described, describeStep({ name: "test", status }, reading, failure)];
}

function describeStep(
  step: ReportedStep,
  { room }: ReadOptions,
  ofTest: Failure = {},
  extra?: { name: string },
): StepDescription {
  const described: StepDescription = {
    id: stepId(step.name),
    status: step.status,
    duration_ms: duration(step.duration_ms),
    extra,
  };
  if (!wentWrong(step.status)) return described;
  const failure = step.failure?.message || step.failure?.stack ? step.failure : ofTest;
  const stack = tidyLong(failure.stack, room?.take("stacks", failure.stack ?? "", KEPT_STACK_CHARACTERS));
  const firstLine = stack?.split("\n", 1)[0];
  const message = tidy(failure.message?.trim() || firstLine, KEPT_MESSAGE_CHARACTERS) ?? "";
  return {
    ...described,
    expected: tidy(failure.expected, KEPT_MESSAGE_CHARACTERS),
    actual: tidy(failure.actual, KEPT_MESSAGE_CHARACTERS),
    failure: {
      message,
      type: tidy(failure.type, KEPT_MESSAGE_CHARACTERS),
      stack: stack === message ? undefined : stack,
    },
  };
}

/** As bytes, which lie outside the heap and its limit. */
export const logsOf = (test: ReportedAttempt, { room }: ReadOptions): LogDescription[] =>
  (["stdout", "stderr"] as const).flatMap((name) => {
    const text = test[name];
    if (!text) return [];
    const kind = wentWrong(test.status) ? "output of failures" : "output of passes";
    const limit = room?.take(kind, text, KEPT_OUTPUT_CHARACTERS) ?? KEPT_OUTPUT_CHARACTERS;
    return { name, content: Buffer.from(withoutMiddle(text, limit)) };
  });

/** The line of the first frame that is in `file`: `a.ts:12`, `a.cs:line 12` or `"a.py", line 12`. */
function lineIn(stack: string | undefined, file: string | undefined): number | undefined {
  if (!stack || !file) return undefined;
  const name = posix.basename(slashed(file)).slice(-255).replace(/\W/g, "\\$&");
  const [, line] = new RegExp(`(?<![\\w.-])${name}(?::|:line |", line )(\\d+)`).exec(stack) ?? [];
  return line ? Number(line) : undefined;
}
