// The peers, and a Node and a Python that they run on. All are kept outside the workspace.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const HOME = join(tmpdir(), "evidence-bench-peer");

/** The oldest Node that we support, and a recent one, which Allure and Stryker need. */
export function bothNodes(): [oldest: string, recent: string] {
  const nodeOf = (major: number) =>
    process.versions.node.startsWith(`${major}.`) ? process.execPath : fromCondaForge(`nodejs=${major}`, "node");
  return [nodeOf(20), nodeOf(24)];
}

export function installAllure(node: string): { node: string; script: string; version: string } {
  const folder = join(HOME, "node_modules/allure");
  if (!existsSync(folder)) {
    mkdirSync(HOME, { recursive: true });
    const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
    execFileSync("npm", ["install", "--silent", "--prefix", HOME, "allure@3"], { env, stdio: "inherit" });
  }
  const { bin, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { node, script: join(folder, typeof bin === "string" ? bin : bin.allure), version };
}

/** The path of a `program` that comes with conda-forge's package `name`. */
function fromCondaForge(name: string, program: string): string {
  const prefix = join(HOME, name.replace("=", "-"));
  const path = join(prefix, "bin", program);
  if (!existsSync(path))
    spawnSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", name], { stdio: "inherit" });
  if (existsSync(path)) return path;
  throw new Error(`${name} comes from conda-forge. Install micromamba, which can fetch it.`);
}

export const installDiffCover = (): string => fromCondaForge("diff-cover", "diff-cover");

export function installJunitparser(): { python: string; version: string } {
  const python = fromCondaForge("junitparser", "python");
  const script = "from importlib.metadata import version; print(version('junitparser'))";
  return { python, version: execFileSync(python, ["-c", script], { encoding: "utf8" }).trim() };
}
