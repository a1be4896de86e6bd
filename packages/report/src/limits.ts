/** Of a name, or of a message shown on one line, in characters. */
export const MAX_LINE_LENGTH = 240;

/** Offenders of one gate, and tests of one waiver, that the terminal lists. */
export const MAX_TERMINAL_OFFENDERS = 10;

/** GitHub refuses a longer comment. The Markdown is always shorter. */
export const MARKDOWN_BYTES = 65_535;

/** The least that the Markdown can be asked to fit: the result, and a line to say that the rest was cut. */
export const MIN_MARKDOWN_LENGTH = 500;

/** GitHub shows this many errors of a step, and as many warnings. */
export const MAX_ANNOTATIONS = 10;

/** GitHub cuts a longer message of an annotation, and does not say so. */
export const MAX_ANNOTATION_LENGTH = 4096;

/** Ranges of lines that are written after a file's name. */
export const MAX_RANGES = 12;

/** The correction brief is shorter, as an agent cuts what a hook says at about 10,000 characters. */
export const MAX_BRIEF_BYTES = 9000;

/** Of all the screenshots and attachments in one HTML report, before base64. */
export const MAX_EMBEDDED_BYTES = 20 * 2 ** 20;

/** A larger screenshot or attachment is left out, so that it does not crowd out the others. */
export const MAX_ATTACHMENT_BYTES = 5 * 2 ** 20;

/** Of one error, log or attached text in the HTML report, in characters. A longer one loses its middle. */
export const MAX_PASSAGE_LENGTH = 65_536;

/** A larger log is not read. */
export const MAX_LOG_BYTES = 32 * 2 ** 20;

/** Of all the errors and steps in one HTML report, in characters, and again of all its output. */
export const MAX_DETAIL_LENGTH = 16 * 2 ** 20;

/** Of each kind, for one HTML report. From a server, each may be a request. */
export const MAX_FILES_READ = 20_000;

/** Changed files that the HTML report lists. */
export const MAX_SOURCE_FILES = 1000;

/** Lines of code, with the findings and mutants among them, of one file in the HTML report and of them all. */
export const MAX_FILE_LINES = 2000;
export const MAX_SOURCE_LINES = 40_000;

/** Of one line of code, in characters. */
export const MAX_CODE_LINE_LENGTH = 500;

/** Findings, and causes of failures, that the HTML report lists. */
export const MAX_FINDINGS = 1000;
export const MAX_CAUSES = 50;
