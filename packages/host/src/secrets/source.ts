// What is hidden where source is shown, on top of the mask.
import { type Finding, HIDDEN } from "@evidence/core/internal";
import { findSecrets, type Span } from "./find";
import { without } from "./mask";
import { findPersonalData } from "./personal-data";
import { isSecretLiteral } from "./variables";

const SCANNER = /leaks|trufflehog|secret|ggshield|gitguardian|talisman|kingfisher|nosey.?parker/i;
/** Of tools that look for more than secrets. The numbers are Bandit's, Ruff's, gosec's and Sonar's. */
const SECRET_RULE =
  /secret|hard.?coded.*(credential|passw|key|token)|(api|access|private).?(key|token)|-pat$|\b([BS]10[567]|G101|S2068|S6418)$/i;

/** A name and its sign, up to the quote that opens the value. */
const BEFORE_VALUE = /^\s*(?:(?:[a-z]+ )*["']?[A-Za-z_.-]+["']?\s*[:=]\s*(?=["']))?/;

/** Not the middle of `a ? "password" : "text"`. */
const NAME = String.raw`(?<![\w.-]|\? ["'])(?<name>[\w.-]{1,100})["']?\]?`;
const SIGN = String.raw`[ \t]{0,40}(?::=|=>|[:=]|: ?[\w&]{1,20} ?=)[ \t]{0,40}`;
const assignment = (value: string) => new RegExp(NAME + SIGN + value, "dg");

/** Not what lies between two strings, as in `ask("Password: ", "")`. */
const QUOTED = assignment(String.raw`(?<quote>["'\x60])(?![\s,)])(?<value>(?:\\.|(?!\k<quote>).){1,4096})\k<quote>`);
const ELEMENT = /<(?<name>[\w.-]{1,100})>(?<value>[^<\n]{1,4096})<\/\k<name>>/dg;

/** In code, a value without quotes is an expression. In these files it is a literal. */
const UNQUOTED: [file: RegExp, form: RegExp][] = [
  [/\.(properties|ya?ml|ini|toml|conf|cfg|cnf)$/i, assignment(String.raw`(?<value>[^\s"'=>|&#[].*?)(?=[ \t]#|$)`)],
  [/\.(sh|bash|zsh|md|txt)$|(^|\/)(Dockerfile[^/]*|Makefile)$/i, /\b(?<name>[A-Z_\d]{1,100})=(?<value>[^\s"'`]+)/dg],
];

/** As in `${DB_PASSWORD}`, `$TOKEN`, `{{ vault.key }}`, `<your token>` and `!Ref Key`. */
const REFERENCE = /\$[{(]|\{\{|^\$[A-Za-z_]+$|^<.*>$|^![A-Za-z]+ /;

function assignedSecrets(line: string, forms: readonly RegExp[]): Span[] {
  return forms.flatMap((form) =>
    [...line.matchAll(form)].flatMap(({ groups: { name = "", value = "" } = {}, indices }) => {
      const [start = 0, end = 0] = indices?.groups?.value ?? [];
      return !REFERENCE.test(value) && isSecretLiteral(name, value.trim()) ? { start, end } : [];
    }),
  );
}

/**
 * The lines, without all that `scan` could find, the lines that a secret scanner points at, and the literals that are
 * given to a secret's name. `scan`'s own record would not do, as it lists only its first matches.
 */
export function withoutSensitive(lines: readonly string[], path: string, findings: readonly Finding[]): string[] {
  const flagged = findings.filter(({ tool, rule }) => SCANNER.test(tool) || SECRET_RULE.test(rule));
  const forms = [QUOTED, ELEMENT, ...UNQUOTED.flatMap(([file, form]) => (file.test(path) ? form : []))];
  const text = lines.join("\n");
  const found = [...findSecrets(text, path), ...findPersonalData(text)];
  let next = 0;
  return lines.map((whole, index) => {
    const [from, line] = [next, whole.replace(/\r$/, "")];
    next += whole.length + 1;
    if (flagged.some(({ line: first, end_line = first }) => first <= index + 1 && index < end_line))
      return `${BEFORE_VALUE.exec(line)?.[0]}${HIDDEN}`;
    const spans = found
      .filter(({ start, end }) => start < next && end > from)
      .map(({ start, end }) => ({ start: Math.max(start - from, 0), end: end - from }));
    return without([...spans, ...assignedSecrets(line, forms)], whole);
  });
}
