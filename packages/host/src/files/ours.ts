// How the files that evidence writes are known, wherever they lie.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

/** Where `evidence run` writes, unless it is told otherwise. */
export const DEFAULT_OUT = ".evidence";

/** The sealed run there. */
export const PACK_NAME = "run.evidence";

export const POLICY_FILE = "evidence.policy.yaml";
export const CHECKS_FILE = "evidence.checks.yaml";

/** Ends the name of a result that a later run has set aside. */
export const SUPERSEDED = ".superseded";

const RESULT_KINDS = ["verdict.json", "trace.jsonl", "receipt.json"];

export const resultFiles = (directory: string, policyIds: readonly string[]): string[] =>
  policyIds.flatMap((id) => RESULT_KINDS.map((kind) => join(directory, `${id}.${kind}`)));

/** A verdict, a trace, a receipt, or something that a later run has set aside. */
export const isResultFile = (path: string): boolean =>
  path.endsWith(SUPERSEDED) || RESULT_KINDS.some((kind) => path.endsWith(`.${kind}`));

export const isOutputFolder = (path: string): boolean => basename(path) === DEFAULT_OUT;

export const hasPackName = (path: string): boolean => /\.evidence[/\\]*$/.test(path);

/** For a folder that a search comes across. Other tools have a run.yaml too. */
export function isPackFolder(folder: string): boolean {
  const manifest = join(folder, "run.yaml");
  return existsSync(manifest) && (hasPackName(folder) || /^["']?evidence["']?:/m.test(readFileSync(manifest, "utf8")));
}

// `--report` writes these under any name, so they are told by their content.

export const isOurJson = (document: object): boolean => "verdict" in document && "gates" in document;

export const isOurJunit = (head: string): boolean =>
  /^(<\?xml[^>]*>\s*)?<testsuites\s[^>]*?\bname="evidence"/.test(head) &&
  /<property\s+name="evidence\.policy"/.test(head);

export const isOurPage = (path: string, head: string): boolean =>
  (/\.html?$/i.test(path) && head.includes('\n<meta name="generator" content="evidence">\n')) ||
  (/\.md$/i.test(path) && /^## \S+ (PASS|REVIEW|FAIL|ERRORED) `[^`\n]+`: \d+ of \d+ gate/.test(head)) ||
  /^<svg [^>]*aria-label="evidence: /.test(head);
