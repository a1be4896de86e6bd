import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findPersonalData, findSecrets, Repository } from "@evidence/host";
import { expect, test } from "vitest";
import { ROOT } from "../../../test/support/cli";

// A test that needs a secret makes one when it runs.
test.skipIf(!existsSync(join(ROOT, ".git")))("the scan finds nothing in this repository", () => {
  const files = new Repository(ROOT, process.env).files().filter(existsSync);
  const found = files.flatMap((path) => {
    const text = readFileSync(path, "utf8");
    return [...findSecrets(text, path), ...findPersonalData(text)].map(({ kind }) => `${path}: ${kind}`);
  });
  expect([files.length > 100, found]).toEqual([true, []]);
});
