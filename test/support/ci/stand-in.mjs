// Stands in for GitHub's own actions under `act`. Artifacts and caches are folders below STAND_IN_STORE.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";

const { env } = process;
const input = (name) => env[`INPUT_${name.toUpperCase()}`] ?? "";
const git = (...args) => execFileSync("git", args, { cwd: env.GITHUB_WORKSPACE });
const copy = (from, to) => cpSync(from, to, { recursive: true });

function store(...names) {
  const folder = join(env.STAND_IN_STORE, ...names);
  mkdirSync(folder, { recursive: true });
  return folder;
}

const ACTIONS = {
  // One commit deep, and it leaves no login behind.
  checkout() {
    const login = `http.extraheader=Authorization: Basic ${btoa(`x-access-token:${input("token")}`)}`;
    git("init", "--quiet");
    git("remote", "add", "origin", `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}`);
    git("-c", login, "fetch", "--quiet", "--depth=1", "origin", env.GITHUB_SHA);
    git("checkout", "--quiet", "FETCH_HEAD");
  },
  "setup-node": () => appendFileSync(env.GITHUB_PATH, `${env.STAND_IN_NODE}\n`),
  "upload-artifact"() {
    const [path] = input("path").split("\n");
    const artifact = join(store("runs", env.GITHUB_RUN_ID), input("name"));
    if (!existsSync(path)) return;
    if (existsSync(artifact) && input("overwrite") !== "true") throw new Error("That artifact is there already.");
    rmSync(artifact, { recursive: true, force: true });
    copy(path, statSync(path).isFile() ? join(artifact, basename(path)) : artifact);
  },
  "download-artifact"() {
    const run = store("runs", (input("github-token") && input("run-id")) || env.GITHUB_RUN_ID);
    const names = readdirSync(run).filter((name) => name.startsWith(input("pattern").replace("*", "")));
    const isFlat = input("merge-multiple") === "true" || names.length === 1;
    for (const name of names) copy(join(run, name), join(input("path"), isFlat ? "" : name));
  },
  "cache/save": () => copy(input("path"), store("caches", input("key"))),
  "cache/restore"() {
    const key = readdirSync(store("caches")).findLast((name) => name.startsWith(input("restore-keys")));
    if (key) copy(store("caches", key), input("path"));
  },
};

export const standIn = (name) => ACTIONS[name]();
