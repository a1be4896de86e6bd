import { inlineTestsOf } from "@evidence/source";
import { compareImports } from "./imports";

/**
 * A source file's new code around its old tests: as they were, and `adapted` with their new imports. Undefined if none
 * was rewritten. A module of tests that left the file is not put back, since its code may have left with it.
 */
export async function withOldInlineTests(path: string, before: string, after: string) {
  const [had, has] = [await inlineTestsOf(path, before), await inlineTestsOf(path, after)];
  let [text, adapted] = [after, after];
  // From the end, so that the other spans keep their places.
  for (const [name, { start, end }] of [...(has ?? [])].toReversed()) {
    const span = had?.get(name);
    const [was, is] = [span && before.slice(span.start, span.end), after.slice(start, end)];
    if (was === undefined || was === is) continue;
    const apart = await compareImports(path, was, is);
    if (apart?.isSame) continue;
    text = text.slice(0, start) + was + text.slice(end);
    adapted = adapted.slice(0, start) + (apart?.hasOtherImports ? apart.adapted : was) + adapted.slice(end);
  }
  return text === after ? undefined : { path, text, adapted: adapted === text ? undefined : { path, text: adapted } };
}
