// Writes the HTML report of 100,000 tests and 300 changed files, and times opening and searching it:
// `tsx bench/report.ts [chromium's path]`.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { linesFrom } from "@evidence/core/internal";
import { chromium } from "playwright-core";
import { BIN, commit, write } from "./project";
import { race } from "./race";
import { casesOf, writeJunit } from "./workloads";

const cwd = mkdtempSync(join(tmpdir(), "evidence-bench-"));
const file = join(cwd, "report.html");

const FILES = linesFrom(1, 300).map((n) => `src/module${n}.js`);
const LINES = linesFrom(1, 200);

/** Two stretches of 20 lines change in each file, and every seventh line is not covered. */
function writeChange(): void {
  const writeFiles = (isEdited: (line: number) => boolean) => {
    const text = LINES.map((line) => `export const price${line} = ${isEdited(line) ? "taxed" : "plain"}(${line});\n`);
    for (const path of FILES) write(cwd, path, text.join(""));
  };
  writeFiles(() => false);
  write(cwd, ".gitignore", "report*\n");
  commit(cwd, ".");
  writeFiles((line) => line % 100 >= 40 && line % 100 < 60);
  const hits = LINES.map((line) => `DA:${line},${line % 7}\n`).join("");
  write(cwd, "reports/lcov.info", FILES.map((path) => `SF:${path}\n${hits}end_of_record\n`).join(""));
}

const verdict = (...flags: string[]) => ({
  args: [BIN, "verdict", "reports", "--exit-code", "1", "--base", "main", ...flags],
  check: (output: string) => assert.match(output, /100,000 tests/),
});

const browser = await chromium.launch({ executablePath: process.argv[2] ?? "/usr/bin/chromium" });
try {
  writeJunit(casesOf(100_000), join(cwd, "reports"));
  writeChange();
  const figures = race(process.execPath, [verdict(), verdict("--report", `html=${file}`)], 3, cwd);
  const [plain, withHtml] = figures.map(
    ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`,
  );
  console.log(`verdict: ${plain}; with the HTML report: ${withHtml}`);
  console.log(`file: ${(statSync(file).size / 2 ** 20).toFixed(1)} MB`);

  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  async function cpuSeconds(): Promise<number> {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN;
  }
  /** Until the list says `range`, and that has been drawn. */
  async function timed(label: string, action: () => Promise<unknown>, range: RegExp): Promise<void> {
    const [cpu, started] = [await cpuSeconds(), performance.now()];
    await action();
    await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))");
    const [ms, cpuMs] = [performance.now() - started, 1000 * ((await cpuSeconds()) - cpu)];
    console.log(`${label}: ${Math.round(ms)} ms; the page's CPU time ${Math.round(cpuMs)} ms`);
    assert.match(await page.evaluate("document.getElementById('range').textContent"), range);
  }
  // Playwright's own ways to fill a field would time its search of the whole document too.
  const set = (name: string, value: string) => () =>
    page.evaluate(`{
      const control = document.forms.filters.${name};
      control.value = ${JSON.stringify(value)};
      control.dispatchEvent(new Event("input", { bubbles: true }));
    }`);

  await timed("open", () => page.goto(pathToFileURL(file).href), /^1–50 of 100,000$/);
  assert.equal(await page.evaluate("document.querySelectorAll('.line.added[data-n]').length"), 40 * FILES.length);
  await timed("first search", set("q", "parcel 7"), /^1–50 of/);
  await timed("a phrase, without a word", set("q", '"timed out" -module3'), /^1–50 of \d{3}$/);
  await timed("a full name", set("q", "store.module19.Suite1999.ships parcel 99999 & bills its sender"), /^1–1 of 1$/);
  await timed("no match", set("q", "no-such-test"), /^No test matches/);
  await timed("all again", set("q", ""), /^1–50 of 100,000$/);
  await timed("by name", set("order", "name"), /^1–50 of 100,000$/);
} finally {
  await browser.close();
  rmSync(cwd, { recursive: true });
}
