// A CODEOWNERS file, as GitHub and GitLab read it.
import { isUserFixable, type OwnerRule, refuseSlowGlob } from "@evidence/core/internal";

/** From the top of the repository, in the order in which each forge looks. */
export const codeOwnersPaths = (isGitLab: boolean): string[] =>
  (isGitLab ? ["", "docs/", ".gitlab/", ".github/"] : [".github/", "", "docs/", ".gitlab/"]).map(
    (folder) => `${folder}CODEOWNERS`,
  );

const SECTION = /^\^?\[([^\]]+)\](?:\[\d*\])?(?:\s+(.*))?$/;
const ENTRY = /^(!?)((?:\\.|[^\s\\])+)(.*)$/;

const ownersIn = (text = "") => text.replace(/(^|\s)#.*/, "").match(/[^\s@]*@\S+/g) ?? [];

/** A line that neither forge can read is passed over, as they do. */
export function parseCodeOwners(text: string, isGitLab: boolean): OwnerRule[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  // Only GitLab has sections, and there a pattern with no leading slash matches at any depth.
  const anyDepth = isGitLab || lines.some((line) => SECTION.test(line));
  const [rules, exclusions]: [OwnerRule[], OwnerRule[]] = [[], []];
  let [section, defaults] = ["", [] as string[]];
  for (const line of lines.filter((one) => !one.startsWith("#"))) {
    const heading = SECTION.exec(line);
    if (heading) [section, defaults] = [heading[1]?.toLowerCase() ?? "", ownersIn(heading[2])];
    const [, excludes, pattern, rest] = (!heading && ENTRY.exec(line)) || [];
    if (pattern === undefined || (excludes && !anyDepth)) continue;
    const [globs, owners] = [globsOf(pattern, anyDepth), ownersIn(rest)];
    if (!globs.every(isQuick)) continue;
    if (excludes) exclusions.push({ globs, owners: [], section });
    else rules.push({ globs, owners: owners.length > 0 ? owners : defaults, section });
  }
  // No later line of its section takes an exclusion back.
  return [...rules, ...exclusions];
}

function globsOf(pattern: string, anyDepth: boolean): string[] {
  const isAnchored = pattern.startsWith("/") || (!anyDepth && /\/./.test(pattern));
  const path = pattern
    .replace(/\\(.)/g, "$1")
    .replace(/^\/+|\/+$/g, "")
    .replace(/[[\]{}()!+@|\\]/g, "\\$&");
  const glob = (isAnchored ? path : `**/${path}`) || "**";
  if (pattern.endsWith("/")) return [`${glob}/**`];
  // `docs/*` leaves out what is nested deeper.
  return path.endsWith("*") ? [glob] : [glob, `${glob}/**`];
}

function isQuick(glob: string): boolean {
  try {
    refuseSlowGlob(glob);
    return true;
  } catch (error) {
    if (isUserFixable(error)) return false;
    throw error;
  }
}
