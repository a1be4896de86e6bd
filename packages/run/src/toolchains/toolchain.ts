// What an entry of the table declares.
import type { Call } from "./call";
import type { Project } from "./project";

/** A language, with its package manager and its tools. */
export interface Toolchain {
  isUsed(project: Project): boolean;
  tools: Tool[];
  /** The project's own commands. A known tool in one is found, and gets a check of its own. */
  scripts?(project: Project): Script[];
  /** Globs of where tests and what they expect are usually kept. */
  tests: string[];
  /** Globs of the source files that may have tests inside them. */
  inlineTests?: string[];
  extensions: string[];
  /** RE2 patterns, with no spaces, for code that asks whether a test is running it. */
  testDetection: string[];
  /** RE2 patterns, with no spaces, for what switches off a lint rule, the type checker, coverage or other tests. */
  suppressions: string[];
  /** What decides how much its other checks look at. */
  protect?(project: Project): Protected[];
  /** Installs the dependencies, if they live inside the project. */
  install?(project: Project): string | undefined;
  workspace?: Workspace;
}

/** How a toolchain keeps several packages in one project. */
export interface Workspace {
  /** The file that makes a folder a package. */
  manifest: string;
  /** None if the project is no workspace. It rejects if a manifest does not parse. */
  members(project: Project): Promise<Member[]>;
  /** An RE2 pattern for the path of a file of tests, from any folder above it. Without it, any package may have tests. */
  testFile?: string;
  /** The names that a file imports, where a package can import what its manifest does not name. */
  importsIn?(text: string): string[];
  /** A package's tests are run from the top, and its linters' findings are the whole project's. */
  isRunFromTop?: boolean;
  /** A package's tools look into the packages inside its folder. */
  reachesNested?: boolean;
  /** A line that builds a package that has no tests. */
  compile?(project: Project, member: Named): string;
}

/** A package of a workspace. */
export interface Named {
  name: string;
  /** From the top, which is `.`. */
  folder: string;
}

export interface Member extends Named {
  /** The names of its dependencies of every kind, in the workspace or not. */
  uses: string[];
  /** Those of them that must be built first, where packages may use each other in a circle. */
  buildsWith?: string[];
  /** The workspace's own commands leave it out. */
  isIdle?: boolean;
}

export interface Script {
  /** For the check of a command that is no known tool. */
  id: string;
  /** The tests need a `build`. A `check` only has to pass. */
  role: "test" | "build" | "check";
  line: string;
}

/** A test runner or a linter. */
export interface Tool {
  id: string;
  kind: "tests" | "findings";
  /** Its row in the reference. */
  docs: { name: string; report: string; coverage?: string; notes?: string };
  /** Matches the words that name it, at the start of a command that has lost its launchers and its program's folder. */
  program: RegExp;
  /** The same, if `ask` may give it other words. */
  programInChecks?: RegExp;
  /** How to start it if no script does. Undefined if the project does not use it. */
  usual?(project: Project, only?: Named): string | undefined;
  /** A folder among its arguments narrows it to the tests in that folder. */
  takesFolder?: boolean;
  ask(call: Call, request: Request): Asked;
  /** The call of a check, for mutants: it writes the same test reports, and measures no coverage. */
  quick?(call: Call, request: QuickRequest): Call;
  /** The call of a check, for only these tests, with no threshold on coverage. Undefined if it cannot name them. */
  only?(call: Call, request: OnlyRequest): Call | undefined;
  /** For a runner that reports no crash of a file in which a test failed: the call for all tests in the files of these. */
  onlyFiles?(call: Call, request: OnlyRequest): Call | undefined;
  /** Whether a failed test may have ended this call, which printed `output`, before every test had run. */
  stopsEarly?(call: Call, project: Project, output: string): boolean;
  /** What decides which tests run and what is measured. Name files that do not exist too: adding one is a change. */
  protect?(project: Project): Protected[];
  /** What says which findings a linter reports. Each is a file's name, in any folder, in which `*` is any text. */
  settings?(project: Project): Protected[];
  /** What a linter exits with when it has findings, or none if it then exits with 0. A test runner's codes are known from its report. */
  failureCodes?: number[];
}

export type Protected = string | { files: string; keys: string[] };

export interface Request {
  project: Project;
  /** For its reports, and whatever else it leaves behind. It is relative, and exists if a report is declared in it. */
  folder: string;
  coverage: boolean;
  /** The folder of the one package that the call is narrowed to. */
  only?: string;
  /**
   * Set for `evidence run -- <command>`, which must do and print what it would have. It keeps a file for that one run,
   * and gives its path. Without it the call is for a checks file: it runs every test once, and edits nothing.
   */
  typed?: { helper(name: string, text: string): string };
}

export interface QuickRequest {
  project: Project;
  /** Only the tests that could notice a change to these need run. */
  files?: string[];
  /** The first failure may end the run. */
  stopsEarly: boolean;
}

export interface OnlyRequest {
  project: Project;
  tests: NamedTest[];
  /** The first was 1. */
  attempt: number;
  /** Keeps a file for this run, and gives its path. */
  helper(name: string, text: string): string;
}

/** As its report has it. */
export interface NamedTest {
  suite: string;
  name: string;
  variant?: string;
  /** Absolute, and only if it is there. */
  file?: string;
}

export interface Asked {
  call: Call;
  /** Of tests or findings. */
  reports: string[];
  coverage?: string;
  /** A plugin that was wanted and is not installed. */
  missing?: { name: string; install: string };
}
