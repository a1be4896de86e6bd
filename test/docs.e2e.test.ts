import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lintPolicy } from "@evidence/policy";
import { describe, expect, test } from "vitest";
import { evidence, ROOT } from "./support/cli";
import { blocksOf, firstUnprinted, runBlocks } from "./support/docs";

const filesIn = (folder, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path));
const textOf = (path) => readFileSync(join(ROOT, path), "utf8");

const PAGES = ["README.md", ...["docs", "decisions", "examples"].flatMap((folder) => filesIn(folder, /\.md$/))];
const MANUAL = PAGES.filter((page) => [".", "docs"].includes(dirname(page)));

/** The links of a page that stay in the repository, each with its path from the top. */
const linksOf = (page) =>
  [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([link, target, anchor]) => ({
    link,
    path: target ? join(dirname(page), target) : page,
    anchor,
  }));

const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

describe.each(PAGES)("%s", (page) => {
  const blocks = blocksOf(textOf(page));

  if (blocks.some(({ language }) => language === "sh"))
    test("its commands run, and print what it shows", async () => {
      // The README has the two commands that everyone starts with.
      for (const output of await runBlocks(blocks, { built: page === "README.md" }))
        expect.soft(firstUnprinted(output), output.printed.slice(-4000)).toBeUndefined();
    });

  test("its policies are sound, and its links lead somewhere", () => {
    const policies = blocks.filter(
      ({ language, text }) => language === "yaml" && /^policy:/m.test(text) && /^gates:/m.test(text),
    );
    expect(
      policies.flatMap(({ text }) => lintPolicy(text)).filter(({ code }) => code !== "policy.catalog_needed"),
    ).toEqual([]);

    const broken = linksOf(page).filter(
      ({ path, anchor }) => !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor)),
    );
    expect(broken.map(({ link }) => link)).toEqual([]);
  });
});

test("shown output must have been printed, whole lines and in order", () => {
  const printed = "2 tests in 1.5 s: 2 passed\nBaseline: 40fcc68\n\nPASS\n";
  expect(firstUnprinted({ shown: "2 tests in 80 ms: …\n…\nPASS\n", printed })).toBeUndefined();
  expect(firstUnprinted({ shown: "3 tests in 1.5 s: …\n", printed })).toBe("3 tests in 1.5 s: …");
  expect(firstUnprinted({ shown: "Baseline\n", printed })).toBe("Baseline");
  expect(firstUnprinted({ shown: "PASS\nBaseline: 56adb5d\n", printed })).toBe("Baseline: 56adb5d");
});

test("every policy in examples/, and our own, is sound", async () => {
  const policies = filesIn("examples", /\.yaml$/).filter((path) => /^gates:/m.test(textOf(path)));
  const { stdout } = await evidence(
    ["lint", ...policies, ".ci/tests.policy.yaml", "--catalog", "examples/shop.catalog.yaml", "--json"],
    { cwd: ROOT },
  );
  expect(policies).not.toEqual([]);
  expect(JSON.parse(stdout).flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
});

test("every page of the docs is listed, in the README or in the reference's index", () => {
  const listed = ["README.md", "docs/reference/README.md"].flatMap(linksOf).map(({ path }) => path);
  expect(filesIn("docs", /\.md$/).filter((page) => !listed.includes(page))).toEqual([]);
});

describe("the manual", () => {
  test("can be read in half an hour", () => {
    const words = MANUAL.flatMap((page) => textOf(page).trim().split(/\s+/));
    expect(words.length).toBeLessThan(9000);
  });

  test("quotes, under Troubleshooting, only messages that the source has", () => {
    const source = readdirSync(join(ROOT, "packages"))
      .flatMap((name) => filesIn(`packages/${name}/src`, /\.ts$/))
      .map(textOf)
      .join("\n");
    const quoted = [...textOf("docs/troubleshooting.md").matchAll(/^\*\*`([^`]+)`\.\*\*/gm)].map(([, text]) => text);
    expect(quoted).not.toEqual([]);
    expect(quoted.filter((text) => !source.includes(text.replace(/^check\./, "")))).toEqual([]);
  });

  test("has no example that is left untested here, but for npm's commands and a comment on a pull request", () => {
    const untested = MANUAL.flatMap((page) => blocksOf(textOf(page)))
      .filter(({ language, mark }) => language !== "sh" && !mark)
      .flatMap(({ text }) => text.trim().split("\n"));
    expect(untested.filter((line) => !/^(npm|\/evidence) /.test(line))).toEqual([]);
  });
});
