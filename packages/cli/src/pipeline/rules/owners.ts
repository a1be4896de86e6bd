// The rules of the project's CODEOWNERS file. As on the forge, the base's count, so a change cannot hand itself over.
import { join } from "node:path";
import { decodeLossy, type Owners } from "@evidence/core/internal";
import {
  type Base,
  ciOf,
  codeOwnersPaths,
  contentOf,
  isFile,
  parseCodeOwners,
  pathFrom,
  type Repository,
} from "@evidence/host";

/** @param mayBeDeleted looks at the base even if the work tree has none. */
export function readOwners(project: Repository, base: () => Base, mayBeDeleted: boolean): Owners | undefined {
  const own = ownersInWorkTree(project);
  if (!own && !mayBeDeleted) return undefined;
  const { commit } = base();
  return (commit === null ? undefined : ownersAt(commit, project)) ?? own;
}

export const ownersInWorkTree = (project: Repository): Owners | undefined =>
  firstOwners(project, (path) => {
    const file = join(project.atTop().cwd, path);
    return isFile(file) ? contentOf(file) : undefined;
  });

const ownersAt = (commit: string, project: Repository) =>
  firstOwners(project, (path) => {
    const result = project.run(["cat-file", "blob", `${commit}:${path}`]);
    return result.ok ? result.stdout : undefined;
  });

/** @param read takes a path from the top. */
function firstOwners(project: Repository, read: (path: string) => Uint8Array | undefined): Owners | undefined {
  const isGitLab = ciOf(project.env)?.provider === "gitlab";
  for (const path of codeOwnersPaths(isGitLab)) {
    const bytes = read(path);
    if (!bytes) continue;
    const folder = pathFrom(project.atTop().cwd, project.cwd);
    return { prefix: folder && `${folder}/`, rules: parseCodeOwners(decodeLossy(bytes), isGitLab) };
  }
  return undefined;
}
