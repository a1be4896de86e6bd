import * as attest from "@evidence/attest";
import {
  hashedSealedMerge,
  once,
  type PackFacts,
  type Policy,
  readWholeBaseline,
  sha256Hex,
  UsageError,
  type Verdict,
} from "@evidence/core/internal";
import { changeInPatch, isFile, readsAsPack, readWritten, rootOf, sha256OfFile } from "@evidence/host";
import type { EarlierMerge } from "@evidence/pack/internal";
import { type Given, type Options, requireGiven } from "../options/options";
import { GIT_HISTORY } from "../options/table";
import { readBaseline, readRun } from "../pipeline/inputs/read-run";
import { withSyntax } from "../pipeline/inputs/syntax";
import { type Machine, thisMachine } from "../pipeline/machine";
import { readSubject } from "../pipeline/outputs/receipts";
import { choosePolicies } from "../pipeline/rules/policies";
import type { Run } from "../pipeline/seal";
import { maskingErrors } from "./masked-errors";
import { checkedOutCommit, projectPolicies } from "./verify-defaults";

export type VerifyOptions = Omit<Given<"verify">, "ladder">;

/** Checks that the verdict, trace or receipt at `path` is authentic. Throws if too little is given to tell. */
export async function verify(path: string, options?: VerifyOptions): Promise<attest.Verification> {
  return maskingErrors(verifyFile(path, requireGiven("verify", options)));
}

export async function verifyFile(path: string, options: Options<"verify">): Promise<attest.Verification> {
  const { key, previous, checks } = options;
  const machine = thisMachine();
  const record = await attest.readRecord(path);
  const given = {
    key: key === undefined ? undefined : await publicKeys("--key", key),
    previous: previous === undefined ? undefined : await attest.readRecord(previous),
    checks:
      checks === undefined ? undefined : { name: checks, sha256: sha256Hex(readWritten(checks, "the checks file")) },
    ...(await givenClaims(options, machine)),
  };
  const inputsOf = (verdict: Verdict, policy = options.policy) => givenInputs({ ...options, policy }, verdict, machine);
  const underProjectPolicies = async (verdict: Verdict) =>
    (await projectPolicies(verdict.policy.id, machine)).map((path) => ({ ...inputsOf(verdict, path), path }));
  return attest.verify(record, path, { ...given, inputsOf, underProjectPolicies });
}

export const publicKeys = (flag: string, sources: readonly string[]) =>
  Promise.all(sources.map(async (source) => attest.publicKeyFrom(await attest.readKey(flag, source))));

/** What a receipt must say, whoever signed it and under whichever policy. */
export async function givenClaims(options: Options<"ladder">, machine: Machine): Promise<attest.ForEachTier> {
  const { anyCommit, sameTree, subject, maxAge } = options;
  const { repository, cwd } = machine;
  const head = repository.idOf("--head", options.head);
  if (anyCommit && head) throw new UsageError("--any-commit contradicts --head", "Give one of them.");
  const checkedOut = head || anyCommit ? undefined : once(() => checkedOutCommit(machine));
  const base = repository.idOf("--base", options.base);
  return {
    head,
    checkedOut,
    sameTree: sameTree ? treeOfHead(head ?? checkedOut?.(), machine) : undefined,
    base,
    mergeBase: base === undefined ? undefined : (commit) => repository.mergeBase(commit, base),
    rulesFrom: repository.idOf("--rules-from", options.rulesFrom),
    subject: subject && (await Promise.all(subject.map((path) => readSubject(path, cwd)))),
    allowOverride: options.allowOverride,
    maxAge: maxAge && { ...maxAge, now: Date.now() },
  };
}

function treeOfHead(head: string | undefined, { repository }: Machine): string {
  if (!head) throw new UsageError("--same-tree needs a commit to compare with", "Add --head <commit>.");
  const tree = repository.treeOf(head);
  if (tree) return tree;
  throw new UsageError(`--same-tree needs the tree of ${head}, which git does not have here`, "Check that commit out.");
}

/** Nothing is parsed before its hash has been checked, so the wrong file is a mismatch even if it is also broken. */
function givenInputs(
  { pack, policy, ...options }: Options<"verify">,
  verdict: Verdict,
  machine: Machine,
): attest.GivenInputs {
  const { diff, history } = options;
  const text = typeof policy === "string" ? { content: readWritten(policy, "the policy"), path: policy } : policy;
  const chosen = once(() => choosePolicies({ policies: text && [text] }, machine));
  const policies = async () => (text ? (await chosen()).valid : []);
  // The work tree is no evidence of what was judged, so only a patch gives the change.
  const project = () => machine.repository.at(rootOf({ ...options, ...machine }));
  const change = once(async () =>
    diff === undefined ? undefined : withSyntax(await changeInPatch(project(), diff), project()),
  );
  const baseline = once(async () => {
    const exclude = readWholeBaseline(verdict) ? undefined : options.exclude;
    const run = await readBaseline({ ...options, exclude }, await policies(), machine, true);
    return run && asHashedBy(verdict, run, {});
  });
  const judged = async (inputs: string[]) => {
    const run = await readRun(inputs, options, await policies(), machine, change);
    return asHashedBy(verdict, run, { runId: options.runId, title: options.title, change });
  };
  const context = once(async () => ({
    evaluatedAt: new Date(),
    baseline: await baseline(),
    change: await change(),
  }));
  return {
    context,
    policy: text && {
      sha256: sha256Hex(text.content),
      fit: async (facts) => (await chosen()).forRun(facts).policies[0] as Policy,
    },
    pack: pack && givenRun(pack, () => judged(pack)),
    history: history === undefined ? undefined : recordedRuns(history, machine),
    ownHistory: async (ids) => (machine.repository.whyUnusable() ? [] : recordedRuns(GIT_HISTORY, machine)(ids)),
    baseline: options.baseline && givenRun(options.baseline, async () => (await baseline()) as PackFacts),
  };
}

/** The run's facts, with the hash that the verdict's release gave to several packs. */
async function asHashedBy(verdict: Verdict, { facts, inputFiles }: Run, how: EarlierMerge): Promise<PackFacts> {
  if (!hashedSealedMerge(verdict) || facts.sha256 === null || inputFiles.length < 2) return facts;
  const { earlierHashOfMerge } = await import("@evidence/pack/internal");
  return { ...facts, sha256: await earlierHashOfMerge(inputFiles, how) };
}

const recordedRuns =
  (name: string, { repository }: Machine): NonNullable<attest.GivenInputs["history"]> =>
  async (ids) => {
    const { factsOfRun, runsWithIds } = await import("@evidence/history");
    const { storeNamed } = await import("../pipeline/baseline/history-store");
    return runsWithIds(storeNamed(name, repository), ids).map((run) => ({ ...run, facts: () => factsOfRun(run) }));
  };

function givenRun([path = "", ...others]: string[], read: () => Promise<PackFacts>): attest.GivenRun {
  const isOneFile = others.length === 0 && isFile(path);
  return {
    sha256: async () => (isOneFile && (await readsAsPack(path)) ? sha256OfFile(path) : undefined),
    facts: once(read),
  };
}
