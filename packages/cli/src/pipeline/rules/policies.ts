// The policies of one command: read once, and linted against each run that they judge.
import { dirname, resolve } from "node:path";
import {
  type Catalog,
  type ContextInput,
  contextNeeds,
  defaultPolicy,
  isError,
  type PackFacts,
  type Policy,
  type PolicyProblems,
  PolicyUsageError,
  type Problem,
  shortId,
  UsageError,
  unlessRefused,
} from "@evidence/core/internal";
import { defaultFile, foldersToTop, POLICY_FILE, readSchema, readWritten, spellingsOf } from "@evidence/host";
import type { Options } from "../../options/options";
import type { Machine } from "../machine";
import { RulesCommit } from "./rules-commit";

type Linted = { policies: Policy[]; warnings: PolicyProblems[] };

export interface Policies {
  /** Of every policy whose id could be read, valid or not. */
  ids: string[];
  /** Those that have no error so far: enough to know which of a pack's files to load. */
  valid: Policy[];
  /** Some are not among those. */
  hasError?: boolean;
  /** The files that decide them: each policy, and each schema that one names. */
  files: string[];
  /** Says which were chosen, for people. */
  description: string;
  /** Set if the policy was found above the working directory. Its paths are from there. */
  root?: string;
  /** Set if the checks are to be read from a commit. */
  commit?: RulesCommit;
  /** Reads another of the rules, from where these came. `what` names it in an error. */
  read(path: string, what: string): Uint8Array;
  /** Set if one could not be read. */
  unreadable?: UsageError;
  /** For problems that only the project's files show, each placed in its policy's text. */
  errorFor(problemsOf: (policy: Policy) => Problem[]): UsageError;
  /** Lints the written ones against a run's catalog. Throws if any cannot be judged. */
  against(catalog: Catalog | null): Linted;
  /** The same, or the built-in policy. */
  forRun(facts: PackFacts): Linted;
}

export const NO_POLICIES: Policies = {
  ids: [],
  valid: [],
  files: [],
  description: "",
  read: readWritten,
  errorFor: () => new PolicyUsageError([]),
  against: () => ({ policies: [], warnings: [] }),
  forRun: () => ({ policies: [], warnings: [] }),
};

export const hasComponents = ({ valid }: Policies): boolean => valid.some(({ components }) => components);

/** What they take from the context. @param facts a run, whose catalog may add to that. */
export const needsOf = ({ valid }: Policies, facts?: PackFacts): Set<ContextInput> =>
  new Set(valid.flatMap((policy) => [...contextNeeds(policy, facts?.catalog?.catalog)]));

/** Whether any of them compares a run with its base. */
export function judgesChange(policies: Policies): boolean {
  const needs = needsOf(policies);
  return hasComponents(policies) || needs.has("change") || needs.has("baseline");
}

type Choice = Pick<Options<"verdict">, "policies" | "rulesFrom">;

/** It throws no `UsageError`, as the ids of those that can be read say which earlier results to withdraw. */
export async function choosePolicies({ policies: given, rulesFrom }: Choice, machine: Machine): Promise<Policies> {
  try {
    if (rulesFrom === undefined) return await readPolicies(given, machine);
    if (given?.some((input) => typeof input !== "string"))
      throw new UsageError("--rules-from reads each policy from the commit", "Give its path, not its text.");
    const id = machine.repository.requireCommit("--rules-from", rulesFrom);
    return await readPoliciesAt(new RulesCommit(id, machine.repository), given, machine);
  } catch (unreadable) {
    if (!(unreadable instanceof UsageError)) throw unreadable;
    if (rulesFrom === undefined) return { ...NO_POLICIES, files: given ? [] : defaultPolicyFiles(machine), unreadable };
    return { ...(await choosePolicies({ policies: given }, machine)), unreadable };
  }
}

/** The policies as a commit has them. Undefined if it lacks one, or one has an error. */
export async function policiesAt(commit: RulesCommit, given: Choice["policies"], machine: Machine) {
  const policies = await unlessRefused(() => readPoliciesAt(commit, given, machine));
  return policies?.hasError ? undefined : policies;
}

async function readPoliciesAt(commit: RulesCommit, given: Choice["policies"], machine: Machine): Promise<Policies> {
  const chosen = await readPolicies(given, machine, commit);
  if (chosen.unreadable) throw chosen.unreadable;
  const description = `${chosen.description}, as of commit ${shortId(commit.id)}`;
  return { ...chosen, commit, description, read: commit.read };
}

/** Each place where the default policy could be, as one that is added nearer would take another's. */
export const defaultPolicyFiles = ({ cwd }: Machine) =>
  foldersToTop(cwd).flatMap((folder) => spellingsOf(POLICY_FILE).map((name) => resolve(folder, name)));

async function readPolicies(given: Choice["policies"], machine: Machine, commit?: RulesCommit): Promise<Policies> {
  const found = given ? undefined : defaultFile(POLICY_FILE, foldersToTop(machine.cwd), commit?.namesIn);
  const inputs = given ?? (found === undefined ? undefined : [found]);
  if (inputs === undefined)
    return {
      ...NO_POLICIES,
      ids: ["default"],
      files: defaultPolicyFiles(machine),
      description: "Policy: the built-in default (`evidence init` writes one of your own)",
      forRun: (facts) => ({ policies: [defaultPolicy(facts)], warnings: [] }),
    };
  if (inputs.length === 0)
    throw new UsageError("there is no policy to judge by", "Name one in `policies`, or leave it out for the default.");

  const { parsePolicy, validPolicies } = await import("@evidence/policy/internal");
  let unreadable: UsageError | undefined;
  const files: string[] = [];
  const readAndNote = (path: string, source: string) => {
    const file = resolve(machine.cwd, dirname(source), path);
    files.push(file);
    return commit ? commit.bytesOf(file) : readSchema(path, source);
  };
  const read = (path: string) => (commit ? commit.read(path, "the policy") : readWritten(path, "the policy"));
  const parsed = inputs.flatMap((input, index) => {
    const path = typeof input === "string" ? input : input.path;
    if (path !== undefined) files.push(resolve(machine.cwd, path));
    try {
      const content = typeof input === "string" ? read(input) : input.content;
      return [parsePolicy(content, { source: path ?? `policy ${index + 1}`, readSchema: readAndNote })];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      unreadable ??= error;
      return [];
    }
  });
  return {
    ids: parsed.flatMap(({ id }) => id ?? []),
    valid: parsed.flatMap(({ policy }) => policy ?? []),
    hasError: parsed.some(({ policy }) => !policy),
    description: `Policy: ${parsed.map(({ source }) => source).join(", ")}`,
    files: given ? files : [...new Set([...files, ...defaultPolicyFiles(machine)])],
    root: found === undefined || dirname(found) === "." ? undefined : dirname(found),
    read: readWritten,
    unreadable,
    errorFor: (problemsOf) =>
      new PolicyUsageError(
        parsed.flatMap(({ source, policy, lint }) => {
          const own = policy ? problemsOf(policy) : [];
          return own.length > 0 ? { source, diagnostics: lint(undefined, own).filter(isError) } : [];
        }),
      ),
    against: (catalog) => validPolicies(parsed, catalog),
    forRun: (facts) => validPolicies(parsed, facts.catalog?.catalog ?? null),
  };
}
