// Whose rules judge, and what they are compared with. A change cannot judge itself.
import { join } from "node:path";
import {
  type CheckRecord,
  decodeLossy,
  type Rules,
  UsageError,
  uncomparedRulesRecord,
  unlessRefused,
  valueAt,
} from "@evidence/core/internal";
import {
  type Base,
  CHECKS_FILE,
  defaultFile,
  foldersToTop,
  isFile,
  isPullRequest,
  pathFrom,
  readWritten,
  spellingsOf,
} from "@evidence/host";
import type { Checks, Protection } from "@evidence/run";
import type { Options } from "../../options/options";
import { DEFAULT_TIMEOUT } from "../../options/table";
import type { Machine } from "../machine";
import type { Approvers } from "./approvers";
import { choosePolicies, defaultPolicyFiles, judgesChange, type Policies, policiesAt } from "./policies";
import { RulesCommit } from "./rules-commit";
import { type Differences, RulesComparison } from "./rules-differences";

export interface ChosenRules {
  policies: Policies;
  /** Set if the rules are compared with a commit's. */
  compared?: ComparedRules;
  /** Set if they should be, and the clone lacks the commit. */
  uncompared?: CheckRecord;
}

export interface ComparedRules {
  /** For the verdict: the differences in the files that hold the rules, and any `more`. */
  summary(more?: Differences): Rules;
  /** The differences, as of now, in what either side protects. */
  ofProtected(onDisk: Iterable<string>, isOurs: (path: string) => boolean): Promise<Differences>;
}

interface Choosing extends Machine {
  command: "verdict" | "run";
  options: Pick<Options<"verdict" | "run">, "policies" | "rulesFrom" | "checks" | "base" | "root">;
  isAgentWork?: boolean;
  base(): Base;
  localBase(): Base;
  approvers: Approvers;
  warn(text: string): void;
}

/** It throws no `UsageError`: see `choosePolicies`. */
export async function chooseRules(choosing: Choosing): Promise<ChosenRules> {
  const policies = await choosePolicies(choosing.options, choosing);
  try {
    return await comparedWithCommit(policies, choosing);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { policies: { ...policies, unreadable: policies.unreadable ?? error } };
  }
}

async function comparedWithCommit(policies: Policies, choosing: Choosing): Promise<ChosenRules> {
  const { command, options, repository, env, approvers } = choosing;
  const isStrict = options.rulesFrom !== undefined;
  const isProposed = !isStrict && (choosing.isAgentWork || isPullRequest(env));
  if (isStrict ? !policies.commit : command !== "run" && !isProposed) return { policies };

  const checksFiles = command === "run" ? checksFilesOf(options.checks) : [];
  const documents = [...policies.files, ...checksFiles];
  let { commit } = policies;
  if (!commit) {
    const base = command === "run" ? choosing.localBase() : choosing.base();
    if (base.commit === null) return { policies, uncompared: withoutBase(base, documents.some(isFile), choosing) };
    // `--root` may name another repository.
    if (options.root !== undefined && !repository.commit(base.commit)) return { policies };
    commit = new RulesCommit(base.commit, repository);
    // The main branch stands in only under a policy on changes: on either side, or dropping it would hide that.
    if (choosing.base().commit === null && !judgesChange(policies)) {
      const ofBase = await policiesAt(commit, options.policies, choosing);
      if (!ofBase || !judgesChange(ofBase)) return { policies };
    }
  }
  const comparison = new RulesComparison(commit, repository, isStrict);
  const usual = [...defaultPolicyFiles(choosing), ...(command === "run" ? checksFilesOf() : [])];
  if (!isStrict && ![...documents, ...usual].some((path) => comparison.wasThere(path))) return { policies };

  const ownChecks = await checksIn(choosing);
  const isSame = checksFiles.every((path) => commit.files.compare(path) === "same");
  const baseChecks = isSame ? ownChecks : await checksIn(choosing, commit);
  const declared = [...new Set([ownChecks, baseChecks])].flatMap((checks) => checks ?? []);
  const texts = declared.flatMap(({ checks }) => checks.flatMap(({ ruleFiles = [] }) => ruleFiles));
  const catalogs = declared
    .flatMap(({ reading }) => valueAt(reading, "catalog"))
    .filter((path) => typeof path === "string");
  const protect = declared.flatMap(({ protect }) => protect);
  if (command === "run") protect.push(...(await editedHooks(commit, choosing)));
  const differences = await comparison.ofRules([...documents, ...catalogs], texts);

  const compared = (source: Rules["source"]): ComparedRules => ({
    summary: (more = new Map()) => rulesOf(commit.id, source, new Map([...more, ...differences])),
    ofProtected: (onDisk, isOurs) => comparison.ofProtected(protect, onDisk, isOurs),
  });
  if (isStrict) return { policies, compared: compared(undefined) };
  if (!isProposed || differences.size === 0 || (await approvers.ask()).length > 0)
    return { policies, compared: compared("work tree") };

  // Rules that the base lacks, or has broken, cannot judge the change that brings or mends them. It still needs review.
  const ofBase = await policiesAt(commit, options.policies, choosing);
  const judging = ofBase ?? policies;
  return {
    policies: {
      ...judging,
      // The same on both sides of an approval, as they name the comment and the results to withdraw.
      ids: [...new Set([...judging.ids, ...policies.ids])],
      files: [...new Set([...judging.files, ...policies.files])],
      commit: baseChecks && commit,
      read: baseChecks ? commit.read : readWritten,
    },
    compared: compared(ofBase ? "base" : "work tree"),
  };
}

