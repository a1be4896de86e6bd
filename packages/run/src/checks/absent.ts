import { plural, quotedList } from "@evidence/core/internal";
import type { CheckKind } from "../check";
import { lintGlobs } from "../lint";
import { notCovered, notSearched } from "../search/files";
import { lintPattern, searchClaim } from "../search/pattern";

/** Passes if every glob matches a file, all the files could be searched, and the pattern is in none. */
export const absent: CheckKind = {
  name: "absent",
  keys: { "absent.files": lintGlobs, "absent.pattern": lintPattern },
  load: (written) => ({
    async run({ timeout }, context) {
      const { globs, pattern, hasMatch, project, search, base } = await searchClaim(written.absent, timeout, context);
      if (search.match_count > 0) {
        const lines = plural(search.match_count, written.absent?.lines ? "added line" : "line");
        return { outcome: "fail", reason: `\`${pattern}\` is on ${lines} of ${quotedList(globs)}`, search, base };
      }
      return { outcome: "pass", search, base, ...(notSearched(search) ?? notCovered(globs, hasMatch, project)) };
    },
  }),
};
