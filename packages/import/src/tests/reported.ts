import type { Status } from "@evidence/core/internal";
import type { AttemptDetails } from "@evidence/pack/internal";

/** Its message is by default the first line of the stack. */
export type Failure = NonNullable<AttemptDetails["errors"]>[number];

export interface Outcome {
  status: Status;
  duration_ms?: number;
}

export interface ReportedStep extends Outcome {
  name: string;
  failure?: Failure;
  steps?: readonly ReportedStep[];
}

/** A report holds an attachment, or names its file. */
export interface ReportedAttachment {
  name?: string;
  /** Such as `image/png`. */
  type?: string;
  base64?: string;
  file?: string;
  /** The path of the report that names the file. */
  report: string;
  /** The step that made it: its position from 1 among all steps, each before those inside it. */
  step?: number;
}

/** One run of a test. */
export interface ReportedAttempt extends Outcome {
  failure?: Failure;
  /** Every error, if `failure` and the steps do not tell it all. */
  errors?: readonly Failure[];
  attachments?: readonly ReportedAttachment[];
  stdout?: string;
  stderr?: string;
}

/** A test as a reader found it. Texts and numbers are tidied afterwards, so a reader hands them on as they are. */
export interface ReportedTest extends ReportedAttempt {
  suite?: string;
  name?: string;
  /** Part of the id, for a format whose suite names do not tell files apart. */
  scope?: string;
  /** Tells apart tests of one name, such as the rows of an outline, so that none is taken for a retry of another. */
  variant?: string;
  /** .NET's target framework, such as `net8.0`. A run under another one is no retry. */
  framework?: string;
  file?: string;
  line?: number;
  /** Milliseconds since the epoch. */
  start?: number;
  tags?: readonly string[];
  /** Oldest first, the last one included. */
  attempts?: readonly ReportedAttempt[];
  /** For a format that says so without listing the attempts. */
  flaky?: boolean;
  steps?: readonly ReportedStep[];
  skipReason?: string;
}

/** One file of a folder of Allure's results: a test's result, a container of fixtures, or the errors of the whole run. */
export interface AllureFile {
  uuid?: string;
  historyId?: string;
  test?: ReportedTest;
  /** Failed fixtures, or global errors. */
  errors: RunFailure[];
  /** The results that a container's fixtures served. */
  children: string[];
  /** The names of the files beside it that it claims. */
  attachments: string[];
  /** When a container's fixtures started and stopped. */
  times: (number | undefined)[];
  /** Those of a container's fixtures. */
  ofFixtures: ReportedAttachment[];
}

export interface RunFailure {
  suite?: string;
  name: string;
  failure: Failure;
  isSetUp?: boolean;
}

/** Reads a format's words for outcomes, in any letter case. An unknown outcome is broken. */
export function statusWords(words: Partial<Record<Status, string>>): (word: unknown) => Status {
  const statuses = ["passed", "failed", "skipped"] as const;
  const table = new Map(statuses.flatMap((status) => (words[status]?.split(" ") ?? []).map((word) => [word, status])));
  return (word) => (typeof word === "string" && table.get(word.trim().toLowerCase())) || "broken";
}

/** All that can be said of a test that went wrong with no message. */
export const statusNote = (word: unknown): string =>
  typeof word === "string" ? `The report gives the status "${word}".` : "The report gives no status.";

/** For a test's further failure, which goes under the stack of its first. */
export const wholeText = ({ message = "", stack = "" }: Failure): string =>
  stack.includes(message) ? stack : `${message}\n${stack}`.trimEnd();

export const joinSuites = (names: readonly (string | undefined)[]): string => names.filter(Boolean).join(" > ");

/** .NET's runners repeat the class at the start of a test's name. */
export const withoutClass = (name: string | undefined, className: string | undefined): string | undefined =>
  className && name?.startsWith(`${className}.`) ? name.slice(className.length + 1) : name;

const FRAMEWORK =
  /(?<![a-z\d])net(?:(?:coreapp|standard)?\d+\.\d+(?:-(?:windows|android|ios|maccatalyst|macos|tvos|browser))?|[2-4]\d\d?)(?![a-z\d])/g;

/** The target framework that the path of an assembly or of a report names. */
export const frameworkIn = (path = ""): string | undefined => path.toLowerCase().match(FRAMEWORK)?.at(-1);

/** A category is a tag as it is; any other trait is `name=value`. */
export function traitTag(name = "", value = ""): string {
  if (/^(test)?(category|tag)$/i.test(name)) return value;
  return value ? `${name}=${value}` : name;
}

/** XML cannot hold the escape character, so runners spell it in several ways. */
const COLOR = /(?:\p{Cc}|&#(?:27|x0*1[bB]);|#x1B)\[[\d;]*m/gu;

export const withoutColor = (text: string): string => (text.includes("[") ? text.replace(COLOR, "") : text);

/** How Mocha, and Cypress on top of it, title a failed hook or a stray error. Either stops the tests that follow. */
export const MOCHA_RUN_ERROR =
  /(?:^| )"(?:before|after) (?:all|each)" hook(?::| for "| in "|$)|^Uncaught error outside test suite|An uncaught error was detected outside of a test$/;

/** For a format that gives a test's title, and that title after those of its suites. */
export const suiteBefore = (title = "", fullTitle = ""): string =>
  fullTitle.endsWith(title) ? fullTitle.slice(0, fullTitle.length - title.length) : fullTitle;

/** For a format that only counts the attempts before the last. */
export const failedAttempts = (count = 0): Outcome[] =>
  count > 0 ? Array.from({ length: Math.min(count, 100) }, () => ({ status: "failed" })) : [];

/** What an assertion expected or got, as text. */
export const shownValue = (value: unknown): string | undefined =>
  typeof value === "string" ? value : JSON.stringify(value);