/** The settings that start our hook in the commit are rules too, whether or not a checks file protects them. */
async function editedHooks({ files }: RulesCommit, { cwd }: Choosing): Promise<Protection[]> {
  const { HOOKS } = await import("@evidence/run");
  return foldersToTop(cwd).flatMap((folder) =>
    HOOKS.flatMap((entry) => {
      const { files: name, keys } = typeof entry === "string" ? { files: entry, keys: undefined } : entry;
      const path = pathFrom(cwd, join(folder, name));
      const before = ["changed", "deleted"].includes(files.compare(path)) ? files.read(path) : undefined;
      return before && /\bevidence'? hook\b/.test(decodeLossy(before)) ? { files: [path], keys } : [];
    }),
  );
}

function rulesOf(commit: string, source: Rules["source"], differences: Differences): Rules {
  const changed = [...differences.keys()].sort();
  const details = changed.length > 0 && { details: changed.map((path) => differences.get(path) ?? "") };
  return { commit, ...(source && { source }), changed, ...details };
}

/** Only a base that someone named is missed. `verdict` is often given no history, and then only says so. */
function withoutBase(base: Base & { commit: null }, hasRules: boolean, { command, options, env, warn }: Choosing) {
  if (!(base.fetch || base.error) || !(isPullRequest(env) || options.base !== undefined) || !hasRules) return undefined;
  const remedy = base.fetch ? `Run \`${base.fetch}\` first.` : base.error?.hint;
  const reason = `the rules cannot be compared with the base's: ${base.why}. ${remedy}`;
  if (command === "run") return uncomparedRulesRecord(reason);
  warn(reason);
  return undefined;
}

/** The one that is named, else each spelling of the usual one. */
export const checksFilesOf = (named?: string): string[] => (named === undefined ? spellingsOf(CHECKS_FILE) : [named]);

/** The checks file of a commit, or of the work tree. Undefined if there is none that can be used. */
async function checksIn({ command, options, cwd }: Choosing, commit?: RulesCommit): Promise<Checks | undefined> {
  if (command !== "run") return undefined;
  const { loadChecks } = await import("@evidence/run");
  return unlessRefused(() => {
    const path = options.checks ?? defaultFile(CHECKS_FILE, [cwd], commit?.namesIn);
    if (path === undefined) return undefined;
    return loadChecks((commit?.read ?? readWritten)(path, "the checks file"), path, DEFAULT_TIMEOUT);
  });
}
