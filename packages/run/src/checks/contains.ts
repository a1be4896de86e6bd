import { plural, quotedList } from "@evidence/core/internal";
import type { CheckKind } from "../check";
import { lintGlobs } from "../lint";
import { notSearched } from "../search/files";
import { lintPattern, searchClaim } from "../search/pattern";

/** Passes if the pattern is in any of the files. */
export const contains: CheckKind = {
  name: "contains",
  keys: { "contains.files": lintGlobs, "contains.pattern": lintPattern },
  load: (written) => ({
    async run({ timeout }, context) {
      const { globs, pattern, hasMatch, base, ...claim } = await searchClaim(written.contains, timeout, context);
      // The matches in a record are shown as offenders, and these are not.
      const search = { ...claim.search, matches: [] };
      if (search.match_count > 0) return { outcome: "pass", search, base };

      const place = `${written.contains?.lines ? "the added lines of " : ""}${quotedList(globs)}`;
      const missing = `\`${pattern}\` is not in ${place} (${plural(search.files, "file")} searched)`;
      const reason = hasMatch ? missing : `no file matches ${quotedList(globs)}`;
      return { outcome: "fail", reason, search, base, ...notSearched(search) };
    },
  }),
};
