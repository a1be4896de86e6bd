import fc from "fast-check";

fc.configureGlobal({ seed: 17 });

// It is for the worker, which has read it by now. It would slow the short programs that a test starts.
Reflect.deleteProperty(process.env, "GLIBC_TUNABLES");
