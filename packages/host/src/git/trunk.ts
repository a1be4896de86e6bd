// Which branch is the main one.
import type { Repository } from "./repository";

const ORIGIN = "refs/remotes/origin/";
const LOCAL = "refs/heads/";

export interface Trunk {
  name: string;
  /** In full: origin's, if the clone has that. */
  ref: string;
  /** origin does not name it, and it has none of the usual names. */
  isGuess: boolean;
}

const nameOf = (ref: string) => ref.slice((ref.startsWith(ORIGIN) ? ORIGIN : LOCAL).length);

/** The main branch. */
export function trunkOf(repository: Repository): Trunk | undefined {
  const listed = repository.text(["for-each-ref", "--format=%(refname) %(symref)", ORIGIN, LOCAL]);
  const targets = new Map(listed ? listed.split("\n").map((line) => line.split(" ") as [string, string]) : []);
  const usual = [ORIGIN, LOCAL].flatMap((place) => ["main", "master", "trunk"].map((name) => place + name));
  const known = [`${ORIGIN}HEAD`, ...usual].find((ref) => targets.has(ref));
  if (known) return { name: nameOf(targets.get(known) || known), ref: known, isGuess: false };
  const name = likeliestTrunk([...targets.keys()], repository);
  if (name === undefined) return undefined;
  return { name, ref: (targets.has(ORIGIN + name) ? ORIGIN : LOCAL) + name, isGuess: true };
}

/** By the first sign that only one branch has. */
function likeliestTrunk(refs: string[], repository: Repository): string | undefined {
  const names = [...new Set(refs.map(nameOf))];
  if (names.length < 2) return names[0];
  const pattern = "--grep-reflog=^(branch: Created from|commit \\(initial\\)|clone:)";
  const firstEntries =
    repository.text(["log", "-g", "--branches", "-E", pattern, "--format=%gd %gs"])?.split("\n") ?? [];
  const originOf = (name: string) => firstEntries.find((line) => line.startsWith(`${name}@{`)) ?? "";
  const wasBranchedOff = (name: string) =>
    / branch: /.test(originOf(name)) && !originOf(name).endsWith(`origin/${name}`);
  const configured = repository.text(["config", "init.defaultBranch"]);
  const current = repository.text(["branch", "--show-current"]);
  const upstream = repository.text(["config", `branch.${current}.merge`]);
  const signs: ((name: string) => boolean)[] = [
    (name) => name === configured,
    (name) => /^dev(el(op(ment)?)?)?$/.test(name),
    (name) => name !== current && LOCAL + name === upstream,
    (name) => / (commit|clone)/.test(originOf(name)),
    (name) => !wasBranchedOff(name) && refs.includes(ORIGIN + name),
    (name) => !wasBranchedOff(name),
    (name) => refs.includes(ORIGIN + name),
    (name) => name !== current,
  ];
  return signs.map((sign) => names.filter(sign)).find(({ length }) => length === 1)?.[0];
}
