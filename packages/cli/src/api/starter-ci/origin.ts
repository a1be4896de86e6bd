// The repository and the commit that this command came from, for a workflow to name.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Env, Repository, textOf, upwardsFrom } from "@evidence/host";

export interface Origin {
  /** On GitHub, as `owner/name`. */
  repository: string;
  commit: string;
  isKnown: boolean;
}

/** As git, npm, pnpm and Yarn write an address with a commit. */
const ADDRESS = /github(?:\.com)?[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?(?:#|#commit=|\/tar\.gz\/)([0-9a-f]{40})/;

/** From the start of the package's entry to the line with its address. */
const LOCKED = {
  "package-lock.json": /"node_modules\/evidence": ?\{[^}]*/,
  "pnpm-lock.yaml": /^ +['"]?evidence@.*/m,
  "yarn.lock": /^"?evidence@.*(\r?\n +.*)*/m,
};

export function originOf(cwd: string, env: Env): Origin {
  const own = import.meta.dirname;
  const locked = upwardsFrom(cwd).flatMap((folder) =>
    Object.entries(LOCKED).map(([name, entry]) => entry.exec(textOf(join(folder, name)))?.[0]),
  );
  // scripts/prepare.js writes that file when npm installs from git.
  const addresses = [textOf(join(own, "installed-from.txt")), ...locked, ofClone(new Repository(own, env))];
  const [, repository, commit] = addresses.map((text = "") => ADDRESS.exec(text)).find(Boolean) ?? [];
  if (repository && commit) return { repository, commit, isKnown: true };
  return { repository: "OWNER/evidence", commit: "COMMIT", isKnown: false };
}

/** If the command runs from a clone of its own repository, at a commit that origin has. */
function ofClone(clone: Repository): string | undefined {
  const top = clone.top();
  if (top === undefined || !existsSync(join(top, "ci/rejudge/action.yml"))) return undefined;
  const isShared = clone.text(["for-each-ref", "--contains=HEAD", "refs/remotes/origin", "refs/tags"]);
  return isShared ? `${clone.text(["config", "remote.origin.url"])}#${clone.head()}` : undefined;
}
