// A change of 100,000 added lines. Gives two commands: one scans them, and one searches them for an `absent` claim.

import assert from "node:assert/strict";
import { BIN, commit, write } from "./project";
import type { Contender } from "./race";

const FILES = 200;
const LINES = 500;

export function scannedLines(cwd: string): [Contender, Contender] {
  commit(cwd);
  // The last line of each file is one for both to find, so that neither can pass by reading less.
  const last = `const token = "ghp_${"a1B2c3".repeat(6)}"; // eslint-disable-line\n`;
  for (let file = 0; file < FILES; file++) {
    const lineAt = (_: unknown, line: number) =>
      `export const order${line} = await fetch("https://shop.example/orders/${1_700_000_000 + file * LINES + line}");\n`;
    write(cwd, `src/file${file}.js`, Array.from({ length: LINES - 1 }, lineAt).join("") + last);
  }
  commit(cwd, "src");

  const runOf = (name: string, check: string): Contender => {
    write(cwd, `${name}.yaml`, `checks: [{id: ${name}, ${check}}]\n`);
    return {
      args: [BIN, "run", "--checks", `${name}.yaml`, "--base", "HEAD~1"],
      check(output) {
        assert.match(output, new RegExp(`${name}: fail .* ${FILES} (matches|added lines)`));
      },
    };
  };
  return [
    runOf("scan", "scan: [secrets, pii]"),
    runOf("absent", "absent: {files: src, pattern: eslint-disable, lines: added}"),
  ];
}
