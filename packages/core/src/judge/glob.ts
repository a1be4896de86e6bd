/**
 * `*` is any text and `?` any one character. All else is literal, because test names are full of brackets, braces and
 * slashes that a path glob would take for syntax.
 */
export function matchesGlob(text: string, glob: string): boolean {
  let [inText, inGlob, starAt, resumeAt] = [0, 0, -1, 0];
  while (inText < text.length) {
    if (glob[inGlob] === "*") [starAt, resumeAt] = [inGlob++, inText];
    else if (glob[inGlob] === "?")
      [inText, inGlob] = [inText + ((text.codePointAt(inText) ?? 0) > 0xffff ? 2 : 1), inGlob + 1];
    else if (glob[inGlob] === text[inText]) [inText, inGlob] = [inText + 1, inGlob + 1];
    else if (starAt < 0) return false;
    else [inText, inGlob] = [++resumeAt, starAt + 1];
  }
  return /^\**$/.test(glob.slice(inGlob));
}
