export const code = (text: string): string => `\`${text}\``;

/** Keeps Markdown from taking a `<name>` or a `*` outside code for markup, and `--flag` from a line break. */
export const prose = (text: string): string =>
  text.replace(/`[^`]*`|(?<![\w-])--[a-z][a-z-]*|[<*]/g, (part) => {
    if (part.startsWith("`")) return part;
    return part.startsWith("--") ? code(part) : `\\${part}`;
  });

export const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");
