// Reads each pair of changes from git, and finds where they clash.
import { existsSync, readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { canonicalHash, includedBy, plural, tryJson, UsageError, valueAt } from "@evidence/core/internal";
import { changeSince, matchFiles, type Repository, selector } from "@evidence/host";
import type { CheckContext, OtherChange, Outcome } from "../../check";
import { type ChangedText, textsBetween, textsOfChange } from "../changed-texts";
import { clashesBetween } from "./clashes";
import type { Packages } from "./definitions";
import { type Footprint, footprintOf } from "./footprint";
import { familyOf } from "./source";

const USUAL_TESTS = ["**/{test,tests,__tests__}/**", "**/*.{test,spec}.*", "**/test_*.py", "**/*_test.{py,go}"];

export interface Globs {
  tests: string[];
  guarded: string[];
}

export async function compareChanges(globs: Globs, context: CheckContext): Promise<Outcome> {
  const { others, repository } = context;
  if (others.length === 0) throw new UsageError("there is no other change to compare with: name one with --with");
  const base = context.base();
  const layout = {
    isTest: selector(globs.tests.length > 0 ? globs.tests : USUAL_TESTS),
    isGuarded: selector(globs.guarded),
    packages: packagesOf(repository),
  };
  const whole = textsOfChange(await context.change(), repository);
  const offenders = [];
  const unchecked: string[] = [];
  for (const other of others) {
    const pair = await pairOf(other, base, whole, context);
    const whyNot = typeof pair === "string" ? pair : whyIncomplete(pair, other);
    if (whyNot) unchecked.push(whyNot);
    if (typeof pair === "string") continue;
    offenders.push(...clashesBetween(pair.ours, pair.theirs, layout));
  }

  for (const glob of includedBy([...globs.guarded, ...globs.tests]))
    if (matchFiles([glob], context).length === 0) context.say(`warning: no file matches \`${glob}\``);
  const scope: Outcome["scope"] = {
    of: "checks",
    examined: others.length,
    kept: others.length - unchecked.length,
    unchecked: unchecked.map((reason) => ({ count: 1, reason })),
    digest: canonicalHash(others.map(({ commit }) => commit)),
  };
  const record = { base, scope, with: others.map(({ commit }) => commit) };
  const found = `it found ${plural(offenders.length, "clash", "clashes")}`;
  if (offenders.length > 0) return { outcome: "fail", reason: found, offenders, ...record };
  if (unchecked.length > 0) return { outcome: "inconclusive", reason: unchecked[0], ...record };
  return { outcome: "pass", ...record };
}

const labelOf = ({ name, commit }: OtherChange) =>
  commit.startsWith(name) ? `commit ${commit.slice(0, 7)}` : `${name} at ${commit.slice(0, 7)}`;

interface Pair {
  ours: Footprint;
  theirs: Footprint;
}

/** The other change starts where it left HEAD. A string says why there is no pair. */
async function pairOf(other: OtherChange, base: string, whole: ChangedText[], { repository, isOurs }: CheckContext) {
  const { commit } = other;
  const forkFrom = (tip: string) => repository.mergeBase(tip, commit);
  const fork = forkFrom("HEAD");
  // In a merge queue, this change is built on the other.
  const isBelow = fork === commit;
  const start = isBelow ? forkFrom(base) : fork;
  if (!start) return `${labelOf(other)} has no commit in common with this change, in this clone`;
  const rest = isBelow ? await changeSince(repository, commit, isOurs) : undefined;
  return {
    ours: await footprintOf("this change", rest ? textsOfChange(rest, repository) : whole),
    theirs: await footprintOf(labelOf(other), textsBetween(start, commit, repository)),
  };
}

function whyIncomplete(
  { ours: { files: ours }, theirs: { files: theirs } }: Pair,
  other: OtherChange,
): string | undefined {
  if (theirs.length === 0) return `${labelOf(other)} changes no file here, or is part of the base`;
  if (ours.length === 0) return `this change touches no file of its own, beside ${labelOf(other)}`;
  const large = [...ours, ...theirs].find(({ unread, path }) => unread === "too large" && familyOf(path));
  return large && `${large.path} is too large to read`;
}

function packagesOf(repository: Repository): Packages {
  const manifests = repository.list(["ls-files", "-z", "--", ":(glob)**/package.json"]);
  return new Map(
    manifests
      .filter((path) => existsSync(resolve(repository.cwd, path)))
      .flatMap((path) => {
        const name = valueAt(tryJson(readFileSync(resolve(repository.cwd, path), "utf8").trim()), "name");
        return typeof name === "string" ? [[name, posix.dirname(path)]] : [];
      }),
  );
}
