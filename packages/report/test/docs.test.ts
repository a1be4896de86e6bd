import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidence, ROOT, scratch } from "../../../test/support/cli";

const README = readFileSync(join(ROOT, "README.md"), "utf8");

/** What a command prints in a copy of the examples. */
async function printedBy(command) {
  const cwd = scratch();
  cpSync(join(ROOT, "examples"), cwd, { recursive: true });
  return (await evidence(command.split(" "), { cwd })).stdout;
}

test("the terminal output in the manual is what its command prints", async () => {
  const page = readFileSync(join(ROOT, "docs/reference/outputs.md"), "utf8");
  const [, command, output] = /^evidence (.+) # exits 1\n```\n\n```text\n([\s\S]+?)^```/m.exec(page);
  expect(output).toBe(await printedBy(command));
});

test("the README's terminal output is a part of what its command prints", async () => {
  const [, command, output] = /^\$ evidence (.+)\n([\s\S]+?)^```/m.exec(README);
  const printed = await printedBy(command);
  for (const part of output.split("…\n")) expect(printed).toContain(part);
});

test("the README's comment is what its command prints", async () => {
  const [, command, quoted] = /^evidence (.+ --report markdown) # exits 1\n```\n\n((?:>.*\n)+)/m.exec(README);
  expect(quoted.replace(/^> ?/gm, "")).toBe(await printedBy(command));
});
