// Builds the package in the current directory before it is packed, or installed from git, unless it is built already.
// It runs before any dependency is there, so it is plain JavaScript.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const root = join(import.meta.dirname, "..");
const manifestOf = (/** @type {string} */ folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const { name, bin = {}, exports = {} } = manifestOf(".");
const workspace = manifestOf(root);

// pnpm runs `prepare` whenever it installs the workspace, which is the first step of every build.
const isWorkspaceInstall = env.npm_lifecycle_event === "prepare" && !/npm-cli\.js$/.test(env.npm_execpath ?? "");
if (!isWorkspaceInstall) {
  unlinkFromClone();
  if (!isBuilt()) process.exitCode = build();
  if (!process.exitCode) noteOrigin();
}

function isBuilt() {
  const types = Object.values(exports).flatMap((entry) => entry.types ?? []);
  return [...Object.values(bin), ...types].every(existsSync);
}

function build() {
  const script = name === workspace.name ? "build --filter=@evidence/cli" : `build --filter=${name}`;
  // These settings are for the install that called us, and would send the build's own installs astray.
  const inherited = Object.entries(env).filter(([key]) => !/^npm_config_(global|location|dry_run|json)$/i.test(key));
  const { status } = spawnSync(`npx -y ${workspace.packageManager} run ${script}`, {
    cwd: root,
    env: Object.fromEntries(inherited),
    shell: true,
    // Standard output is the packer's, which may be printing JSON.
    stdio: ["ignore", process.stderr, process.stderr],
  });
  return status ?? 1;
}

/** For `evidence init --ci`. npm lists the git URLs that it is preparing, and ours is the last. Its login is left out. */
function noteOrigin() {
  const url = env._PACOTE_NO_PREPARE_?.split("\n").at(-1);
  if (url && name === workspace.name)
    writeFileSync("packages/cli/dist/installed-from.txt", url.replace(/\/\/[^/]*@/, "//"));
}

/** `npm install -g <git URL>` links its target to a temporary clone, unpacks through that link, and deletes the clone. */
function unlinkFromClone() {
  const prefix = env.npm_config_global_prefix;
  if (!prefix || !env._PACOTE_NO_PREPARE_) return;
  const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(target) || !lstatSync(target).isSymbolicLink() || realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}
