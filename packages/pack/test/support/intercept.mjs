// Puts a hook before every file operation of this process. With `--import`, KILL_AT=<operation>:<n> kills it at one.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const SYNC = ["open", "read", "write", "writeFile", "readFile", "close", "readdir", "lstat", "stat", "fstat", "mkdir"];
const REMOVALS = ["unlink", "rmdir"];
let hook;

function wrap(owner, method, name, isAsync) {
  const real = owner[method];
  function hooked(...args) {
    hook?.(name, args);
    return real.apply(this, args);
  }
  async function hookedAsync(...args) {
    return hooked.apply(this, args);
  }
  owner[method] = isAsync ? hookedAsync : hooked;
}

const handle = await fs.promises.open(import.meta.filename);
await handle.close();
for (const name of [...SYNC, ...REMOVALS]) wrap(fs, `${name}Sync`, name, false);
for (const name of ["open", "readFile", "mkdir", "rename", "rm"]) wrap(fs.promises, name, name, true);
for (const name of ["read", "writeFile", "sync"]) wrap(Object.getPrototypeOf(handle), name, name, true);
syncBuiltinESMExports();

/** Runs `work` with `before(operation, args)` called ahead of each file operation. The hook's own are not counted. */
export async function intercepting(before, work) {
  const guarded = (...call) => {
    hook = undefined;
    try {
      before(...call);
    } finally {
      hook = guarded;
    }
  };
  hook = guarded;
  try {
    return await work();
  } finally {
    hook = undefined;
  }
}

if (process.env.KILL_AT) {
  const [operation, count] = process.env.KILL_AT.split(":");
  let seen = 0;
  hook = (name) => name === operation && ++seen === Number(count) && process.kill(process.pid, "SIGKILL");
}
