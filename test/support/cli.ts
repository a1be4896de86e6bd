import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { inProcess } from "./in-process";

export const ROOT = join(import.meta.dirname, "../..");
export const BIN = join(ROOT, "packages/cli/dist/bin.cjs");

/** The environment of a machine that is not a CI runner, so that results do not depend on where the tests run. */
export const PLAIN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(CI$|CI_|CLAUDE_|GITHUB_|GITLAB_|EVIDENCE_|FORCE_COLOR|VITEST|NODE_EXTRA_CA_CERTS)/.test(name),
  ),
);

/** For a program that reaches a registry. Loading certificates doubles the time that Node takes to start. */
export const ONLINE_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name === "NODE_EXTRA_CA_CERTS"),
);

/** Writes `{path: text or bytes}` under `dir`. A path that ends in `/` is an empty directory. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    const isDirectory = path.endsWith("/");
    mkdirSync(isDirectory ? join(dir, path) : dirname(join(dir, path)), { recursive: true });
    if (!isDirectory) writeFileSync(join(dir, path), content);
  }
  return dir;
}

/** A directory that holds `files` and is removed when the test ends. */
export function scratch(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "evidence-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return writeFiles(dir, files);
}

/** Runs a program to its end. Resolves to `{code, stdout, stderr}` whatever the exit code. */
export function spawned(program, args, { cwd, env, input } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...PLAIN_ENV, ...env }, maxBuffer: 2 ** 30 };
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.end(input);
  });
}

/** Runs the CLI's source in this process. Resolves to `{code, stdout, stderr}`. */
export async function evidence(args, { cwd, env, input } = {}) {
  if (env?.NODE_OPTIONS) throw new Error("NODE_OPTIONS has no effect in this process: use builtEvidence");
  const { main } = await import("../../packages/cli/src/main");
  return inProcess(main, [BIN, ...args], { cwd, env: { ...PLAIN_ENV, ...env }, input });
}

/** Runs the built CLI in a process of its own, for what needs one: signals, pipes, memory limits, two runs at once. */
export const builtEvidence = (args, options) => spawned(process.execPath, [BIN, ...args], options);
