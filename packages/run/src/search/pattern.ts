// The search for a pattern, for `contains` and `absent`.

import { clip, type Mask, messageOf } from "@evidence/core/internal";
import { type Duration, mayHoldSecret } from "@evidence/host";
import { RE2JS } from "re2js";
import type { CheckContext } from "../check";
import type { WrittenSearch } from "../generated/checks";
import { type Lint, lintEachText } from "../lint";
import { addedTextIn } from "./added-lines";
import { carriedOver } from "./carried-over";
import { type Finder, type Hit, searchFiles } from "./files";
import { ProjectFiles } from "./project-files";

export const lintPattern: Lint = lintEachText((text) => {
  try {
    compilePattern(text);
    return undefined;
  } catch (error) {
    const cause = messageOf(error).replace("error parsing regexp: ", "").replace("(?m)", "");
    return { code: "checks.pattern", message: `the pattern is not RE2: ${clip(cause, 200)}` };
  }
});

const NOT_QUOTED = "not quoted, as the file's name says that it may hold a secret";

/** Searches as `contains` or `absent` asks. `hasMatch` is whether the globs match a file, changed or not. */
export async function searchClaim(written: WrittenSearch | undefined, timeout: Duration, context: CheckContext) {
  const { files = [], pattern = "", lines } = written ?? {};
  const globs = [files].flat();
  const change = lines ? await context.change() : undefined;
  const project = new ProjectFiles(context);
  const targets = change ? addedTextIn(globs, change, project) : project.match(globs);
  const compiled = compilePattern(pattern);
  const isOld = change && lines === "new" ? carriedOver(compiled, globs, change, context.repository) : undefined;
  const finder: Finder = {
    needsEncoding: !/^\p{ASCII}*$/u.test(pattern),
    *find(text, file) {
      const all = isOld ? text.split("\n") : [];
      for (const hit of matchingLines(compiled, text, context.mask))
        if (!isOld?.(file, hit.line, all[hit.line - 1]))
          yield mayHoldSecret(file.path) ? { line: hit.line, text: NOT_QUOTED } : hit;
    },
  };
  const search = await searchFiles(targets, finder, timeout, context);
  return {
    globs,
    pattern,
    hasMatch: targets.length > 0 || project.hasMatch(globs),
    project,
    search,
    base: change?.base ?? undefined,
  };
}

const LONGEST_EXCERPT = 200;

/** Throws if `source` is not RE2. */
export const compilePattern = (source: string): RE2JS => RE2JS.compile(source, RE2JS.MULTILINE);

/** Each line of the text on which a match starts. */
export function* matchingLines(pattern: RE2JS, text: string, mask: Mask): Iterable<Hit> {
  if (!pattern.test(text)) return;
  const matcher = pattern.matcher(text);
  const endOfLine = (from: number) => (text.includes("\n", from) ? text.indexOf("\n", from) : text.length);
  for (let start = 0, line = 1; start < Math.max(1, text.length) && matcher.find(start); line++) {
    // `^\s*x` also takes the blank lines above the one that is meant.
    const at = matcher.start() + Math.max(0, (matcher.group() ?? "").search(/\S/));
    for (; endOfLine(start) < at; line++) start = endOfLine(start) + 1;
    // What follows the last line break is not a line.
    if (start === text.length && start > 0) return;
    const [whole, column] = [text.slice(start, endOfLine(start)), at - start];
    yield {
      line,
      // Few of many matches are shown, and masking takes time.
      get text() {
        return excerptOf(whole, column, mask);
      },
    };
    start = endOfLine(start) + 1;
  }
}

/** The line is masked first, as a secret that has been cut would not be known. */
function excerptOf(line: string, column: number, mask: Mask): string {
  const masked = mask(line);
  const from = masked === line && column > LONGEST_EXCERPT / 2 ? column : 0;
  return clip(masked.slice(from).trim(), LONGEST_EXCERPT);
}
