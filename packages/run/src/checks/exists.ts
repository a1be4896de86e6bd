import { quotedList } from "@evidence/core/internal";
import type { CheckKind } from "../check";
import { lintGlobs } from "../lint";
import { listFiles, notSearched } from "../search/files";
import { ProjectFiles } from "../search/project-files";

/** Passes if a file matches. */
export const exists: CheckKind = {
  name: "exists",
  keys: { exists: lintGlobs },
  load: ({ exists: glob = "" }) => ({
    async run(_, context) {
      const search = listFiles(new ProjectFiles(context).match([glob]));
      if (search.files > search.unreadable.length) return { outcome: "pass", search };
      return notSearched(search) ?? { outcome: "fail", reason: `no file matches ${quotedList([glob])}`, search };
    },
  }),
};
