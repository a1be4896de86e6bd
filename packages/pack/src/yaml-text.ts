import { isRecord, once } from "@evidence/core/internal";
import { CORE_SCHEMA, type DumpOptions, dump, Type } from "js-yaml";

/** A number whose spelling would be lost in reading it, such as `007`, `1.10` or a 20-digit id. */
export class Numeral {
  constructor(readonly text: string) {}

  // js-yaml calls `toString` on a key only if it does not look like a plain object.
  readonly [Symbol.toStringTag] = "Numeral";
  toString(): string {
    return this.text;
  }
}

/** Made on first use, so that importing this package does not load js-yaml. */
const dumpOptions = once((): DumpOptions => {
  // YAML 1.1 reads many plain texts as numbers, times or merge keys (`1_000`, `1:30`, `<<`). None starts with a letter.
  // js-yaml quotes any text that a type of its schema claims, and the words `yes`, `no`, `on` and `off`.
  const notAWord = new Type("!not-a-word", { kind: "scalar", resolve: (text) => !/^\p{L}/u.test(text) });
  const numeral = new Type("!numeral", {
    kind: "scalar",
    resolve: () => false,
    instanceOf: Numeral,
    represent: String,
  });
  const schema = CORE_SCHEMA.extend({ implicit: [notAWord, numeral] });
  return { schema, noRefs: true, lineWidth: -1, quotingType: '"' };
});

/** Starts with a letter, and has nothing that YAML gives a meaning. */
const PLAIN = /^[A-Za-z](?:[ !$-9;-~]*[!$-9;-~])?$/;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
/** Starts with a digit, so it is quoted, and has nothing to escape. */
const QUOTED = /^\d[\w.:+-]*$/;
/** js-yaml writes a longer key in another form. */
const LONGEST_KEY = 1024;

const isPlain = (text: string) => PLAIN.test(text) && (text.length > "false".length || !KEYWORD.test(text));

/** What js-yaml would write for the commonest values, in a fraction of its time. Undefined for any other. */
function simpleText(value: unknown): string | undefined {
  if (typeof value === "string" && isPlain(value)) return value;
  if (typeof value === "string" && QUOTED.test(value)) return `"${value}"`;
  if (Number.isSafeInteger(value) && !Object.is(value, -0)) return String(value);
  return Array.isArray(value) && value.length === 0 ? "[]" : undefined;
}

/** A document with no aliases, which YAML 1.1 and 1.2 read alike. */
export function yamlText(value: unknown): string {
  if (!isRecord(value) || value instanceof Numeral) return dump(value, dumpOptions());
  let text = "";
  for (const key of Object.keys(value)) {
    const item = value[key];
    if (item === undefined) continue;
    const simple = key.length <= LONGEST_KEY && isPlain(key) ? simpleText(item) : undefined;
    text += simple === undefined ? dump({ [key]: item }, dumpOptions()) : `${key}: ${simple}\n`;
  }
  return text || "{}\n";
}

/** The same on one line, which can stand wherever a value can. */
export const yamlInline = (value: unknown): string => dump(value, { ...dumpOptions(), flowLevel: 0 }).trimEnd();
