// Puts a hook before every file operation of this process. With `--import`, KILL_AT=<operation>:<n> kills it at one.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const SYNC = ["open", "read", "write", "writeFile", "readFile", "close", "readdir", "lstat", "stat", "fstat", "mkdir"];
const ASYNC = ["open", "readFile", "mkdir", "rename", "rm", "unlink", "rmdir"];

const handle = await fs.promises.open(import.meta.filename);
await handle.close();
const OPERATIONS = [
  ...SYNC.map((name) => ({ name, owner: fs, method: `${name}Sync` })),
  ...ASYNC.map((name) => ({ name, owner: fs.promises, method: name })),
  ...["read", "writeFile", "sync"].map((name) => ({ name, owner: Object.getPrototypeOf(handle), method: name })),
].map((operation) => ({ ...operation, real: operation.owner[operation.method] }));

/** Calls `hook(operation, args)` ahead of each file operation. Returns the function that ends this. */
function install(hook) {
  for (const { name, owner, method, real } of OPERATIONS) {
    function hooked(...args) {
      hook(name, args);
      return real.apply(this, args);
    }
    async function hookedAsync(...args) {
      return hooked.apply(this, args);
    }
    owner[method] = owner === fs ? hooked : hookedAsync;
  }
  syncBuiltinESMExports();
  return () => {
    for (const { owner, method, real } of OPERATIONS) owner[method] = real;
    syncBuiltinESMExports();
  };
}

/** Runs `work` with `before(operation, args)` called ahead of each file operation. The hook's own are not counted. */
export async function intercepting(before, work) {
  let isInHook = false;
  const uninstall = install((...call) => {
    if (isInHook) return;
    isInHook = true;
    try {
      before(...call);
    } finally {
      isInHook = false;
    }
  });
  try {
    return await work();
  } finally {
    uninstall();
  }
}

if (process.env.KILL_AT) {
  const [operation, count] = process.env.KILL_AT.split(":");
  let seen = 0;
  install((name) => name === operation && ++seen === Number(count) && process.kill(process.pid, "SIGKILL"));
}
