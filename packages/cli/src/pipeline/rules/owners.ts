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
  const isGitLab = ciOf(project.env)?.provider === "gitlab";
  const [top, paths] = [project.top() ?? project.cwd, codeOwnersPaths(isGitLab)];
  const own = paths.map((path) => join(top, path)).find(isFile);
  if (own === undefined && !mayBeDeleted) return undefined;
  const { commit } = base();
  const bytes = (commit !== null && firstAt(commit, paths, project)) || (own !== undefined && contentOf(own));
  if (!bytes) return undefined;
  const folder = pathFrom(top, project.cwd);
  return { prefix: folder && `${folder}/`, rules: parseCodeOwners(decodeLossy(bytes), isGitLab) };
}

function firstAt(commit: string, paths: readonly string[], project: Repository): Uint8Array | undefined {
  for (const path of paths) {
    const result = project.run(["cat-file", "blob", `${commit}:${path}`]);
    if (result.ok) return result.stdout;
  }
  return undefined;
}
