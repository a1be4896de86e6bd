import type { YAMLError } from "yaml";
import { type Fault, QUOTE_IT } from "./yaml-faults";

const HINTS: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_INDENT: "Line it up with its siblings, and close every bracket and brace above it.",
  MULTIPLE_DOCS: "Keep one document in a file.",
  RESOURCE_EXHAUSTION: "Flatten it.",
};

const faultOf = ({ code, pos: [start, end], message }: YAMLError): Fault => ({
  start,
  end,
  message: code === "MULTIPLE_DOCS" ? "the file holds several YAML documents" : message,
  hint: HINTS[code] ?? QUOTE_IT,
});

/** What pasting brings along. The parser stumbles over it somewhere else, and in other words. */
const PASTED = [
  { pattern: /^```.*/m, message: "this is a Markdown fence, not YAML", hint: "Remove the lines of backticks." },
  {
    pattern: /\u00a0(?<=(?:^ *|[:-]).)/m,
    message: "this is a no-break space, which YAML does not take for a space",
    hint: "Replace each one with a plain space.",
  },
];

export function syntaxFaults(errors: readonly YAMLError[], text: string): Fault[] {
  const pasted = PASTED.flatMap(({ pattern, ...words }) => {
    const found = pattern.exec(text);
    return found ? { start: found.index, end: found.index + found[0].length, ...words } : [];
  });
  return [...pasted, ...errors.map(faultOf)];
}
