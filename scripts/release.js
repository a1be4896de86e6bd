// Makes a commit that holds the built command beside the sources of HEAD. It moves no branch, and pushes nothing.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const BUILT = ["packages/cli/dist", "packages/cli/schemas"];

const git = (/** @type {string[]} */ args, env = process.env) =>
  execFileSync("git", args, { env, encoding: "utf8" }).trim();

if (git(["status", "--porcelain"])) {
  console.error("The work tree has changes, so its build is not that of a commit. Commit or undo them.");
  process.exit(1);
}

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "evidence-"));
try {
  const env = { ...process.env, GIT_INDEX_FILE: join(scratch, "index") };
  git(["read-tree", "HEAD"], env);
  git(["add", "--force", "--", ...BUILT], env);
  const message = `Release ${version}, with the built command`;
  const commit = git(["commit-tree", git(["write-tree"], env), "-p", "HEAD", "-m", message]);
  console.log(`Made ${commit}. To publish it:\n  git tag v${version} ${commit}\n  git push origin v${version}`);
} finally {
  rmSync(scratch, { recursive: true });
}
