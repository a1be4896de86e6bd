// Telling a change of a test file's imports from a change of its tests.
import { unpaired } from "@evidence/core/internal";
import { importSpans, importsOf, withSyntax } from "@evidence/source";

export interface ImportsApart {
  /** Whether nothing else differs, but for blank lines. Comments count, as Go's examples keep what they expect in one. */
  isSame: boolean;
  hasOtherImports: boolean;
  /** The new file's import statements. */
  imports: string;
  /** The old file, with the new one's imports. */
  adapted: string;
}

/** Undefined for a file of no language that is known, or that does not parse. */
export async function compareImports(path: string, before: string, after: string): Promise<ImportsApart | undefined> {
  const [old, now] = [await split(path, before), await split(path, after)];
  if (!old || !now) return undefined;
  // A module that has moved is also named in a `require` inside a test, and in a mock.
  const [gone, added] = [unpaired(old.modules, now.modules), unpaired(now.modules, old.modules)];
  const moved = new Map(gone.length === added.length ? gone.map((module, index) => [module, added[index]]) : []);
  const [head = "", ...rest] = old.parts.map((part) =>
    part.replace(/(?<=["'`])[^"'`\s]+(?=["'`])/g, (text) => moved.get(text) ?? text),
  );
  return {
    isSame: [old.parts, [head, ...rest]].some((parts) => bodyOf(parts) === bodyOf(now.parts)),
    hasOtherImports: old.imports !== now.imports || moved.size > 0,
    imports: now.imports,
    adapted: rest.length > 0 ? head + now.imports + rest.join("") : [now.imports, head].filter(Boolean).join("\n"),
  };
}

/** `parts` are what lies around the import statements. */
function split(path: string, text: string) {
  return withSyntax(path, text, (syntax) => {
    const spans = importSpans(syntax);
    if (!spans) return undefined;
    return {
      imports: spans.map(({ start, end }) => text.slice(start, end)).join("\n"),
      parts: [0, ...spans.map(({ end }) => end)].map((end, index) => text.slice(end, spans[index]?.start)),
      modules: [...new Set(importsOf(syntax).map(({ module }) => module))],
    };
  });
}

const bodyOf = (parts: string[]) =>
  parts
    .join("")
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .join("\n");
