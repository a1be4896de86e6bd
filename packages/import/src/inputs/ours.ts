import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { JsonObject } from "../syntax/json";

// What this tool writes may land among the reports, and must not change the next verdict on them.

export const OUR_OUTPUT = "an output of evidence";
export const A_PACK = "a pack";

export const isOurFolder = (path: string): boolean => basename(path) === ".evidence";

export const isOurFileName = (path: string): boolean =>
  /\.(verdict\.json|trace\.jsonl|receipt\.json|superseded)$/.test(path);

export const isOurJson = (document: JsonObject): boolean => "verdict" in document && "gates" in document;

export const isOurJunit = (head: string): boolean =>
  /^(<\?xml[^>]*>\s*)?<testsuites\s[^>]*?\bname="evidence"/.test(head) &&
  /<property\s+name="evidence\.policy"/.test(head);

export const isSealedPack = (path: string): boolean => path.endsWith(".evidence");

export function isLivePack(folder: string): boolean {
  const manifest = join(folder, "run.yaml");
  return (
    existsSync(manifest) &&
    (folder.endsWith(".evidence") || /^["']?evidence["']?:/m.test(readFileSync(manifest, "utf8")))
  );
}
