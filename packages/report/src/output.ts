import type {
  Change,
  Container,
  History,
  Judgement,
  Offender,
  Overview,
  PackFacts,
  Policy,
} from "@evidence/core/internal";

/** What the HTML report shows of a run. */
export type Facts = Pick<PackFacts, "tests" | "failureNotes" | "screenshots" | "checks" | "run">;

/** Where the judged files are for a forge, which shows places on the pull request's head. Paths are from the top. */
export interface Checkout {
  /** The folders that the paths of reports, and those of checks, start from. */
  root: string;
  cwd: string;
  /** From the pull request's head to its trial merge, if that is what was judged. */
  sinceHead?: Change;
}

/** The change, and its files as they were judged. */
export interface ChangedSource {
  change: Change;
  /** The commit that the run is of, if the change is known to be that of another. */
  otherCommit?: string;
  /** A changed file's lines and the numbers of those with a `hidden` value, or why they cannot be shown. It `isStale` if the work tree has another text. */
  read(path: string): { lines: string[]; hidden?: ReadonlySet<number> } | { whyNot: string; isStale?: true };
}

/** Lines of a test that the change replaced or removed. `line` is where they were, in the file as it is now. */
export interface TestEdit {
  file: string;
  line: number;
  before: string;
  after: string;
}

interface Links {
  /** Of a path from the top, at the head commit. Undefined if the forge does not have the file. */
  file(path: string, first?: number, last?: number): string | undefined;
  /** Of the HTML report, and of the CI's run. */
  page?: string;
  run?: string;
}

/** What an output may use, beyond the judgements. */
export interface RenderContext {
  /** Without them the HTML report has no list of tests. */
  facts?: PackFacts;
  /** The run's files. Without them the HTML report has no printed output, pictures or attachments. */
  files?: Container;
  /** Without it the HTML report marks only the new failures that the judgements list. */
  baseline?: PackFacts;
  /** Without it the HTML report has no plots over commits, and no recent results of a test. */
  history?: History;
  /** To follow tests through the files that it moves. By default, the one that the run was recorded with. */
  change?: Change;
  /** Without them the HTML report knows a test's component only from its report. */
  components?: Policy["components"];
  /** Without it the HTML report shows no code. */
  source?: ChangedSource;
  /** Without it, annotations and Code Quality give paths and lines as the judgements do. */
  checkout?: Checkout;
  /** Without them the Markdown has places as plain `path:line`. */
  links?: Links;
  /** Without it the terminal, the Markdown and the badge have only what the gates say. */
  overview?: Overview;
  /** For each gate of each judgement, its failing tests if they are more than it lists. */
  failures?: (Offender[] | undefined)[][];
  /** By the id of a gate on tests that were rewritten, the edits, the most telling first. */
  testEdits?: ReadonlyMap<string, readonly TestEdit[]>;
  /** A line that says where the baseline is from. */
  baselineOrigin?: string;
  /** The one cause of every error that has one of the `codes`, or that gives this reason. */
  missingBase?: { why: string; remedy: string; codes: string[] };
  /** The full id of the head commit, if the run is for a pull request. An approval there is a comment that names it. */
  pullRequestHead?: string;
  /** What the correction brief says to run after a fix. */
  rerunCommand?: string;
  /** The file that holds what the correction brief leaves out. */
  wholeBrief?: string;
  /** The most characters that the Markdown or the correction brief may have. Detail is cut to fit, and it says so. */
  maxLength?: number;
  /** Whether the terminal output has colours. */
  color?: boolean;
  /** Lines that the terminal output starts with: what was read, and which policy was used. */
  preamble?: readonly string[];
}

export interface Output {
  name: string;
  render(judgements: readonly Judgement[], context: RenderContext): string | Promise<string>;
}
