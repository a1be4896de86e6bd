import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidence, ROOT, scratch } from "../../../test/support/cli";

/** What a command prints in a copy of the examples. */
async function printedBy(command) {
  const cwd = scratch();
  cpSync(join(ROOT, "examples"), cwd, { recursive: true });
  return (await evidence(command.split(" "), { cwd })).stdout;
}

test("the terminal output in the reference is what its command prints", async () => {
  const page = readFileSync(join(ROOT, "docs/reference/outputs.md"), "utf8");
  const [, command, output] = /^evidence (.+) # exits 1\n```\n\n```text\n([\s\S]+?)^```/m.exec(page);
  expect(output).toBe(await printedBy(command));
});
