// The changed source, for the page. A pack holds none, so it is read from the work tree, if that is what was judged.
import { lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { changeFor, findingsIn, getOrAdd, HIDDEN, type Mask, maskStrings, mebibytes } from "@evidence/core/internal";
import { isInside, mayHoldSecret, onDisk, textAt, withoutSensitive } from "@evidence/host";
import type { ChangedSource } from "@evidence/report";
import { digestOf } from "../inputs/syntax";
import type { Plan } from "../plan";
import type { Resolved } from "../resolve";
import type { Run } from "../seal";
import { hiddenWords } from "./quoted-values";
import { otherCommitOf, shownTexts, withLines } from "./shown-change";

const MAX_SOURCE_BYTES = 2 ** 20;

type NotShown = { whyNot: string; isStale?: true };
type ShownFile = { lines: string[]; hidden: Set<number>; wordsByLine: Map<number, string[]> };

export interface PageSource extends ChangedSource {
  /** Of the values that are hidden in the lines which a finding or a mutant points at. */
  hiddenWords: ReadonlySet<string>;
}

/** Undefined if the run has no change. */
export async function sourceOf(plan: Plan, resolved: Resolved, run: Run): Promise<PageSource | undefined> {
  const judged = changeFor(run.facts, run);
  const change = judged ?? (await withLines(await shownTexts(plan, resolved), resolved));
  if (!change) return undefined;
  // A pack's coverage and findings are of the text that it recorded, even if it is judged with another change.
  const own = changeFor(run.facts, {});
  const digests = new Map([change, own].flatMap((one) => one?.digests ?? []).map(({ path, sha256 }) => [path, sha256]));
  const otherCommit = change === own ? undefined : otherCommitOf(run.facts, change, plan);
  const findings = findingsIn(run.facts);

  function readFile(path: string): ShownFile | NotShown {
    if (!change?.digests) return { whyNot: "the pack, of an earlier release, does not record which text was judged" };
    const text = judgedText(resolved.project.cwd, path, digests.get(path));
    if (typeof text !== "string") return text;
    const inFile = findings.filter((finding) => finding.path === path);
    // The mask comes first, as it would not know a secret of which a part is hidden.
    const lines = withoutSensitive(maskedLines(text, plan.mask), path, inFile);
    const wordsByLine = new Map<number, string[]>();
    for (const [at, line] of text.split("\n", lines.length).entries())
      if (line !== lines[at]) wordsByLine.set(at + 1, hiddenWords(line, lines[at] ?? ""));
    return { lines, hidden: new Set(wordsByLine.keys()), wordsByLine };
  }
  const files = new Map<string, ShownFile | NotShown>();
  const read = (path: string) => getOrAdd(files, path, () => readFile(path));

  const { mutation } = run.facts;
  const quoting = [...findings, ...(mutation?.state === "read" ? mutation.value.mutants : [])];
  const words = quoting.flatMap(({ path, line, end_line = line }) => {
    const file = digests.has(path) ? read(path) : undefined;
    if (!file || "whyNot" in file) return [];
    return [...file.wordsByLine].flatMap(([at, words]) => (at >= line && at <= end_line ? words : []));
  });
  return {
    change: maskStrings(change, plan.mask),
    otherCommit: otherCommit && plan.mask(otherCommit),
    read,
    hiddenWords: new Set(words),
  };
}

/** A pack may name any path. It gets only a file whose hash it knows, and so whose text its maker had. */
function judgedText(root: string, path: string, digest: string | undefined): string | NotShown {
  if (mayHoldSecret(path)) return { whyNot: "its name says that it may hold a secret" };
  try {
    const place = onDisk(join(root, path));
    const stats = lstatSync(place);
    if (stats.isSymbolicLink() || !isInside(realpathSync.native(place), realpathSync.native(root)))
      return { whyNot: "it is a link, or lies outside the project" };
    if (stats.size > MAX_SOURCE_BYTES) return { whyNot: `it is over ${mebibytes(MAX_SOURCE_BYTES)}` };
    const text = textAt(root, path);
    if (text !== undefined && digestOf(text) === digest) return text;
    return { whyNot: "the work tree has another text than the one that was judged", isStale: true };
  } catch {
    return { whyNot: "it is not in the work tree, or cannot be read", isStale: true };
  }
}

/** A secret of several lines is masked as one, which would move every line after it. Then each of its lines is hidden. */
function maskedLines(text: string, mask: Mask): string[] {
  const [lines = [], masked = []] = [text, mask(text)].map((whole) => whole.replace(/\n$/, "").split("\n"));
  if (masked.length === lines.length) return masked;
  const each = lines.map((line) => mask(line));
  const first = each.findIndex((line, at) => line !== masked[at]);
  const last = each.findLastIndex((line, at) => line !== masked[at + masked.length - each.length]);
  return each.map((line, at) => (at >= first && at <= last ? HIDDEN : line));
}
