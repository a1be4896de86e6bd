import type { CheckKind } from "../check";
import { lintGlobs } from "../lint";

/** Passes if the change clashes with none of those that --with names. */
export const crossChange: CheckKind = {
  name: "cross_change",
  keys: { "cross_change.tests": lintGlobs, "cross_change.guarded": lintGlobs },
  load: ({ cross_change: { tests = [], guarded = [] } = {} }) => ({
    async run(_, context) {
      const { compareChanges } = await import("./cross-change/compare");
      return compareChanges({ tests: [tests].flat(), guarded: [guarded].flat() }, context);
    },
  }),
};
