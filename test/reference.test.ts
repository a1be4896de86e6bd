// The generated parts of the reference are the tables and schemas. `pnpm run reference` writes them again.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listMetrics } from "@evidence/core/internal";
import { expect, test } from "vitest";
import policySchema from "../schemas/policy.schema.json";
import { generatedParts, partsNamedIn, withParts } from "../scripts/reference";
import { evidence, ROOT } from "./support/cli";

const pathOf = (page) => join(ROOT, "docs/reference", page);
const textOf = (page) => readFileSync(pathOf(page), "utf8");
const PAGES = readdirSync(pathOf("")).filter((page) => page.endsWith(".md") && partsNamedIn(textOf(page)).length > 0);
const parts = await generatedParts();

test.each(PAGES)("%s is up to date; if not, run `pnpm run reference`", async (page) => {
  await expect(withParts(textOf(page), parts)).toMatchFileSnapshot(pathOf(page));
});

test("each generated part is on one page", () => {
  expect(PAGES.flatMap((page) => partsNamedIn(textOf(page))).sort()).toEqual(Object.keys(parts).sort());
});

test("--help and the page of commands have the same commands, flags, exit codes and examples", async () => {
  const helpOf = async (...words) => (await evidence([...words, "--help"])).stdout;
  const plain = (text) => text.replace(/[`\\]/g, "");
  const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, ...cells]) => cells.map(plain));
  const sections = parts.commands.split(/^## /m).slice(1);
  const names = sections.map((section) => section.split("\n")[0]);
  expect(names).toEqual(matches(await helpOf(), /^ {2}(\w+) .* {2}[A-Z]/gm).flat());

  for (const [index, name] of names.entries()) {
    const [help, section] = [await helpOf(name), sections[index]];
    expect(matches(section, /^\| (`-.*`|\d+) \| (.*) \|$/gm)).toEqual(
      matches(help, /^ {2}(?!-h)([-\d].*?) {2,}(.*)/gm),
    );
    expect(section).toContain(help.split("Examples:\n")[1].replace(/^ {2}/gm, ""));
  }
});

test("editors complete every built-in metric", () => {
  expect(policySchema.$defs.gate.properties.metric.examples.toSorted()).toEqual(
    listMetrics()
      .map(({ name }) => name)
      .sort(),
  );
});
