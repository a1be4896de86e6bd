// What a receipt is held to inside a git work tree, where no flag says otherwise.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fieldsOf, UsageError } from "@evidence/core/internal";
import { defaultFile, isFile, POLICY_FILE, pathFrom, readWritten, upwardsFrom } from "@evidence/host";
import type { Machine } from "../pipeline/machine";

const isInWorkTree = ({ repository }: Machine) => repository.text(["rev-parse", "--is-inside-work-tree"]) === "true";

const hasGitFolder = (cwd: string) => upwardsFrom(cwd).some((folder) => existsSync(join(folder, ".git")));

export function checkedOutCommit(machine: Machine): string | undefined {
  if (isInWorkTree(machine)) return machine.repository.head() ?? undefined;
  const why = hasGitFolder(machine.cwd) && machine.repository.whyUnusable();
  if (!why) return undefined;
  throw new UsageError(
    `a receipt must be for HEAD, and git cannot tell which that is: ${why}`,
    "Name the commit with --head <full id>, or add --any-commit.",
  );
}

/** The default policy file if it has this id, else each tracked one that has. */
export async function projectPolicies(id: string, machine: Machine): Promise<string[]> {
  if (!isInWorkTree(machine)) return [];
  const { repository, cwd } = machine;
  const { readDocument } = await import("@evidence/policy/internal");
  function hasId(path: string): boolean {
    const { policy, gates } = fieldsOf(readDocument(readWritten(path, "the policy"), path, "policy.parse").value);
    return policy === id && gates !== undefined;
  }
  const usual = defaultFile(POLICY_FILE);
  if (usual !== undefined && hasId(usual)) return [usual];
  // The built-in policy has this id too, and no flag could name it.
  if (id === "default") return [];
  const top = repository.atTop();
  const names = top.text(["grep", "-lzF", "-e", id, "--", "*.yaml", "*.yml"])?.split("\0") ?? [];
  return names
    .map((name) => resolve(top.cwd, name))
    .filter((path) => isFile(path) && hasId(path))
    .map((path) => pathFrom(cwd, path));
}
